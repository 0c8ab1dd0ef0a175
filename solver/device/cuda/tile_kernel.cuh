// The GPU's hot loop: one block does one work item of the (max,+) subset convolution.
#pragma once

#include <cooperative_groups.h>

#include <array>
#include <coalix/layouts/atomic_max.cuh>
#include <cstdint>
#include <cuda/barrier>
#include <type_traits>

#include "device/cuda/tile_shape.hpp"
#include "device/scoring.hpp"
#include "device/tiling.hpp"

namespace coalix::detail {

/// All nine splittings of two agents. Hopper adds and takes a maximum in one instruction, but only
/// on its integer pipe. So some sums go to the idle multiply-add pipe, as x * one + y, and a
/// three-way maximum takes in two at once. `one` is 1, which the compiler must not know.
__device__ __forceinline__ void convolve_packs(const std::array<std::int32_t, 4>& a,
                                               const std::array<std::int32_t, 4>& b,
                                               std::array<std::int32_t, 4>& best, int one) {
  best[0] = __viaddmax_s32(a[0], b[0], best[0]);
  best[1] = __viaddmax_s32(a[0], b[1], __viaddmax_s32(a[1], b[0], best[1]));
  best[2] = __viaddmax_s32(a[0], b[2], __viaddmax_s32(a[2], b[0], best[2]));
  best[3] = __vimax3_s32(a[0] * one + b[3], a[3] * one + b[0], best[3]);
  best[3] = __viaddmax_s32(a[1], b[2], __viaddmax_s32(a[2], b[1], best[3]));
}

/// All three splittings of one agent. No score is NaN, so a comparison is cheaper than fmax.
__device__ __forceinline__ void convolve_packs(const std::array<double, 2>& a,
                                               const std::array<double, 2>& b,
                                               std::array<double, 2>& best, int /*one*/) {
  const auto larger = [](double x, double y) { return x > y ? x : y; };
  best[0] = larger(a[0] + b[0], best[0]);
  best[1] = larger(a[0] + b[1], larger(a[1] + b[0], best[1]));
}

/// Each thread takes one splitting of the lane bits, and keeps its maxima in registers while the
/// item's pairs of tiles stream through shared memory. For 32-bit scores a pair costs a thread 32
/// loads and 729 steps. The copies are Hopper's bulk copies, Ampere's asynchronous ones, or plain.
template <class Score, class Tile = TileShape<Score>>
__global__ __launch_bounds__(Tile::kThreads, Tile::kBlocksPerMultiprocessor) void tile_kernel(
    const Score* a, const Score* b, Score* out, const __grid_constant__ Schedule schedule,
    std::uint64_t first_item, int one) {
  using Pack = typename Tile::Pack;
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  struct Pair {
    std::array<Pack, Tile::kPacks> first;
    std::array<Pack, Tile::kPacks> second;
  };
  __shared__ __align__(128) std::array<Pair, 2> pairs;
  __shared__ __align__(8) std::array<std::byte, sizeof(Barrier)> barrier_bytes;
  __shared__ std::array<Mask, 3> item_masks;
  auto& arrived = *reinterpret_cast<Barrier*>(barrier_bytes.data());

  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) {
    init(&arrived, Tile::kThreads);
    const WorkItem item = schedule[first_item + blockIdx.x];
    item_masks[0] = item.output;
    item_masks[1] = item.first.fixed;
    item_masks[2] = item.first.free;
  }
  block.sync();
  const auto output = static_cast<unsigned>(item_masks[0]);
  const auto fixed = static_cast<unsigned>(item_masks[1]);
  const auto free = static_cast<unsigned>(item_masks[2]);
  const Splitting lane = nth_splitting(static_cast<int>(threadIdx.x), Tile::kLaneBits);

  const auto load = [&](Pair& pair, unsigned tile) {
    const cuda::aligned_size_t<16> bytes(sizeof pair.first);
    cuda::memcpy_async(block, &pair.first, a + (Mask{tile} << Tile::kBits), bytes, arrived);
    cuda::memcpy_async(block, &pair.second, b + (Mask{output ^ tile} << Tile::kBits), bytes,
                       arrived);
  };

  std::array<std::array<Score, Tile::kPackSize>, 1 << Tile::kOuterBits> best;
#pragma unroll
  for (auto& pack : best) {
#pragma unroll
    for (Score& score : pack) score = kWorstScore<Score>;
  }

  // Work on one pair while the next is on its way.
  load(pairs[0], fixed);
  unsigned part = 0;
  int turn = 0;
  do {
    arrived.arrive_and_wait();
    part = next_subset(part, free);
    if (part != 0) load(pairs[turn ^ 1], fixed | part);
    const Pack* first = &pairs[turn].first[lane.first];
    const Pack* second = &pairs[turn].second[lane.second];
    constexpr auto order = register_order<Tile::kOuterBits>();
#pragma unroll
    for (int i = 0; i < static_cast<int>(order.size()); ++i) {
      const Pack x = first[order[i].first << Tile::kLaneBits];
      const Pack y = second[order[i].second << Tile::kLaneBits];
      convolve_packs(x.scores, y.scores, best[order[i].both()], one);
    }
    turn ^= 1;
  } while (part != 0);

  // Combine the threads' maxima in the pair that is not in use, and merge that into the output.
  Score* tile = pairs[turn].first[0].scores.data();
  for (int i = threadIdx.x; i < 1 << Tile::kBits; i += Tile::kThreads) tile[i] = kWorstScore<Score>;
  block.sync();
#pragma unroll
  for (int outer = 0; outer < 1 << Tile::kOuterBits; ++outer) {
    const int pack = outer << Tile::kLaneBits | lane.both();
#pragma unroll
    for (int i = 0; i < Tile::kPackSize; ++i) {
      atomic_max(tile + pack * Tile::kPackSize + i, best[outer][i]);
    }
  }
  block.sync();
  for (int i = threadIdx.x; i < 1 << Tile::kBits; i += Tile::kThreads) {
    atomic_max(out + (Mask{output} << Tile::kBits) + i, tile[i]);
  }
}

}  // namespace coalix::detail
