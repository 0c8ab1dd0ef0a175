#include "race/charts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "race/line_chart.hpp"
#include "race/svg.hpp"

namespace coalix::detail {
namespace {

/// Okabe and Ito's colours, which stay distinct for the colour-blind.
constexpr std::array<std::string_view, 7> kColours{"#0072B2", "#D55E00", "#56B4E9", "#CC79A7",
                                                   "#009E73", "#E69F00", "#000000"};

/// Layouts that are as fast as each other stay visible, because their dashes differ.
constexpr std::array<std::string_view, 6> kDashes{"none", "12 3", "6 6", "2 4", "8 3 2 3", "4 2"};

/// `tiled-16` comes after all the others.
std::size_t place_of(const BenchReport& report, std::string_view layout) {
  const auto& layouts = report.options.layouts;
  return std::ranges::find(layouts, layout, &LayoutRunner::name) - layouts.begin();
}

std::string format_time(double seconds) {
  if (seconds < 1e-3) return fmt::format("{:g} µs", 1e6 * seconds);
  return seconds < 1 ? fmt::format("{:g} ms", 1000 * seconds) : fmt::format("{:g} s", seconds);
}

/// The line of this name, which is added if it is new.
LineChart::Line& line_of(LineChart& chart, LineChart::Line fresh) {
  const auto known = std::ranges::find(chart.lines, fresh.name, &LineChart::Line::name);
  return known != chart.lines.end() ? *known : chart.lines.emplace_back(std::move(fresh));
}

}  // namespace

std::string_view colour_of(const BenchReport& report, std::string_view layout) {
  return kColours[place_of(report, layout) % kColours.size()];
}

std::vector<Picture> charts_of(const BenchReport& report, const Standings& standings) {
  const auto format_n = [](int agents) { return std::to_string(agents); };
  LineChart times{"Time on splittings", "agents", format_n, format_time};
  LineChart rates{"Splittings a second", "agents", format_n, format_rate};
  for (const Measurement& m : standings.all) {
    if (const bool timed = rate_of(m) > 0 && m.least_seconds > 0; !timed) continue;
    const LineChart::Line line{m.layout, colour_of(report, m.layout),
                               kDashes[place_of(report, m.layout) % kDashes.size()]};
    const std::string mark = fmt::to_string(fmt::join(outgrown_caches(standings, m), " "));
    line_of(times, line)
        .points.push_back({m.agents, m.seconds, m.least_seconds, m.most_seconds, mark});
    line_of(rates, line)
        .points.push_back({m.agents, rate_of(m), m.splittings / m.most_seconds,
                           m.splittings / m.least_seconds, mark});
  }
  if (times.lines.empty()) return {};
  times.caption =
      rates.caption = {standings.heading, report.options.title,
                       "Whiskers span the repeats. A ring marks where the table outgrows a cache."};
  rates.levels.push_back({"ceiling, 32 bits", standings.device.ceiling});
  if (std::ranges::count(standings.layouts, kShortTiled) > 0) {
    rates.levels.push_back({"ceiling, 16 bits", standings.device.ceiling_16});
  }
  return {{fmt::format("bench-{}-time.svg", standings.slug), draw_chart(times)},
          {fmt::format("bench-{}-rate.svg", standings.slug), draw_chart(rates)}};
}

std::vector<Picture> charts_of(const BenchReport& report, std::vector<Measurement> sweep) {
  if (sweep.empty()) return {};
  LineChart chart{fmt::format("Time on splittings at n = {}", sweep.front().agents),
                  "threads in a block", [](int bits) { return std::to_string(1 << bits); },
                  format_time};
  chart.caption = {report.options.title};
  const auto launch_of = [](const Measurement& m) { return m.launch.value_or(Launch{}); };
  std::ranges::stable_sort(sweep, {},
                           [&](const Measurement& m) { return launch_of(m).block_size; });
  for (const Measurement& m : sweep) {
    const auto [mapping, size] = launch_of(m);
    line_of(chart, {fmt::format("{}, {}", m.layout, word_for(mapping)), colour_of(report, m.layout),
                    mapping == Mapping::block ? "6 6" : "none"})
        .points.push_back({std::countr_zero(static_cast<unsigned>(size)), m.seconds,
                           m.least_seconds, m.most_seconds});
  }
  return {{"bench-gpu-sweep.svg", draw_chart(chart)}};
}

std::string footprint_picture(const Footprint& footprint, std::string_view colour) {
  constexpr double kCell = 7;
  constexpr double kRow = 12;
  constexpr double kLeft = 58;
  constexpr double kTop = 42;
  const auto cell = [](std::uint32_t entry, double row, std::uint32_t count,
                       std::string_view fill) {
    const std::uint32_t column = entry % kLineEntries;
    const std::uint32_t sector = column / kSectorEntries;
    return fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="{}"/>)",
                       kLeft + kCell * column + 2 * sector, kTop + kRow * row, kCell * count - 1,
                       kRow - 3, fill);
  };
  std::map<std::uint32_t, std::vector<std::uint32_t>> lines;
  for (const std::uint32_t entry : footprint.entries) lines[entry / kLineEntries].push_back(entry);

  std::string body =
      svg_label(4, 10, "start", footprint.layout + (footprint.shared ? " (shared memory)" : ""),
                colour) +
      svg_label(
          4, 26, "start",
          fmt::format("mean: {:.1f} lines, {:.1f} sectors", footprint.lines, footprint.sectors));
  double row = 0;
  for (const auto& [line, entries] : lines) {
    body += svg_label(kLeft - 6, kTop + kRow * row + 4, "end", std::to_string(line), "#888");
    for (std::uint32_t i = 0; i < kLineEntries; i += kSectorEntries) {
      body += cell(i, row, kSectorEntries, "#f0f0f0");
    }
    for (const std::uint32_t entry : entries) {
      body += cell(entry / kSectorEntries * kSectorEntries, row, kSectorEntries, "#c4c4c4");
    }
    for (const std::uint32_t entry : entries) body += cell(entry, row, 1, colour);
    ++row;
  }
  return svg_image(300, kTop + kRow * row + 6,
                   "The cache lines that one warp touches in " + footprint.layout, body);
}

}  // namespace coalix::detail
