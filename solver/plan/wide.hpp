// How a SetProblem is solved that no table and no machine word holds: by which tree, on which
// device, and when HiGHS gets a turn.
#pragma once

#include <optional>
#include <span>

#include "plan/planner.hpp"
#include "sparse/relaxation.hpp"

namespace coalix::detail {

/// Leaves the best solutions of a presolved problem in `incumbents`, or none if there are none.
/// `root` is a relaxation of the whole problem if one is known, and `guess` has prices for some
/// first rows. Throws Stopped and NoGpu.
void solve_wide(const ScaledProblem& problem, std::optional<Relaxation> root,
                std::span<const double> guess, Planner& planner, Incumbents& incumbents);

/// Offers a good solution and a bound, in a moment, if it is a packing. Throws
/// Stopped.
void scout_wide(const SetProblem& problem, Planner& planner, Incumbents& incumbents);

}  // namespace coalix::detail
