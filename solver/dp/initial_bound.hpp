// The DP's first pass. Prices that no coalition beats bound the optimum, and a greedy partition
// (Shehory and Kraus, 1998) comes near it. The gap between them sets the DP's unit. It costs one
// read of the values, and at worst another in pieces.
#pragma once

#include "device/backend.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// What is known about a game before the DP starts.
struct InitialBound {
  /// No coalition is worth more than its price.
  Prices ceiling;
  /// The lowest value of an allowed coalition, or infinity if all are forbidden. It matters only
  /// while the incumbents have no value to beat of −kLargestValue or more, and may be 0 otherwise.
  double lowest = kInfinity;

  static auto fields(auto& self) { return std::tie(self.ceiling, self.lowest); }
};

/// Checks every value, finds prices that bound the optimum, and builds a first partition
/// greedily. It reads the game once, and at worst once more in pieces, unless pricing has done all
/// that. Throws InvalidValue.
InitialBound find_initial_bound(Backend& backend, int agents, Context& context,
                                Incumbents& incumbents);

}  // namespace coalix::detail
