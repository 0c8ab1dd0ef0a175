#include "race/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "base/text.hpp"

namespace coalix::detail {
namespace {

/// Three digits, and no exponent.
std::string three_digits(double number) {
  if (number >= 99.95) return fmt::format("{:.0f}", number);
  return fmt::format("{:.{}f}", number, number >= 9.995 ? 1 : 2);
}

std::string format_share(double share) { return three_digits(100 * share) + "%"; }

std::string_view name_of(Device device) { return device == Device::gpu ? "GPU" : "CPU"; }

std::string describe(Launch launch) {
  return fmt::format("a {} each, in blocks of {}", word_for(launch.mapping), launch.block_size);
}

/// Those of the largest n at which all were timed.
std::vector<Measurement> last_full_row(const std::vector<Measurement>& all) {
  std::map<int, std::vector<Measurement>> rows;
  for (const Measurement& m : all) rows[m.agents].push_back(m);
  std::vector<Measurement> last;
  for (const auto& [agents, row] : rows) {
    if (std::ranges::all_of(row, [](const Measurement& m) { return rate_of(m) > 0; })) last = row;
  }
  return last;
}

void remark_on_tiled(const std::vector<Measurement>& row, std::vector<std::string>& remarks) {
  // In smaller games the time goes into starting threads and kernels.
  constexpr int kLeastTellingAgents = 16;
  const auto tiled = std::ranges::find(row, kTiled, &Measurement::layout);
  if (tiled == row.end() || tiled->agents < kLeastTellingAgents) return;
  const auto is_tiled = [](const Measurement& m) {
    return m.layout == kTiled || m.layout == kShortTiled;
  };
  const Measurement rival = std::ranges::min(
      row, {}, [&](const Measurement& m) { return std::pair(is_tiled(m), m.seconds); });
  if (!is_tiled(rival)) {
    remarks.push_back(fmt::format(
        "tiled is {}x as fast as {}, the best of the rest: {}x from fewer splittings, {}x from {}.",
        three_digits(rival.seconds / tiled->seconds), rival.layout,
        three_digits(rival.splittings / tiled->splittings),
        three_digits(rate_of(*tiled) / rate_of(rival)),
        tiled->device == Device::gpu ? "keeping operands in registers and shared memory"
                                     : "vectors and locality"));
  }
  if (const auto in_16 = std::ranges::find(row, kShortTiled, &Measurement::layout);
      in_16 != row.end()) {
    remarks.push_back(
        fmt::format("{} has scores of 16 bits in place of 32, and is {}x as fast as tiled.",
                    kShortTiled, three_digits(tiled->seconds / in_16->seconds)));
  }
}

/// Words for each heading, which becomes a remark.
using Groups = std::map<std::string, std::vector<std::string>>;

std::string from_size(const Measurement& m) {
  return fmt::format("{} from n = {}", m.layout, m.agents);
}

}  // namespace

std::vector<Launch> launches_of(const BenchOptions& options) {
  std::vector<Launch> launches;
  for (const Mapping mapping : options.mapping) {
    for (const int size : options.block_size) launches.push_back({mapping, size});
  }
  return launches;
}

Tuning tuning_of(Launch launch) { return {launch.mapping == Mapping::block, launch.block_size}; }

std::string_view word_for(Mapping mapping) {
  return mapping == Mapping::block ? "block" : "thread";
}

bool same_optimum(const Result& a, const Result& b, int agents) {
  if (a.status != Status::optimal || b.status != Status::optimal) return a.status == b.status;
  double magnitude = 0;
  for (const Result* result : {&a, &b}) {
    for (const Coalition& coalition : result->coalitions) magnitude += std::abs(coalition.value);
  }
  return std::abs(a.value - b.value) <= agents * 0x1p-52 * magnitude;
}

double rate_of(const Measurement& measurement) {
  return measurement.seconds > 0 && measurement.splittings > 0
             ? measurement.splittings / measurement.seconds
             : std::nan("");
}

std::string format_seconds(double seconds) {
  return seconds < 0.9995 ? three_digits(1000 * seconds) + " ms" : three_digits(seconds) + " s";
}

std::string format_rate(double rate) {
  std::string_view prefixes = " kMGTP";
  for (; rate >= 999.5 && prefixes.size() > 1; prefixes.remove_prefix(1)) rate /= 1000;
  return fmt::format("{} {}", three_digits(rate), prefixes.front());
}

Standings::Standings(const BenchReport& report, BenchDevice its_device,
                     std::optional<Launch> launch)
    : device(std::move(its_device)),
      heading(fmt::format("{}: {}", name_of(device.device), device.name)),
      slug(to_string(device.device)) {
  if (launch) {
    heading += ", " + describe(*launch);
    slug += fmt::format("-{}-{}", word_for(launch->mapping), launch->block_size);
  }
  for (const Measurement& m : report.measurements) {
    if (m.device != device.device || (launch && m.launch && m.launch != launch)) continue;
    all.push_back(m);
    if (std::ranges::count(layouts, m.layout) == 0) layouts.push_back(m.layout);
  }
  final = last_full_row(all);
}

Grid Standings::times() const {
  Grid grid{{"n"}};
  grid[0].insert(grid[0].end(), layouts.begin(), layouts.end());
  for (const Measurement& m : all) {
    if (m.layout == layouts.front()) grid.push_back({std::to_string(m.agents)});
    grid.back().push_back(m.skipped.empty() ? format_seconds(m.seconds) : "-");
  }
  // Sizes that nothing reached would only be rows of dashes.
  while (grid.size() > 2 && std::ranges::count(grid.back(), "-") == std::ssize(layouts)) {
    grid.pop_back();
  }
  return grid;
}

Grid Standings::rates() const {
  if (final.empty()) return {};
  Grid grid{{fmt::format("n = {}", final.front().agents), "splittings", "a second", "ceiling",
             "share", "whole solve"}};
  for (const Measurement& m : final) {
    const double ceiling = m.score_bits == 16 ? device.ceiling_16 : device.ceiling;
    grid.push_back({m.layout, format_rate(m.splittings), format_rate(rate_of(m)),
                    format_rate(ceiling), format_share(rate_of(m) / ceiling),
                    format_seconds(m.solve_seconds)});
  }
  return grid;
}

std::vector<std::string> Standings::remarks() const {
  std::vector<std::string> remarks;
  remark_on_tiled(final, remarks);
  Groups outgrown;
  Groups skipped;
  for (const Cache& cache : device.caches) {
    std::set<std::string> larger;
    for (Measurement m : all) {
      if (!m.skipped.empty() || m.table_bytes <= cache.bytes) continue;
      // Each agent doubles the table, so this holds for sizes that were not raced.
      m.agents -= static_cast<int>(std::ceil(std::log2(m.table_bytes / cache.bytes))) - 1;
      if (larger.insert(m.layout).second) outgrown[cache.name].push_back(from_size(m));
    }
  }
  std::set<std::string> told;
  for (const Measurement& m : all) {
    if (!m.skipped.empty() && told.insert(m.layout).second) {
      skipped[m.skipped].push_back(from_size(m));
    }
  }
  for (const auto& [cache, which] : outgrown) {
    remarks.push_back(fmt::format("Larger than the {} cache: {}.", cache, fmt::join(which, ", ")));
  }
  for (const auto& [why, which] : skipped) {
    remarks.push_back(fmt::format("Skipped {}: {}.", fmt::join(which, ", "), why));
  }
  return remarks;
}

std::vector<Standings> standings_of(const BenchReport& report) {
  const std::vector<Launch> launches = launches_of(report.options);
  std::vector<Standings> parts;
  for (const BenchDevice& device : report.devices) {
    const auto is_swept = [&](const Measurement& m) {
      return m.device == device.device && m.launch;
    };
    if (launches.size() > 1 && std::ranges::any_of(report.measurements, is_swept)) {
      for (const Launch launch : launches) parts.emplace_back(report, device, launch);
    } else {
      parts.emplace_back(report, device, std::nullopt);
    }
  }
  return parts;
}

std::vector<std::string> outgrown_caches(const Standings& standings, const Measurement& m) {
  if (!m.skipped.empty()) return {};
  // A table that is half as large was not raced, if this is the first, but it tells the same.
  double before = m.table_bytes / 2;
  for (const Measurement& other : standings.all) {
    if (other.layout == m.layout && other.agents < m.agents) before = other.table_bytes;
  }
  std::vector<std::string> names;
  for (const Cache& cache : standings.device.caches) {
    if (before <= cache.bytes && cache.bytes < m.table_bytes) names.push_back(cache.name);
  }
  return names;
}

std::vector<Measurement> sweep_of(const BenchReport& report) {
  if (launches_of(report.options).size() < 2) return {};
  std::vector<Measurement> swept = report.measurements;
  std::erase_if(swept, [](const Measurement& m) { return !m.launch; });
  return last_full_row(swept);
}

Grid sweep_times(const std::vector<Measurement>& sweep) {
  if (sweep.empty()) return {};
  Grid grid{{fmt::format("n = {}", sweep.front().agents)}};
  for (const Measurement& m : sweep) {
    if (std::ranges::count(grid[0], m.layout) == 0) grid[0].push_back(m.layout);
    const std::string launch = describe(m.launch.value_or(Launch{}));
    auto row = std::ranges::find(grid, launch, [](const auto& cells) { return cells[0]; });
    if (row == grid.end()) row = grid.insert(row, {launch});
    row->push_back(format_seconds(m.seconds));
  }
  return grid;
}

std::vector<std::string> describe_machine(const BenchReport& report) {
  std::vector<std::string> lines;
  for (const BenchDevice& device : report.devices) {
    std::string& line = lines.emplace_back(
        fmt::format("The {} is {}", name_of(device.device),
                    device.model.empty() ? "of an unknown model" : device.model));
    for (const Cache& cache : device.caches) {
      line += fmt::format(", {} {}", cache.name, format_bytes(cache.bytes));
    }
    line += device.driver.empty() ? "." : fmt::format(", driver {}.", device.driver);
  }
  lines.push_back(fmt::format("Coalix {}, built by {}.", version(), report.compiler));
  if (!report.options.command.empty()) lines.push_back("Command: " + report.options.command);
  return lines;
}

std::string describe_settings(const BenchReport& report) {
  const BenchOptions& options = report.options;
  std::string text =
      fmt::format("Time on splittings, the median of {}.", format_count(options.repeats, "run"));
  for (const BenchDevice& device : report.devices) {
    if (device.device == Device::gpu) {
      text += fmt::format(" GPU: a {} for each coalition, in blocks of {}.",
                          fmt::join(options.mapping | std::views::transform(word_for), " or a "),
                          fmt::join(options.block_size, " or "));
    } else {
      text += options.huge_pages ? " CPU: asking for huge pages." : " CPU: ordinary pages.";
    }
  }
  return text;
}

std::vector<std::string> verdicts(const BenchReport& report) {
  std::vector<std::string> lines;
  lines.reserve(report.notes.size() + 1);
  for (const std::string& note : report.notes) lines.push_back(fmt::format("Note: {}.", note));
  const auto infeasible = [](const Measurement& m) {
    return m.skipped.empty() && std::isnan(m.optimum);
  };
  if (std::ranges::any_of(report.measurements, infeasible)) {
    lines.emplace_back("Note: a game is infeasible.");
  }
  const auto ran = std::ranges::count(report.measurements, "", &Measurement::skipped);
  if (!report.optima_agree) {
    lines.emplace_back("THE OPTIMA DISAGREE: see their column in bench.csv.");
  } else if (ran > 0) {
    lines.push_back(fmt::format("All optima agree, over {}.", format_count(ran, "measurement")));
  }
  return lines;
}

}  // namespace coalix::detail
