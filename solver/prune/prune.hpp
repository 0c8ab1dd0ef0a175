// Pruning, for games whose coalitions are too many to list: price, prune, search.
//
// Column generation (Gilmore and Gomory, 1961) finds prices, with a pass over the values for each
// round. A coalition whose loss (reduced cost) exceeds the gap between their bound and the best
// partition is in no better one (Crowder, Johnson and Padberg, 1983). The few that survive go to
// the word-sized search. It costs a few passes, and a search that is exponential in the gap.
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
void solve_by_pruning(Pricer& pricer, const PruneLimits& limits, Context& context,
                      Incumbents& incumbents);

}  // namespace coalix::detail
