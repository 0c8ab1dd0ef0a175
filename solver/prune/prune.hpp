#pragma once

#include <cstddef>

#include "prune/pricer.hpp"

namespace coalix::detail {

struct PruneLimits {
  /// The most coalitions that a search may hold.
  std::size_t survivors = std::size_t{1} << 23;
  /// The most passes that may go into better prices. With 0, the pricer's first ones are kept.
  int repricings = 200;
};

/// Leaves the best partition in `incumbents`, or none if the game is infeasible.
/// Throws Stopped, OverBudget, InvalidValue, SumOverflow, and OutOfMemory if too many coalitions
/// survive. The incumbents hold whatever had been established by then.
void solve_by_pruning(Pricer& pricer, const PruneLimits& limits, int threads, Context& context,
                      Incumbents& incumbents);

}  // namespace coalix::detail
