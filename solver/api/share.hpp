#pragma once

#include <coalix/solve.hpp>
#include <vector>

namespace coalix::detail {

/// The heart of `share`. Throws InvalidValue and InvalidCoalition too.
Result share_out(const Game& game, const Options& options, std::vector<Coalition> partition);

}  // namespace coalix::detail
