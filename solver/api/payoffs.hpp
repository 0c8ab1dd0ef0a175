#pragma once

#include <coalix/solve.hpp>

#include "base/context.hpp"

namespace coalix::detail {

/// Shares out an optimal result, in the time that is left. A limit changes its status, and payoffs
/// that do not exist add a note. Throws InputError if penalties keep the payoffs from adding up.
void add_payoffs(const Game& game, const Options& options, Context& context, Result& result);

}  // namespace coalix::detail
