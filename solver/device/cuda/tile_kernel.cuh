// The GPU's hot loop: one block does one work item of the (max,+) subset convolution.
#pragma once

#include <array>
#include <cstdint>

#include "device/cuda/tile_loader.cuh"
#include "device/scoring.hpp"
#include "device/tiling.hpp"

namespace coalix::detail {

/// max(a + b, c) and max(a, b, c), of 32-bit scores and of each half of a word.
__device__ __forceinline__ std::int32_t add_max(std::int32_t a, std::int32_t b, std::int32_t c) {
  return __viaddmax_s32(a, b, c);
}
__device__ __forceinline__ std::int32_t max_of(std::int32_t a, std::int32_t b, std::int32_t c) {
  return __vimax3_s32(a, b, c);
}
__device__ __forceinline__ unsigned add_max(unsigned a, unsigned b, unsigned c) {
  return __viaddmax_u16x2(a, b, c);
}
__device__ __forceinline__ unsigned max_of(unsigned a, unsigned b, unsigned c) {
  return __vimax3_u16x2(a, b, c);
}

/// All nine splittings of two agents. Hopper adds and takes a maximum in one instruction, but only
/// on its integer pipe. So some sums go to the idle multiply-add pipe, as x * one + y, and a
/// three-way maximum takes in two at once. `one` is 1, which the compiler must not know.
template <class Word>
__device__ __forceinline__ void convolve_packs(const std::array<Word, 4>& a,
                                               const std::array<Word, 4>& b,
                                               std::array<Word, 4>& best, int one) {
  best[0] = add_max(a[0], b[0], best[0]);
  best[1] = add_max(a[0], b[1], add_max(a[1], b[0], best[1]));
  best[2] = add_max(a[0], b[2], add_max(a[2], b[0], best[2]));
  best[3] = max_of(a[0] * one + b[3], a[3] * one + b[0], best[3]);
  best[3] = add_max(a[1], b[2], add_max(a[2], b[1], best[3]));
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
/// loads and 729 steps. For 16-bit scores two pairs do.
template <class Score, class Tile = TileShape<Score>>
__global__ __launch_bounds__(Tile::kThreads, Tile::kBlocksPerMultiprocessor) void tile_kernel(
    const Score* a, const Score* b, Score* out, const __grid_constant__ Schedule schedule,
    std::uint64_t first_item, int one) {
  using Pack = typename Tile::Pack;
  using Loader = TileLoader<Score>;
  __shared__ __align__(128) std::array<typename Tile::Pair, 2> pairs;
  __shared__ std::array<Mask, 3> item_masks;

  if (threadIdx.x == 0) {
    const WorkItem item = schedule[first_item + blockIdx.x];
    item_masks[0] = item.output;
    item_masks[1] = item.first.fixed;
    item_masks[2] = item.first.free;
  }
  __syncthreads();
  const auto output = static_cast<unsigned>(item_masks[0]);
  const auto fixed = static_cast<unsigned>(item_masks[1]);
  const Loader loader({a, b, output, static_cast<unsigned>(item_masks[2]), one});
  const Splitting lane = nth_splitting(static_cast<int>(threadIdx.x), Tile::kLaneBits);

  std::array<std::array<typename Tile::Word, Tile::kPackSize>, 1 << Tile::kOuterBits> best;
#pragma unroll
  for (auto& pack : best) {
#pragma unroll
    for (auto& word : pack) word = Loader::kWorstWord;
  }

  // Work on one pair while the next is on its way.
  loader.start(pairs[0], fixed);
  loader.arrange(pairs[0]);
  unsigned part = 0;
  int turn = 0;
  do {
    Loader::finish();
    part = next_subset(part, loader.free());
    if (part != 0) loader.start(pairs[turn ^ 1], fixed | part);
    const Pack* first = &pairs[turn].first[lane.first];
    const Pack* second = &pairs[turn].second[lane.second];
    constexpr auto order = register_order<Tile::kOuterBits>();
#pragma unroll
    for (unsigned i = 0; i < order.size(); ++i) {
      const Pack x = first[order[i].first << Tile::kLaneBits];
      const Pack y = second[order[i].second << Tile::kLaneBits];
      convolve_packs(x.words, y.words, best[order[i].both()], one);
      // By now the next pair is in and registers are free, and the last steps hide the wait.
      if (i == order.size() * 8 / 9) loader.arrange(pairs[turn ^ 1]);
    }
    turn ^= 1;
  } while (part != 0);

  // Combine the threads' maxima in place of a pair, and merge that into the output.
  __syncthreads();
  auto* tile = reinterpret_cast<typename Loader::Maximum*>(&pairs[turn]);
  for (int i = threadIdx.x; i < 1 << Tile::kBits; i += Tile::kThreads) tile[i] = kWorstScore<Score>;
  __syncthreads();
#pragma unroll
  for (int outer = 0; outer < 1 << Tile::kOuterBits; ++outer) {
    const int pack = outer << Tile::kLaneBits | lane.both();
#pragma unroll
    for (int i = 0; i < Tile::kPackSize; ++i) {
      atomic_max(tile + pack * Tile::kPackSize + i, Loader::maximum(best[outer][i]));
    }
  }
  __syncthreads();
  Loader::merge(tile, out + (Mask{output} << Tile::kBits));
}

}  // namespace coalix::detail
