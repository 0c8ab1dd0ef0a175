// The level-by-level DP on the CPU: hands pieces of each level's sets to threads.
#include "device/cpu/levels.hpp"

#include <algorithm>
#include <coalix/layouts/level.hpp>
#include <coalix/layouts/rank.hpp>
#include <vector>

#include "base/parallel.hpp"
#include "device/scoring.hpp"

namespace coalix::detail {
namespace {

/// A piece of 2^14 splittings takes some 20 microseconds. Threads claim about that much at a time.
constexpr int kMaxLoopBits = 14;

/// Between two looks at the clock: a twentieth of a second or so, and a short list of results.
constexpr int kBatchBitsPerThread = 25;
constexpr std::uint64_t kMaxBatchUnits = 1 << 16;

std::vector<std::uint32_t> sets_of_size(int size, int agents) {
  std::vector<std::uint32_t> sets(binomial(agents, size));
  Mask set = first_agents(size);
  for (std::uint32_t& entry : sets) {
    entry = static_cast<std::uint32_t>(set);
    set = next_of_size(set);
  }
  return sets;
}

template <class Score>
void relax_level(const void* layout, Score* table, int size, const DpJob& job, int threads,
                 Context& context) {
  const LayoutCode& code = *job.layout;
  const std::vector<std::uint32_t> sets = sets_of_size(size, job.agents);
  const Level level = Level::plan(size, sets.size(), 0, kMaxLoopBits, 0);
  const std::uint64_t units = sets.size() << level.piece_bits;
  const std::uint64_t batch =
      std::min(kMaxBatchUnits, threads * bit(kBatchBitsPerThread - level.loop_bits));
  const int claim = 1 << (kMaxLoopBits - level.loop_bits);

  std::vector<Score> found;
  for (std::uint64_t begin = 0; begin < units; begin += batch) {
    found.resize(std::min(batch, units - begin));
    const auto find = [&](std::uint64_t i) {
      const auto piece = static_cast<std::uint32_t>((begin + i) / sets.size());
      const Share share = level.share(sets[(begin + i) % sets.size()], piece, 0);
      found[i] = code.of<Score>().best_splitting(layout, table, share, kWorstScore<Score>);
    };
    parallel_for(found.size(), threads, find, claim);
    for (std::uint64_t i = 0; i < found.size(); ++i) {
      Score& entry = table[code.index(layout, sets[(begin + i) % sets.size()])];
      entry = std::max(entry, found[i]);
    }
    context.advance(DpJob::kStepsALevelSplitting *
                    static_cast<double>(found.size() << level.loop_bits));
  }
}

}  // namespace

template <class Score>
double split_by_levels_on_cpu(Score* natural, Score* table, const DpJob& job, int threads,
                              Context& context) {
  const std::shared_ptr<const void> layout = job.layout->make(job.agents);
  const auto entry = [&](Mask set) -> Score& {
    return table[job.layout->index(layout.get(), static_cast<std::uint32_t>(set))];
  };
  for (Mask set = 0; set < bit(job.agents); ++set) entry(set) = natural[set];
  const Stopwatch watch;
  for (int size = 2; size <= job.agents; ++size) {
    relax_level(layout.get(), table, size, job, threads, context);
  }
  const double seconds = watch.seconds();
  for (Mask set = 0; set < bit(job.agents); ++set) natural[set] = entry(set);
  return seconds;
}

template double split_by_levels_on_cpu(std::int32_t*, std::int32_t*, const DpJob&, int, Context&);
template double split_by_levels_on_cpu(double*, double*, const DpJob&, int, Context&);

}  // namespace coalix::detail
