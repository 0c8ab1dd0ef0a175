#pragma once

#include <cstddef>

#include "device/batch/team.hpp"

namespace coalix::detail {

constexpr unsigned kAllLanes = ~0U;

__device__ inline int lane_index() { return static_cast<int>(threadIdx.x % kWarpSize); }
__device__ inline int warp_index() { return static_cast<int>(threadIdx.x / kWarpSize); }

/// As much as the launch has asked for.
__device__ inline std::byte* shared_memory() {
  // NOLINTNEXTLINE(*-avoid-c-arrays, *-avoid-non-const-global-variables)
  extern __shared__ int4 memory[];
  return reinterpret_cast<std::byte*>(memory);
}

}  // namespace coalix::detail
