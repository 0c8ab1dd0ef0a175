#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "lists/component.hpp"

namespace coalix::detail {

/// A result's alternatives hold at most so many members in all, in half a gigabyte or less.
constexpr std::size_t kMostListed = 10'000'000;

/// After a stop they hold as many as can be listed and printed in a tenth of a second.
constexpr std::size_t kQuicklyListed = 300'000;

/// How many alternatives of this size that allows. The best one is always listed.
inline std::size_t alternatives_within(std::size_t listed, std::size_t members) {
  return std::max<std::size_t>(1, listed / std::max<std::size_t>(1, members));
}

/// The `top` best ways to take one partition from each standing, best first. Each way gives the
/// rank of the partition in each standing. There are none if some standing has no partition.
std::vector<std::vector<std::size_t>> best_combinations(std::span<const Standing> standings,
                                                        std::size_t top);

}  // namespace coalix::detail
