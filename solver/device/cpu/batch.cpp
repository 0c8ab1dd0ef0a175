// A batch on the CPU: hands groups of games to threads.
#include "device/cpu/batch.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "device/batch/end_to_end.hpp"
#include "device/cpu/batch_kernel.hpp"

namespace coalix::detail {
namespace {

/// A thread claims some 50 microseconds of work at a time, and does a fiftieth of a second between
/// two looks at the clock.
constexpr double kStepsPerClaim = 3e5;
constexpr double kStepsPerRound = 1.2e8;

/// The tables of a group, which is not full if it is the last.
const double* read_group(const Source& source, int agents, std::size_t first, std::size_t count,
                         double* scratch) {
  if (count == kGroupSize) {
    return source.read({first << agents, (kGroupSize << agents) - 1}, Sense::maximize, scratch);
  }
  std::fill_n(scratch, kGroupSize << agents, 0);
  for (std::size_t game = 0; game < count; ++game) {
    double* table = scratch + (game << agents);
    const double* values =
        source.read({(first + game) << agents, first_agents(agents)}, Sense::maximize, table);
    if (values != table) std::copy_n(values, bit(agents), table);
  }
  return scratch;
}

}  // namespace

void solve_batch_on_cpu(const BatchJob& job, Context& context, BatchResult& record) {
  const int agents = job.agents();
  const std::size_t games = job.games.count;
  const auto groups_in = [&](double steps) {
    return static_cast<std::size_t>(std::ceil(steps / job.steps() / kGroupSize));
  };
  const std::size_t claim = groups_in(kStepsPerClaim);
  const auto team = static_cast<int>(std::min<std::size_t>(job.threads, games / kGroupSize + 1));
  const std::size_t room = (kGroupSize << agents) + group_workspace(agents);
  const Buffer<double> workspaces = allocate_host<double>(team * room);
  const std::shared_ptr<const Source> source = end_to_end(job.games);

  for (std::size_t round = 0; record.finished < games; record.finished += round) {
    context.advance(job.steps() * static_cast<double>(round));
    round = std::min(games - record.finished, groups_in(kStepsPerRound) * team * kGroupSize);
    std::size_t faulty = games;
    const auto solve = [&](std::uint64_t group, std::size_t& own_faulty) {
      const std::size_t first = record.finished + group * kGroupSize;
      const std::size_t count = std::min(kGroupSize, games - first);
      double* scratch = workspaces.get() + thread_number() * room;
      const unsigned faults =
          solve_group({read_group(*source, agents, first, count, scratch), count, agents, job.sense,
                       job.answers.from(first, agents)},
                      scratch + (kGroupSize << agents));
      if (faults != 0) own_faulty = std::min(own_faulty, first + lowest_agent(faults));
    };
    parallel_for((round + kGroupSize - 1) / kGroupSize, team, claim, [&] { return games; }, solve,
                 [&](std::size_t own_faulty) { faulty = std::min(faulty, own_faulty); });
    if (faulty < games) throw FaultyGame(faulty);
  }
}

}  // namespace coalix::detail
