#pragma once

#include <algorithm>
#include <array>
#include <coalix/layouts/mask.hpp>
#include <cstddef>
#include <limits>
#include <utility>

namespace coalix::detail {

/// How many coalitions a partition may have, or how many of some agents a coalition may.
struct CountRange {
  int least = 0;
  int most = std::numeric_limits<int>::max();

  [[nodiscard]] bool holds(std::size_t count) const {
    return std::cmp_greater_equal(count, least) && std::cmp_less_equal(count, most);
  }

  /// By how many a count misses it.
  [[nodiscard]] COALIX_HOST_DEVICE int distance(int count) const {
    const int beyond = std::max(least - count, count - most);
    return std::max(0, beyond);
  }

  /// The same for the size of a coalition, which may also be dissolved.
  [[nodiscard]] COALIX_HOST_DEVICE int size_distance(int size) const {
    return std::min(size, distance(size));
  }

  bool operator==(const CountRange&) const = default;

  /// Whether it rules out any partition of one or more agents.
  [[nodiscard]] bool binds(int agents) const { return least > 1 || most < agents; }
};

constexpr int kMostQuotas = 64;

/// What a coalition has to be like, whatever its value.
struct Rules {
  using ByAgent = std::array<Mask, kMaskBits>;

  int min_size = 1;
  int max_size = kMaskBits;
  /// The agents who have partners or rivals.
  Mask constrained = 0;
  /// Those who must be with each agent, and those who must not. Neither holds the agent.
  ByAgent partners{};
  ByAgent rivals{};
  bool connected = false;
  ByAgent neighbours{};
  /// Whom each quota counts, and how many of them it allows.
  int quotas = 0;
  std::array<Mask, kMostQuotas> counted{};
  std::array<CountRange, kMostQuotas> ranges{};

  bool operator==(const Rules&) const = default;

  /// The agents that paths within `agents` lead to from its member `start`.
  [[nodiscard]] COALIX_HOST_DEVICE Mask reach(Mask start, Mask agents) const {
    Mask reached = start;
    for (Mask fresh = start; fresh != 0 && reached != agents;) {
      const Mask found = neighbours[lowest_agent(fresh)] & agents & ~reached;
      reached |= found;
      fresh = (fresh & (fresh - 1)) | found;
    }
    return reached;
  }

  [[nodiscard]] COALIX_HOST_DEVICE bool allow(Mask coalition) const {
    if (size_of(coalition) < min_size || size_of(coalition) > max_size) return false;
    for (Mask rest = coalition & constrained; rest != 0; rest &= rest - 1) {
      const int agent = lowest_agent(rest);
      if (((partners[agent] & ~coalition) | (rivals[agent] & coalition)) != 0) return false;
    }
    for (int i = 0; i < quotas; ++i) {
      const int load = size_of(coalition & counted[i]);
      if (load < ranges[i].least || load > ranges[i].most) return false;
    }
    return !connected || reach(coalition & -coalition, coalition) == coalition;
  }
};

inline constexpr Rules kNoRules;

}  // namespace coalix::detail
