#include "prune/sample.hpp"

#include <algorithm>
#include <array>
#include <coalix/layouts/rank.hpp>
#include <utility>

namespace coalix::detail {

std::vector<Mask> sample_coalitions(Mask agents, int max_size, std::uint64_t count) {
  std::vector<Mask> members;
  for (Mask rest = agents; rest != 0; rest &= rest - 1) members.push_back(rest & -rest);
  const int sizes = std::min(size_of(agents), max_size);

  std::vector<Mask> sample;
  std::uint64_t counter = agents;
  for (int size = 1; size <= sizes; ++size) {
    const std::uint64_t wanted = count / sizes + 1;
    // Past 62 agents the binomial can overflow, but only where it is huge.
    const bool rare =
        std::min(size, size_of(agents) - size) < 8 && binomial(size_of(agents), size) <= wanted;
    if (rare) {
      Mask places = first_agents(size);
      for (std::uint64_t left = binomial(size_of(agents), size); left > 0; --left) {
        sample.push_back(nth_subset(places, agents));
        places = next_of_size(places);
      }
      continue;
    }
    for (std::uint64_t drawn = 0; drawn < wanted; ++drawn) {
      Mask coalition = 0;
      for (int i = 0; i < size; ++i) {  // the start of a shuffle
        const std::uint64_t pick = i + ((scramble(++counter) >> 32) * (members.size() - i) >> 32);
        std::swap(members[i], members[pick]);
        coalition |= members[i];
      }
      sample.push_back(coalition);
    }
  }
  return sample;
}

}  // namespace coalix::detail
