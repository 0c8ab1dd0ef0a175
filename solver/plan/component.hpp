// The one dispatcher for lists and auctions: which method solves a connected SetProblem.
#pragma once

#include <span>
#include <string_view>

#include "model/set_problem.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// Leaves the best solutions of a presolved component in `incumbents`, or none if it has none.
/// `guess` has prices for some first rows, and changes only the speed. Messages start with `task`.
/// Throws Stopped, NoGpu, OutOfMemory and SumOverflow.
void solve_component(const SetProblem& problem, std::span<const double> guess,
                     const std::string& task, Planner& planner, Incumbents& incumbents);

}  // namespace coalix::detail
