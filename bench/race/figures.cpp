#include "race/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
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

}  // namespace

Tuning tuning_of(const BenchOptions& options) {
  return {options.mapping == Mapping::block, options.block_size, options.huge_pages};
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

Standings::Standings(const BenchReport& report, const BenchDevice& device)
    : heading(fmt::format("{}: {}", device.device == Device::gpu ? "GPU" : "CPU", device.name)),
      ceiling(device.ceiling) {
  std::map<int, std::vector<Measurement>> timed;
  for (const Measurement& m : report.measurements) {
    if (m.device != device.device) continue;
    all.push_back(m);
    if (std::ranges::count(layouts, m.layout) == 0) layouts.push_back(m.layout);
    if (rate_of(m) > 0) timed[m.agents].push_back(m);
  }
  for (const auto& [agents, row] : timed) {
    if (row.size() == layouts.size()) final = row;
  }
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
  Grid grid{{fmt::format("n = {}", final.front().agents), "splittings", "a second",
             fmt::format("of {}", format_rate(ceiling)), "whole solve"}};
  for (const Measurement& m : final) {
    grid.push_back({m.layout, format_rate(m.splittings), format_rate(rate_of(m)),
                    format_share(rate_of(m) / ceiling), format_seconds(m.solve_seconds)});
  }
  return grid;
}

std::vector<std::string> Standings::remarks() const {
  std::vector<std::string> remarks;
  const auto tiled = std::ranges::find(final, kTiled, &Measurement::layout);
  // In smaller games the time goes into starting threads and kernels.
  constexpr int kLeastTellingAgents = 16;
  if (tiled != final.end() && final.size() > 1 && tiled->agents >= kLeastTellingAgents) {
    const Measurement rival = std::ranges::min(
        final, {}, [](const Measurement& m) { return std::pair(m.layout == kTiled, m.seconds); });
    remarks.push_back(fmt::format(
        "tiled is {}x as fast as {}, the best of the rest: {}x from fewer splittings, {}x from {}.",
        three_digits(rival.seconds / tiled->seconds), rival.layout,
        three_digits(rival.splittings / tiled->splittings),
        three_digits(rate_of(*tiled) / rate_of(rival)),
        tiled->device == Device::gpu ? "keeping operands in registers and shared memory"
                                     : "vectors and locality"));
  }
  std::map<std::string, std::vector<std::string>> skipped;
  std::set<std::string> told;
  for (const Measurement& m : all) {
    if (!m.skipped.empty() && told.insert(m.layout).second) {
      skipped[m.skipped].push_back(fmt::format("{} from n = {}", m.layout, m.agents));
    }
  }
  for (const auto& [why, which] : skipped) {
    remarks.push_back(fmt::format("Skipped {}: {}.", fmt::join(which, ", "), why));
  }
  return remarks;
}

std::string describe_settings(const BenchOptions& options) {
  return fmt::format(
      "Time on splittings, the median of {}. GPU: a {} for each coalition, in blocks of {}. CPU: "
      "{}.",
      format_count(options.repeats, "run"), options.mapping == Mapping::block ? "block" : "thread",
      options.block_size, options.huge_pages ? "asking for huge pages" : "ordinary pages");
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
