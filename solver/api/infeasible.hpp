// Why a game that is no wide list has no partition.
#pragma once

#include <coalix/solve.hpp>
#include <functional>
#include <optional>
#include <string>

namespace coalix::detail {

constexpr const char* kNoPartition = "no partition of all the agents uses only allowed coalitions";

/// A contradiction among the rules themselves, if counting finds one.
std::optional<std::string> find_contradiction(const Game& game, const Options& options);

/// For a game of up to kMaskBits agents that has been proved infeasible: the agent or the rule that
/// alone is to blame, if the game is small enough to find out. `is_feasible` solves it under other
/// options.
std::string explain_infeasible(const Game& game, const Options& options,
                               const std::function<bool(const Options&)>& is_feasible);

}  // namespace coalix::detail
