// What follows from a race's measurements, for every form of its report.
#pragma once

#include <array>
#include <coalix/bench.hpp>
#include <string>
#include <vector>

#include "device/dp_job.hpp"

namespace coalix::detail {

/// What `write_report` writes.
inline constexpr std::array kReportFiles{"bench.html", "bench.csv", "bench.json"};

constexpr std::string_view kOverBudget = "over the budget";

Tuning tuning_of(const BenchOptions& options);

/// Whether two proved results agree, rounding aside.
bool same_optimum(const Result& a, const Result& b, int agents);

/// Splittings a second, or NaN.
double rate_of(const Measurement& measurement);

/// "1.23 ms", "456 G".
std::string format_seconds(double seconds);
std::string format_rate(double rate);

/// Text in rows and columns. The first row has the headings.
using Grid = std::vector<std::vector<std::string>>;

/// One device's part of a report.
struct Standings {
  Standings(const BenchReport& report, const BenchDevice& device);

  /// "GPU: its name".
  std::string heading;
  double ceiling;
  std::vector<std::string> layouts;
  std::vector<Measurement> all;
  /// Each layout's measurement at the largest n that all have run. Empty if there is no such n.
  std::vector<Measurement> final;

  /// A row for each n, and a column for each layout.
  [[nodiscard]] Grid times() const;
  /// A row for each of `final`.
  [[nodiscard]] Grid rates() const;
  /// How `tiled`'s lead divides into fewer splittings and faster ones, and why runs were skipped.
  [[nodiscard]] std::vector<std::string> remarks() const;
};

/// The settings, in a sentence.
std::string describe_settings(const BenchOptions& options);

/// Whether the optima agree, and what else holds for the whole race.
std::vector<std::string> verdicts(const BenchReport& report);

}  // namespace coalix::detail
