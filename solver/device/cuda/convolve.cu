// The (max,+) subset convolution on the GPU: cuts a stage into launches.
#include <array>

#include "device/cuda/convolve.hpp"
#include "device/cuda/grid.cuh"
#include "device/cuda/tile_kernel.cuh"

namespace coalix::detail {
namespace {

/// An item of so many pairs of tiles takes 3 ms on an H100, and its fixed costs are under 0.5%.
template <class Score>
constexpr int kMaxItemBits = kIsShort<Score> ? 11 : 10;

/// Enough that multiprocessors finish a stage together.
constexpr std::uint64_t kItemsPerMultiprocessor = 32;

/// Pairs of tiles in one launch: 25 ms on an H100, and far below a desktop's watchdog on any GPU.
template <class Score>
constexpr std::uint64_t kBatchPairsPerMultiprocessor = 16 << kMaxItemBits<Score>;

template <class Score>
__global__ void untiled_kernel(const Score* a, const Score* b, Score* out, int agents) {
  const Mask set = thread_index();
  if (set < bit(agents)) out[set] = convolve_one(a, b, set, out[set]);
}

}  // namespace

template <class Score>
void convolve_on_gpu(const Score* a, const Score* b, Score* out, Stretch sets, const Stream& stream,
                     const Stream& second, Context& context) {
  using Tile = TileShape<Score>;
  static_assert(Tile::kBits <= kStripeBits);
  const int agents = static_cast<int>(std::bit_width(sets.end - 1));
  if (agents < Tile::kBits) {
    untiled_kernel<<<scan_blocks(bit(agents)), kScanThreads, 0, stream.get()>>>(a, b, out, agents);
    check_launch();
    context.advance(static_cast<double>(splitting_count(agents)));
    return;
  }
  const int multiprocessors = gpu_attribute(cudaDevAttrMultiProcessorCount);
  const std::array streams{&stream, &second};
  std::array<std::uint64_t, 2> running_pairs{};
  const auto finish = [&](int turn) {
    streams[turn]->wait();
    context.advance(static_cast<double>(running_pairs[turn] * splitting_count(Tile::kBits)));
  };

  int turn = 0;
  const auto launch = [&](const Schedule& schedule, const Schedule::Batch& batch) {
    finish(turn);  // the first time round, this waits for the inputs
    const auto blocks = static_cast<unsigned>(batch.end - batch.begin);
    tile_kernel<<<blocks, Tile::kThreads, 0, streams[turn]->get()>>>(a, b, out, schedule,
                                                                     batch.begin, 1);
    check_launch();
    running_pairs[turn] = batch.pairs;
    turn ^= 1;
  };
  for_each_batch(sets, Tile::kBits, kMaxItemBits<Score>, kItemsPerMultiprocessor * multiprocessors,
                 kBatchPairsPerMultiprocessor<Score> * multiprocessors, launch);
  finish(turn);
  finish(turn ^ 1);
}

bool gpu_has_short_steps() { return gpu_attribute(cudaDevAttrComputeCapabilityMajor) >= 9; }

template void convolve_on_gpu(const std::int16_t*, const std::int16_t*, std::int16_t*, Stretch,
                              const Stream&, const Stream&, Context&);
template void convolve_on_gpu(const std::int32_t*, const std::int32_t*, std::int32_t*, Stretch,
                              const Stream&, const Stream&, Context&);
template void convolve_on_gpu(const double*, const double*, double*, Stretch, const Stream&,
                              const Stream&, Context&);

}  // namespace coalix::detail
