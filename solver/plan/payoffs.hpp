#pragma once

#include <coalix/solve.hpp>

namespace coalix::detail {

/// Adds the payoffs that the options ask for to an optimal result, for a game of up to kMaskBits
/// agents. A stop changes the status. Throws InputError if a Shapley value is not defined.
void add_payoffs(const Game& game, const Options& options, Result& result);

}  // namespace coalix::detail
