// Sets of agents as bitmasks, for host and device code alike.
#pragma once

#include <bit>
#include <coalix/layouts/host_device.hpp>
#include <cstdint>

namespace coalix::detail {

/// A set of agents: agent i is a member if bit i is set.
using Mask = std::uint64_t;

constexpr int kMaskBits = 64;

/// The set that holds only `agent`. Also 2^agent, the number of subsets of that many agents.
COALIX_HOST_DEVICE constexpr Mask bit(int agent) { return Mask{1} << agent; }

/// The set of agents 0 to count - 1.
COALIX_HOST_DEVICE constexpr Mask first_agents(int count) {
  return count < kMaskBits ? bit(count) - 1 : ~Mask{0};
}

COALIX_HOST_DEVICE constexpr bool contains(Mask set, int agent) { return (set >> agent & 1) != 0; }

template <class Word>
COALIX_HOST_DEVICE int size_of(Word set) {
#ifdef __CUDA_ARCH__
  return sizeof(Word) <= 4 ? __popc(static_cast<unsigned>(set)) : __popcll(set);
#else
  return std::popcount(set);
#endif
}

/// The lowest member of a set that is not empty.
COALIX_HOST_DEVICE inline int lowest_agent(Mask set) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(set)) - 1;
#else
  return std::countr_zero(set);
#endif
}

/// The `count` lowest members of `set`, or all of them if it has fewer.
COALIX_HOST_DEVICE constexpr Mask lowest_members(Mask set, int count) {
  Mask rest = set;
  for (; count > 0 && rest != 0; --count) rest &= rest - 1;
  return set ^ rest;
}

/// The subset of `set` that follows `subset` in increasing order. After `set` itself comes 0.
template <class Word>
COALIX_HOST_DEVICE constexpr Word next_subset(Word subset, Word set) {
  return (subset - set) & set;
}

/// Subset number `index` of `set`, in increasing order: the bits of `index`, spread over `set`.
COALIX_HOST_DEVICE constexpr Mask nth_subset(std::uint64_t index, Mask set) {
  if ((set & (set + 1)) == 0) return index & set;
  Mask subset = 0;
  for (; index != 0 && set != 0; index >>= 1, set &= set - 1) {
    if ((index & 1) != 0) subset |= set & -set;
  }
  return subset;
}

}  // namespace coalix::detail
