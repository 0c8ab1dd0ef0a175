#include "race/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "model/source.hpp"

namespace coalix::detail {
namespace {

/// Okabe and Ito's colours, which stay distinct for the colour-blind.
constexpr std::array<std::string_view, 7> kColours{"#0072B2", "#D55E00", "#56B4E9", "#CC79A7",
                                                   "#009E73", "#E69F00", "#000000"};

/// Layouts that are as fast as each other stay visible, because their dashes differ.
constexpr std::array<std::string_view, 4> kDashes{"none", "none", "6 6", "2 4"};

std::size_t place_of(const BenchReport& report, std::string_view layout) {
  const auto& layouts = report.options.layouts;
  return std::ranges::find(layouts, layout, &LayoutRunner::name) - layouts.begin();
}

std::string svg(double width, double height, std::string_view title, std::string_view body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
      R"(font-family="sans-serif" font-size="12"><title>{2}</title><rect width="{0}" height="{1}" fill="white"/>)"
      "\n{3}</svg>\n",
      width, height, escape_html(title), body);
}

std::string label(double x, double y, std::string_view anchor, std::string_view text,
                  std::string_view colour = "#444") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)"
                     "\n",
                     x, y + 4, anchor, colour, escape_html(text));
}

/// Lines against n, on a logarithmic scale.
class Chart {
 public:
  using Figure = std::function<double(const Measurement&)>;
  using Format = std::function<std::string(double)>;

  Chart(const BenchReport& report, const Standings& standings, const Figure& figure,
        std::optional<double> ceiling)
      : report_(report), ceiling_(ceiling) {
    for (const Measurement& m : standings.all) {
      if (!(rate_of(m) > 0)) continue;
      series_[m.layout].push_back({m.agents, figure(m)});
      first_n_ = std::min(first_n_, m.agents);
      last_n_ = std::max(last_n_, m.agents);
      include(figure(m));
    }
    if (ceiling) include(*ceiling);
  }

  [[nodiscard]] std::string draw(std::string_view title, const Format& format) const {
    if (series_.empty()) return {};
    std::string body = label(kLeft, 14, "start", title, "black") + axes(format);
    if (ceiling_) {
      body += rule(y(*ceiling_), "black") +
              label(kRight + 8, y(*ceiling_) - 8, "start", "ceiling", "black");
    }
    return svg(kWidth, kHeight, title, body + lines());
  }

 private:
  static constexpr double kWidth = 500;
  static constexpr double kHeight = 340;
  static constexpr double kLeft = 64;
  static constexpr double kRight = 410;
  static constexpr double kTop = 36;
  static constexpr double kBottom = 296;

  struct Point {
    int agents;
    double figure;
  };

  void include(double figure) {
    low_ = std::min(low_, std::floor(std::log10(figure)));
    high_ = std::max(high_, std::floor(std::log10(figure)) + 1);
  }

  [[nodiscard]] double x(int agents) const {
    const double share =
        last_n_ > first_n_ ? 1.0 * (agents - first_n_) / (last_n_ - first_n_) : 0.5;
    return std::lerp(kLeft + 10, kRight - 4, share);
  }

  [[nodiscard]] double y(double figure) const {
    return std::lerp(kBottom, kTop, (std::log10(figure) - low_) / (high_ - low_));
  }

  static std::string rule(double height, std::string_view colour) {
    return fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="{}"/>)", kLeft, height, kRight, colour);
  }

  [[nodiscard]] std::string axes(const Format& format) const {
    std::string body = label((kLeft + kRight) / 2, kBottom + 32, "middle", "agents");
    for (int power = static_cast<int>(low_); power <= high_; ++power) {
      const double figure = std::pow(10.0, power);
      body += rule(y(figure), "#ddd") + label(kLeft - 6, y(figure), "end", format(figure));
    }
    for (int n = first_n_; n <= last_n_; n += 1 + (last_n_ - first_n_) / 16) {
      body += label(x(n), kBottom + 14, "middle", std::to_string(n));
    }
    return body;
  }

  /// Each line is named in the margin, as near to where it ends as the other names allow.
  [[nodiscard]] std::string lines() const {
    std::string body;
    std::multimap<double, std::string_view> names;
    for (const auto& [layout, points] : series_) {
      const std::string_view colour = colour_of(report_, layout);
      std::string path;
      for (const Point& point : points) {
        path += fmt::format("{:.1f},{:.1f} ", x(point.agents), y(point.figure));
        body += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5" fill="{}"/>)",
                            x(point.agents), y(point.figure), colour);
      }
      body += fmt::format(
          R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}"/>)"
          "\n",
          path, colour, kDashes[place_of(report_, layout) % kDashes.size()]);
      names.emplace(y(points.back().figure), layout);
    }
    double free_from = ceiling_ ? y(*ceiling_) + 6 : kTop;
    for (const auto& [height, layout] : names) {
      free_from = std::max(free_from, height) + 14;
      body += label(kRight + 8, free_from - 14, "start", layout, colour_of(report_, layout));
    }
    return body;
  }

  const BenchReport& report_;
  std::optional<double> ceiling_;
  std::map<std::string, std::vector<Point>> series_;
  int first_n_ = kMaxAgents;
  int last_n_ = 0;
  /// Powers of ten.
  double low_ = kInfinity;
  double high_ = -kInfinity;
};

}  // namespace

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    escaped += std::string_view("&<>\"'").find(c) != std::string_view::npos
                   ? fmt::format("&#{};", int{c})
                   : std::string(1, c);
  }
  return escaped;
}

std::string_view colour_of(const BenchReport& report, std::string_view layout) {
  return kColours[place_of(report, layout) % kColours.size()];
}

std::string time_chart(const BenchReport& report, const Standings& standings) {
  return Chart(report, standings, &Measurement::seconds, std::nullopt)
      .draw("Time on splittings", [](double seconds) {
        return seconds < 1 ? fmt::format("{:g} ms", 1000 * seconds)
                           : fmt::format("{:g} s", seconds);
      });
}

std::string rate_chart(const BenchReport& report, const Standings& standings) {
  return Chart(report, standings, rate_of, standings.ceiling)
      .draw("Splittings a second", format_rate);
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
      label(4, 10, "start", footprint.layout + (footprint.shared ? " (shared memory)" : ""),
            colour) +
      label(4, 26, "start",
            fmt::format("mean: {:.1f} lines, {:.1f} sectors", footprint.lines, footprint.sectors));
  double row = 0;
  for (const auto& [line, entries] : lines) {
    body += label(kLeft - 6, kTop + kRow * row + 4, "end", std::to_string(line), "#888");
    for (std::uint32_t i = 0; i < kLineEntries; i += kSectorEntries) {
      body += cell(i, row, kSectorEntries, "#f0f0f0");
    }
    for (const std::uint32_t entry : entries) {
      body += cell(entry / kSectorEntries * kSectorEntries, row, kSectorEntries, "#c4c4c4");
    }
    for (const std::uint32_t entry : entries) body += cell(entry, row, 1, colour);
    ++row;
  }
  return svg(300, kTop + kRow * row + 6,
             "The cache lines that one warp touches in " + footprint.layout, body);
}

}  // namespace coalix::detail
