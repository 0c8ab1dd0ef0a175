// A list of allowed coalitions as a SetProblem. Each agent is a row, and so is their count.
#pragma once

#include <coalix/solve.hpp>

#include "plan/planner.hpp"

namespace coalix::detail {

/// Whether the game is a list that is too wide for masks, or gains by being taken apart.
bool is_better_as_list(const Game& game, const Options& options, const Planner& planner);

Result solve_list(const Game& game, const Options& options, Planner& planner);

}  // namespace coalix::detail
