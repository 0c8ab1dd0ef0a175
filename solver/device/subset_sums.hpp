#pragma once

#include <coalix/layouts/mask.hpp>
#include <vector>

#include "base/sum.hpp"

namespace coalix::detail {

/// The sums of the values of a coalition's subsets, by their size: of all, and of those with each
/// member. Members go by their places. The empty set counts for 0.
struct SubsetSums {
  explicit SubsetSums(int members) : all(members + 1), with(members, all) {}

  void credit(Mask members, int size, Sum sum) {
    for (; members != 0; members &= members - 1) with[lowest_agent(members)][size] += sum;
  }

  void merge(const SubsetSums& other) {
    for (std::size_t size = 0; size < all.size(); ++size) {
      all[size] += other.all[size];
      for (std::size_t i = 0; i < with.size(); ++i) with[i][size] += other.with[i][size];
    }
  }

  std::vector<Sum> all;
  std::vector<std::vector<Sum>> with;
};

}  // namespace coalix::detail
