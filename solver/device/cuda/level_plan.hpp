#pragma once

#include <bit>
#include <coalix/layouts/level.hpp>
#include <coalix/layouts/rank.hpp>

#include "device/dp_job.hpp"

namespace coalix::detail {

/// How the GPU shares out the level of sets of `size` members.
inline Level gpu_level(int size, int agents, const Tuning& tuning) {
  // Short loops keep the threads that run together at like places in their sets' splittings,
  // so they find each other's loads in the caches.
  constexpr int kMaxLoopBits = 10;
  // Four times what an H100 holds at once.
  constexpr std::uint64_t kWantedThreads = 1 << 20;
  const int lane_bits =
      tuning.block_per_coalition ? std::countr_zero(static_cast<unsigned>(tuning.block_size)) : 0;
  return Level::plan(size, binomial(agents, size), lane_bits, kMaxLoopBits, kWantedThreads);
}

}  // namespace coalix::detail
