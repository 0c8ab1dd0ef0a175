// How a kernel that visits each coalition of a cube spreads over the GPU.
#pragma once

#include <algorithm>
#include <cstdint>

#include "device/cuda/runtime.hpp"
#include "model/cube.hpp"
#include "model/prices.hpp"

namespace coalix::detail {

constexpr int kScanThreads = 256;

/// 2^18 threads are about as many as an H100 holds at once.
constexpr int kScanGridBits = 18;
constexpr int kMaxScanBlocks = bit(kScanGridBits) / kScanThreads;

inline int scan_blocks(std::uint64_t count) {
  return static_cast<int>(std::clamp<std::uint64_t>(count / kScanThreads, 1, kMaxScanBlocks));
}

__device__ inline std::uint64_t thread_index() {
  return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// Counts one more in a list that all threads append to, and returns its place.
__device__ inline std::uint64_t take_slot(std::uint64_t& count) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(&count), 1);  // NOLINT(google-runtime-int)
}

/// Calls visit(index, coalition, price) for this thread's share of the cube. A thread keeps one
/// subset of the lowest agents, so its price is added up once and neighbours read neighbours.
/// Launch with scan_blocks(cube.size()) blocks of kScanThreads.
template <class Visit>
__device__ void scan(Cube cube, const Prices& prices, Visit visit) {
  const Mask inner = lowest_members(cube.free, kScanGridBits);
  const Mask outer = cube.free ^ inner;
  const std::uint64_t stride = bit(size_of(inner));
  std::uint64_t index = thread_index();
  if (index >= stride) return;
  const Mask own = cube.fixed | nth_subset(index, inner);
  const double own_price = prices.of(own);
  Mask part = 0;
  do {
    visit(index, own | part, own_price + prices.of(part));
    index += stride;
    part = next_subset(part, outer);
  } while (part != 0);
}

template <class Coalitions, class Function>
__global__ void tabulate_kernel(Coalitions coalitions, const __grid_constant__ Function function,
                                double* out) {
  const std::uint64_t index = thread_index();
  if (index < coalitions.size()) out[index] = function(coalitions[index]);
}

/// Enough blocks of kScanThreads to give each of up to 2^38 things a thread.
inline unsigned blocks_for(std::uint64_t count) {
  return static_cast<unsigned>(
      std::max<std::uint64_t>(1, (count + kScanThreads - 1) / kScanThreads));
}

/// Writes function(coalition) for each coalition of a cube, or of runs listed in GPU memory.
template <class Coalitions, class Function>
void tabulate(Coalitions coalitions, const Function& function, double* out, GpuStream stream) {
  tabulate_kernel<<<blocks_for(coalitions.size()), kScanThreads, 0, stream>>>(coalitions, function,
                                                                              out);
  check_launch();
}

}  // namespace coalix::detail
