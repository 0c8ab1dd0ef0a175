#pragma once

#include <coalix/solve.hpp>

#include "base/context.hpp"

namespace coalix::detail {

/// Shares out the result's partition, in the time that is left. A limit changes its status. Throws
/// NoPayoffs, and InputError if penalties keep the payoffs from adding up.
void find_payoffs(const Game& game, const Options& options, Context& context, Result& result);

/// The same for an optimum, which stands with a note if there are no payoffs.
void add_payoffs(const Game& game, const Options& options, Context& context, Result& result);

}  // namespace coalix::detail
