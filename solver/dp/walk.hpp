// From the DP's table of scores back to a partition.
#pragma once

#include <cstdint>
#include <optional>

#include "dp/subset_table.hpp"
#include "model/partition.hpp"

namespace coalix::detail {

struct WalkOutcome {
  /// Empty if no partition scores above kWorstScore.
  std::optional<Partition> partition;
  /// Whether every rival was ruled out. If not, near-ties overran the budget.
  bool proved = true;
  /// No partition is worth more.
  double bound = kInfinity;
};

/// Follows the best scores, then tries in the original values whatever else the rounding of the
/// scores cannot rule out. That may take up to a tenth of the work of the DP.
WalkOutcome walk_back(const SubsetTable<std::int32_t>& table, const Quantiser& quantiser,
                      Backend& backend, int agents, Monitor& monitor);

/// Scores that are the values need only one path. Empty if there is none.
std::optional<Partition> trace_back(const SubsetTable<double>& table, Backend& backend, int agents,
                                    Monitor& monitor);

}  // namespace coalix::detail
