#pragma once

#include <cstdint>
#include <vector>

#include "model/cube.hpp"

namespace coalix::detail {

/// About `count` random coalitions of these agents, always the same. Each size up to `max_size`
/// gets as many, since the best coalitions may be of a size that is rare.
std::vector<Mask> sample_coalitions(Mask agents, int max_size, std::uint64_t count);

}  // namespace coalix::detail
