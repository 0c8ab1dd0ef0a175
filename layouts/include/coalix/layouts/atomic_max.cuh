#pragma once

#include <cstdint>

namespace coalix::detail {

__device__ __forceinline__ void atomic_max(std::int32_t* target, std::int32_t score) {
  atomicMax(target, score);
}

/// The bits of doubles order as signed integers above zero, and in reverse below it.
__device__ __forceinline__ void atomic_max(double* target, double score) {
  const long long bits = __double_as_longlong(score);
  if (bits >= 0) {
    atomicMax(reinterpret_cast<long long*>(target), bits);
  } else {
    atomicMin(reinterpret_cast<unsigned long long*>(target), static_cast<unsigned long long>(bits));
  }
}

}  // namespace coalix::detail
