// A list of allowed coalitions as a SetProblem. Each agent is a row, and so is their count.
#pragma once

#include <coalix/solve.hpp>

#include "plan/planner.hpp"

namespace coalix::detail {

Result solve_list(const Game& game, const Options& options, Planner& planner);

}  // namespace coalix::detail
