#pragma once

#include <cstddef>

#include "pricing/pricer.hpp"

namespace coalix::detail {

struct PruneLimits {
  /// The most coalitions that a search may hold.
  std::size_t survivors = std::size_t{1} << 23;
  /// The most passes that may go into better prices. With 0, the pricer's first ones are kept.
  int repricings = 200;
};

/// Leaves the best partition in `findings`, or none if the game is infeasible.
/// Throws Stopped, OverBudget, InvalidValue, SumOverflow, and OutOfMemory if too many coalitions
/// survive. The findings hold whatever had been established by then.
void solve_by_pruning(Pricer& pricer, const PruneLimits& limits, int threads, Effort& effort,
                      Findings& findings);

}  // namespace coalix::detail
