// Numbering the sets of one size in increasing order of their masks (colexicographic order).
#pragma once

#include <coalix/layouts/mask.hpp>
#include <cstdint>

namespace coalix::detail {

/// n choose k, for n up to 62.
COALIX_HOST_DEVICE constexpr std::uint64_t binomial(int n, int k) {
  if (k < 0 || k > n) return 0;
  std::uint64_t result = 1;
  for (int i = 0; i < k && i < n - k; ++i) result = result * (n - i) / (i + 1);
  return result;
}

/// The next larger set with as many members, by Gosper's step.
COALIX_HOST_DEVICE inline Mask next_of_size(Mask set) {
  const Mask carried = set + (set & -set);
  return carried | (set ^ carried) >> 2 >> lowest_agent(set);
}

/// Set number `rank` among those that hold `size` of the first `agents` agents.
COALIX_HOST_DEVICE constexpr Mask unrank(std::uint64_t rank, int size, int agents) {
  Mask set = 0;
  std::uint64_t candidates = binomial(agents, size);
  for (int left = agents; size > 0; --left) {
    const std::uint64_t without = candidates * (left - size) / left;
    if (rank < without) {
      candidates = without;
    } else {
      set |= bit(left - 1);
      rank -= without;
      candidates -= without;
      --size;
    }
  }
  return set;
}

}  // namespace coalix::detail
