// The (max,+) subset convolution on the CPU: hands work items to threads.
#include "device/cpu/convolve.hpp"

#include <algorithm>
#include <mutex>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "device/backend.hpp"
#include "device/cpu/tile_kernel.hpp"
#include "device/tiling.hpp"

namespace coalix::detail {
namespace {

/// An item of 2^7 pairs of tiles takes a few milliseconds, and its fixed costs are under 1%.
constexpr int kMaxItemBits = 7;

/// Enough that threads finish a stage together.
constexpr std::uint64_t kItemsPerThread = 16;

/// Pairs of tiles between two looks at the clock: a tenth of a second or so.
constexpr std::uint64_t kBatchPairsPerThread = 2048;

}  // namespace

template <class Score>
void convolve_on_cpu(const Score* a, const Score* b, Score* out, Stretch sets, int threads,
                     Context& context) {
  static_assert(kMaxTileBits<Score> <= kStripeBits);
  const int agents = static_cast<int>(std::bit_width(sets.end - 1));
  if (agents < kMinTileBits) {
    for (Mask set = 0; set < bit(agents); ++set) out[set] = convolve_one(a, b, set, out[set]);
    context.advance(static_cast<double>(splitting_count(agents)));
    return;
  }
  const int tile_bits = std::min(agents, kMaxTileBits<Score>);
  const int team =
      static_cast<int>(std::min<std::uint64_t>(threads, splitting_count(agents - tile_bits)));
  const Buffer<Score> workspaces = allocate_host<Score>(team * tile_workspace(tile_bits));
  std::mutex merging;

  const auto run = [&](const Schedule& schedule, const Schedule::Batch& batch) {
    parallel_for(batch.end - batch.begin, team, [&](std::uint64_t i) {
      const WorkItem item = schedule[batch.begin + i];
      Score* found = workspaces.get() + thread_number() * tile_workspace(tile_bits);
      convolve_tiles(a, b, item, tile_bits, found);

      Score* tile = out + (item.output << tile_bits);
      const std::scoped_lock lock(merging);
      for (Mask set = 0; set < bit(tile_bits); ++set) tile[set] = std::max(tile[set], found[set]);
    });
    context.advance(static_cast<double>(batch.pairs * splitting_count(tile_bits)));
  };
  for_each_batch(sets, tile_bits, kMaxItemBits, kItemsPerThread * threads,
                 kBatchPairsPerThread * threads, run);
}

template void convolve_on_cpu(const std::int16_t*, const std::int16_t*, std::int16_t*, Stretch, int,
                              Context&);
template void convolve_on_cpu(const std::int32_t*, const std::int32_t*, std::int32_t*, Stretch, int,
                              Context&);
template void convolve_on_cpu(const double*, const double*, double*, Stretch, int, Context&);

}  // namespace coalix::detail
