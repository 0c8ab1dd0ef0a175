// The (max,+) subset convolution on the CPU: hands work items to threads.
#include "device/cpu/convolve.hpp"

#include <algorithm>
#include <mutex>

#include "base/memory.hpp"
#include "base/parallel.hpp"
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
void convolve_on_cpu(const Score* a, const Score* b, Score* out, int agents, int threads,
                     Context& context) {
  if (agents < kMinTileBits) {
    for (Mask set = 0; set < bit(agents); ++set) out[set] = convolve_one(a, b, set, out[set]);
    context.advance(static_cast<double>(splitting_count(agents)));
    return;
  }
  const int tile_bits = std::min(agents, kMaxTileBits<Score>);
  const Schedule schedule(agents - tile_bits, kMaxItemBits, kItemsPerThread * threads);
  const int team = static_cast<int>(std::min<std::uint64_t>(threads, schedule.items()));
  const Buffer<Score> workspaces = allocate_host<Score>(team * tile_workspace(tile_bits));
  std::mutex merging;

  for (std::uint64_t begin = 0; begin < schedule.items();) {
    const Schedule::Batch batch = schedule.batch(begin, kBatchPairsPerThread * threads);
    parallel_for(batch.end - batch.begin, team, [&](std::uint64_t i) {
      const WorkItem item = schedule[batch.begin + i];
      Score* found = workspaces.get() + thread_number() * tile_workspace(tile_bits);
      convolve_tiles(a, b, item, tile_bits, found);

      Score* tile = out + (item.output << tile_bits);
      const std::scoped_lock lock(merging);
      for (Mask set = 0; set < bit(tile_bits); ++set) tile[set] = std::max(tile[set], found[set]);
    });
    context.advance(static_cast<double>(batch.pairs * splitting_count(tile_bits)));
    begin = batch.end;
  }
}

template void convolve_on_cpu(const std::int16_t*, const std::int16_t*, std::int16_t*, int, int,
                              Context&);
template void convolve_on_cpu(const std::int32_t*, const std::int32_t*, std::int32_t*, int, int,
                              Context&);
template void convolve_on_cpu(const double*, const double*, double*, int, int, Context&);

}  // namespace coalix::detail
