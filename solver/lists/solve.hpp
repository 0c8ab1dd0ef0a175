#pragma once

#include <coalix/solve.hpp>
#include <optional>

namespace coalix::detail {

/// Solves a list of allowed coalitions one component at a time. Empty if the game is no list, or
/// is one that fits masks and would gain nothing by this.
/// The result has payoffs only if the game is too wide for masks.
std::optional<Result> solve_list(const Game& game, const Options& options);

}  // namespace coalix::detail
