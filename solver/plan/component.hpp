// The one dispatcher for lists and auctions: which method solves a connected SetProblem.
#pragma once

#include <span>
#include <string_view>

#include "model/set_problem.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// A method or a device that was forced cannot take so many rows.
struct TooWide : OutOfMemory {
  TooWide(std::string what_it_is, const std::string& why)
      : OutOfMemory(what_it_is + why), task(std::move(what_it_is)) {}

  /// "the list links 70 agents".
  std::string task;
};

/// Leaves the best solutions of a presolved component in `incumbents`, or none if it has none.
/// `guess` has prices for some first rows, and changes only the speed. Messages start with `task`.
/// Throws Stopped, NoGpu, OutOfMemory and SumOverflow.
void solve_component(const SetProblem& problem, std::span<const double> guess,
                     const std::string& task, Planner& planner, Incumbents& incumbents);

}  // namespace coalix::detail
