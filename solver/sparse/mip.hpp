// The fallback for any SetProblem: price, drop the columns that lose more than the gap
// (reduced-cost fixing; Crowder, Johnson and Padberg, 1983), and let HiGHS's branch and cut choose
// among the rest.
//
// HiGHS sees losses, in a unit that fits the gap, so the size of the values does not matter. If a
// better solution shrinks the gap, it is asked again in a finer unit. If the gap stays too wide for
// its precision, we branch and price again until it is not. Each runner-up costs one more MIP.
#pragma once

#include "sparse/relaxation.hpp"

namespace coalix::detail {

/// Leaves the best solutions in `incumbents`. Throws Stopped.
///
/// Whole numbers are exact while a solution's values add up to less than 2^53 in size. Otherwise a
/// solution may be missed if it leads by less than 2^-37 of that size and 2^-38 of the distance to
/// the prices' bound, or by rounding.
void solve_by_mip(const SetProblem& problem, Context& context, Incumbents& incumbents);

/// The same from any relaxation of the whole problem. Throws OverBudget too.
void solve_by_mip(const ScaledProblem& problem, const Relaxation& root, Context& context,
                  Incumbents& incumbents);

}  // namespace coalix::detail
