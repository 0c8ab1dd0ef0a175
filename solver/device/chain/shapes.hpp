// What the rules on sizes, quotas and the count make of a move. A unit is a group of agents that
// moves as one. Its loads, or a coalition's, are its size and then how many each quota counts.
#pragma once

#include <span>

#include "model/rules.hpp"

namespace coalix::detail {

constexpr int kNobody = -1;

struct Shapes {
  /// One for each load.
  std::span<const CountRange> ranges;
  CountRange count;
  std::span<const int> unit_loads;

  [[nodiscard]] COALIX_HOST_DEVICE int width() const { return static_cast<int>(ranges.size()); }

  [[nodiscard]] COALIX_HOST_DEVICE int load(int unit, int i) const {
    return unit != kNobody ? unit_loads[unit * width() + i] : 0;
  }

  /// Of a coalition with these loads, once a unit has joined it and another has left.
  [[nodiscard]] COALIX_HOST_DEVICE int breaches(const int* loads, int added = kNobody,
                                                int removed = kNobody) const {
    const auto after = [&](int i) { return loads[i] + load(added, i) - load(removed, i); };
    const int size = after(0);
    int sum = ranges[0].size_distance(size);
    for (int i = 1; i < width() && size > 0; ++i) sum += ranges[i].distance(after(i));
    return sum;
  }

  /// How many more breaches there are among so many coalitions if a unit moves from one to another,
  /// and its partner takes its place.
  [[nodiscard]] COALIX_HOST_DEVICE int cost_of(int unit, const int* from, const int* to,
                                               int partner, int coalitions) const {
    const bool empties = partner == kNobody && from[0] == load(unit, 0);
    const int after = coalitions - (empties ? 1 : 0) + (to[0] == 0 ? 1 : 0);
    return breaches(from, partner, unit) - breaches(from) + breaches(to, unit, partner) -
           breaches(to) + count.distance(after) - count.distance(coalitions);
  }
};

}  // namespace coalix::detail
