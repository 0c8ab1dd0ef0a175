#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lists/component.hpp"

namespace coalix::detail {

/// The `top` best ways to take one partition from each standing, best first. Each way gives the
/// rank of the partition in each standing. There are none if some standing has no partition.
std::vector<std::vector<std::size_t>> best_combinations(std::span<const Standing> standings,
                                                        std::size_t top);

}  // namespace coalix::detail
