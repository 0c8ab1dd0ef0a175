#pragma once

#include "dp/backend.hpp"
#include "model/partition.hpp"

namespace coalix::detail {

/// What is known about a game before the DP starts.
struct Opening {
  /// No coalition is worth more than its price.
  Prices ceiling;
  /// The lowest value of an allowed coalition, or infinity if all are forbidden. It matters only
  /// while the findings have no value to beat of −kLargestValue or more, and may be 0 otherwise.
  double lowest = kInfinity;
  bool integral = true;

  /// Whether the findings leave no room for a better partition, rounding aside.
  [[nodiscard]] bool is_settled(const Findings& findings, int agents) const;
};

/// Checks every value, finds prices that bound the optimum, and builds a first partition
/// greedily. It reads the game once, and at worst once more in pieces, unless pricing has done all
/// that. Throws InvalidValue.
Opening open_game(Backend& backend, int agents, Monitor& monitor, Findings& findings);

}  // namespace coalix::detail
