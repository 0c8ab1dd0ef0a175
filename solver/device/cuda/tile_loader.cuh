// How the tile kernel's operands get into shared memory, and its maxima out of it.
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <array>
#include <coalix/layouts/atomic_max.cuh>
#include <cstdint>
#include <cuda/barrier>

#include "device/cuda/tile_shape.hpp"

namespace coalix::detail {

/// A block's work item, and the arrays that it reads.
template <class Score>
struct TileOperands {
  const Score* a;
  const Score* b;
  unsigned output;
  /// The first tiles have any of these bits.
  unsigned free;
  /// Multiples of this keep the compiler on the multiply-add pipe. See convolve_packs.
  int one;

  [[nodiscard]] __device__ const Score* first(unsigned tile) const {
    return a + (Mask{tile} << TileShape<Score>::kBits);
  }
  [[nodiscard]] __device__ const Score* second(unsigned tile) const {
    return b + (Mask{output ^ tile} << TileShape<Score>::kBits);
  }
};

/// Where a word is a score, tiles are copied as they are: by Hopper's bulk copies, Ampere's
/// asynchronous ones, or plain ones. All of a block's threads make each call.
template <class Score>
class TileLoader {
 public:
  using Tile = TileShape<Score>;
  /// The type in which the threads' maxima are combined.
  using Maximum = Score;
  static constexpr Score kWorstWord = kWorstScore<Score>;

  __device__ explicit TileLoader(const TileOperands<Score>& operands) : operands_(operands) {
    if (threadIdx.x == 0) init(&arrived(), Tile::kThreads);
    __syncthreads();
  }

  /// There is a pair to load for each subset of these bits.
  [[nodiscard]] __device__ unsigned free() const { return operands_.free; }

  __device__ void start(typename Tile::Pair& pair, unsigned tile) const {
    const auto block = cooperative_groups::this_thread_block();
    const cuda::aligned_size_t<16> bytes(sizeof pair.first);
    cuda::memcpy_async(block, &pair.first, operands_.first(tile), bytes, arrived());
    cuda::memcpy_async(block, &pair.second, operands_.second(tile), bytes, arrived());
  }

  /// Readies this thread's part of the pair that was started last.
  __device__ void arrange(typename Tile::Pair& /*pair*/) const {}

  /// Afterwards that pair is whole, and no thread is still at work on the one before.
  __device__ static void finish() { arrived().arrive_and_wait(); }

  __device__ static Maximum maximum(Score word) { return word; }

  __device__ static void merge(const Maximum* maxima, Score* out) {
    for (int i = threadIdx.x; i < 1 << Tile::kBits; i += Tile::kThreads) {
      atomic_max(out + i, maxima[i]);
    }
  }

 private:
  using Barrier = cuda::barrier<cuda::thread_scope_block>;

  __device__ static Barrier& arrived() {
    __shared__ __align__(8) std::array<std::byte, sizeof(Barrier)> bytes;
    return *reinterpret_cast<Barrier*>(bytes.data());
  }

  TileOperands<Score> operands_;
};

/// In 16 bits, two pairs of tiles that add up to the same output share each word, so that one
/// instruction takes a step in both. Each half holds its score less the worst, from 0 to 2^15 − 1.
/// So a sum of two fits a half, and a 32-bit addition carries nothing across.
template <>
class TileLoader<std::int16_t> {
 public:
  using Score = std::int16_t;
  using Tile = TileShape<Score>;
  using Maximum = std::int32_t;
  static constexpr std::uint32_t kWorstWord = 0;

  /// If the item has only one pair, that is its own twin.
  __device__ explicit TileLoader(const TileOperands<Score>& operands)
      : operands_(operands), twin_(operands.free & -operands.free), shift_(operands.one << 16) {}

  [[nodiscard]] __device__ unsigned free() const { return operands_.free ^ twin_; }

  __device__ void start(Tile::Pair& pair, unsigned tile) const {
    copy(operands_.first(tile), operands_.first(tile | twin_), pair.first);
    copy(operands_.second(tile), operands_.second(tile | twin_), pair.second);
    __pipeline_commit();
  }

  __device__ void arrange(Tile::Pair& pair) const {
    __pipeline_wait_prior(0);
    interleave(pair.first);
    interleave(pair.second);
  }

  __device__ static void finish() { __syncthreads(); }

  __device__ static Maximum maximum(std::uint32_t sums) {
    return static_cast<Maximum>(max(sums >> 16, sums & 0xFFFF)) - 2 * kBias;
  }

  /// There is no atomic maximum of 16 bits, so this swaps in two scores at a time.
  __device__ static void merge(const Maximum* maxima, Score* out) {
    auto* words = reinterpret_cast<unsigned*>(out);
    for (int i = threadIdx.x; i < 1 << (Tile::kBits - 1); i += Tile::kThreads) {
      const unsigned own = __byte_perm(maxima[2 * i], maxima[2 * i + 1], kLowHalves);
      unsigned seen = __ldcg(words + i);
      for (unsigned wanted = __vmaxs2(seen, own); wanted != seen; wanted = __vmaxs2(seen, own)) {
        const unsigned found = atomicCAS(words + i, seen, wanted);
        seen = found == seen ? wanted : found;
      }
    }
  }

 private:
  using Packs = std::array<Tile::Pack, Tile::kPacks>;

  static constexpr int kBias = -kWorstScore<Score>;
  static constexpr unsigned kLowHalves = 0x5410;

  /// Fills each pack with four scores of one tile, and then four of the other. A thread interleaves
  /// the packs that it has copied, so it need not wait for the others in between.
  __device__ static void copy(const Score* low, const Score* high, Packs& packs) {
    constexpr int kBytes = Tile::kPackSize * sizeof(Score);
    low += threadIdx.x * Tile::kPackSize;
    high += threadIdx.x * Tile::kPackSize;
#pragma unroll
    for (int first = 0; first < Tile::kPacks; first += Tile::kThreads) {
      std::uint32_t* words = packs[first + threadIdx.x].words.data();
      __pipeline_memcpy_async(words, low + first * Tile::kPackSize, kBytes);
      __pipeline_memcpy_async(words + 2, high + first * Tile::kPackSize, kBytes);
    }
  }

  /// Dot products pick the halves, since they run on the multiply-add pipe, which has time to
  /// spare.
  __device__ void interleave(Packs& packs) const {
    constexpr int kLow = 0x0001;
    constexpr int kHigh = 0x0100;
#pragma unroll
    for (int first = 0; first < Tile::kPacks; first += Tile::kThreads) {
      Tile::Pack& pack = packs[first + threadIdx.x];
      const Tile::Pack raw = pack;
      const auto pick = [&](int i, int half, int plus) -> std::uint32_t {
        return __dp2a_lo(static_cast<int>(raw.words[i]), half, plus);
      };
      const auto word = [&](int i, int half) {
        const std::uint32_t upper = half == kLow ? raw.words[i + 2] : pick(i + 2, half, 0);
        return upper * shift_ + pick(i, half, kBias << 16 | kBias);
      };
      pack = {{word(0, kLow), word(0, kHigh), word(1, kLow), word(1, kHigh)}};
    }
  }

  TileOperands<Score> operands_;
  unsigned twin_;
  unsigned shift_;
};

}  // namespace coalix::detail
