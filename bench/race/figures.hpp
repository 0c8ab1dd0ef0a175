// What follows from a race's measurements, for every form of its report.
#pragma once

#include <coalix/bench.hpp>
#include <optional>
#include <string>
#include <vector>

#include "device/dp_job.hpp"

namespace coalix::detail {

constexpr std::string_view kOverBudget = "over the budget";

/// What a report calls `tiled` in 16 bits.
constexpr std::string_view kShortTiled = "tiled-16";

/// Each mapping with each block size.
std::vector<Launch> launches_of(const BenchOptions& options);

Tuning tuning_of(Launch launch);

std::string_view word_for(Mapping mapping);

/// Whether two proved results agree, rounding aside.
bool same_optimum(const Result& a, const Result& b, int agents);

/// Splittings a second, or NaN.
double rate_of(const Measurement& measurement);

/// "1.23 ms", "456 G".
std::string format_seconds(double seconds);
std::string format_rate(double rate);

/// Text in rows and columns. The first row has the headings.
using Grid = std::vector<std::vector<std::string>>;

/// One device's part of a report. In a sweep the GPU has one for each launch.
struct Standings {
  Standings(const BenchReport& report, BenchDevice its_device, std::optional<Launch> launch);

  BenchDevice device;
  /// "GPU: its name", and in a sweep the launch.
  std::string heading;
  /// The same for the name of a file: "gpu-block-128".
  std::string slug;
  std::vector<std::string> layouts;
  std::vector<Measurement> all;
  /// Each layout's measurement at the largest n that all have run. Empty if there is no such n.
  std::vector<Measurement> final;

  /// A row for each n, and a column for each layout.
  [[nodiscard]] Grid times() const;
  /// A row for each of `final`.
  [[nodiscard]] Grid rates() const;
  /// How `tiled`'s lead divides into fewer splittings and faster ones, where tables outgrow caches,
  /// and why runs were skipped.
  [[nodiscard]] std::vector<std::string> remarks() const;
};

std::vector<Standings> standings_of(const BenchReport& report);

/// The caches that this table is the first of its layout to outgrow.
std::vector<std::string> outgrown_caches(const Standings& standings, const Measurement& m);

/// Each layout's measurement with each launch, at the largest n that all have run. Empty unless
/// there are several launches.
std::vector<Measurement> sweep_of(const BenchReport& report);

/// A row for each launch, and a column for each layout.
Grid sweep_times(const std::vector<Measurement>& sweep);

/// A line for each device, one for the build, and one for the command.
std::vector<std::string> describe_machine(const BenchReport& report);

/// The settings that bear on the devices that raced.
std::string describe_settings(const BenchReport& report);

/// Whether the optima agree, and what else holds for the whole race.
std::vector<std::string> verdicts(const BenchReport& report);

}  // namespace coalix::detail
