// Two ways to find a coalition among the survivors, and what they are raced on.
#pragma once

#include <algorithm>
#include <vector>

#include "sparse/look_up.hpp"

namespace coalix::benchmarks {

/// Binary search in sorted masks, with a conditional move in place of a branch.
struct Bisection {
  const detail::Mask* masks;
  std::size_t count;

  [[nodiscard]] COALIX_HOST_DEVICE const detail::Mask* find(detail::Mask coalition) const {
    const detail::Mask* first = masks;
    for (std::size_t left = count; left > 1; left -= left / 2) {
      first += static_cast<std::size_t>(first[left / 2 - 1] < coalition) * (left / 2);
    }
    return *first == coalition ? first : nullptr;
  }
};

COALIX_HOST_DEVICE inline detail::Mask nth_question(std::uint64_t index) {
  return detail::scramble(index) >> 24;
}

/// Random coalitions of 40 agents. As in a search, few questions find one: one in 64 at most.
struct Haystack {
  explicit Haystack(std::size_t count)
      : candidates(count), masks(count), hashed(candidates.data(), count) {
    for (std::size_t i = 0; i < count; ++i) {
      masks[i] = candidates[i].coalition = nth_question(64 * i);
    }
    std::ranges::sort(masks);
    hashed.add(candidates);
  }

  std::vector<detail::Candidate> candidates;
  std::vector<detail::Mask> masks;
  detail::LookUp hashed;
};

}  // namespace coalix::benchmarks
