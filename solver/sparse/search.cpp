// The tree is shared among a fixed number of workers, which threads run a turn at a time. Workers
// learn of each other's finds, and take each other's work, only between turns and in a fixed order.
#include "sparse/search.hpp"

#include <algorithm>
#include <deque>

#include "base/parallel.hpp"
#include "sparse/worker.hpp"

namespace coalix::detail {
namespace {

constexpr int kWorkers = 64;

/// Turns start short, so that early finds spread. They grow to about a millisecond.
constexpr std::uint64_t kFirstTurn = 1 << 13;
constexpr std::uint64_t kLongestTurn = 1 << 19;

/// After a round with less work, waking threads would take longer than the next.
constexpr double kWorkForThreads = 5e4;

constexpr double kSecondsPerWork = 2.2e-9;
constexpr double kSecondsPerVisit = 4e-8;
constexpr double kSecondsPerRound = 3e-5;

/// Gives each idle worker half of the highest work there is.
void share_out(std::deque<Worker>& workers) {
  using Offer = std::pair<std::size_t, Worker*>;
  std::deque<Offer> offers;
  const auto offer = [&](Worker& worker) {
    if (const auto depth = worker.depth_to_share()) {
      offers.emplace(std::ranges::upper_bound(offers, *depth, {}, &Offer::first), *depth, &worker);
    }
  };
  std::ranges::for_each(workers, offer);
  for (Worker& worker : workers) {
    if (!worker.is_idle() || offers.empty()) continue;
    const auto [depth, other] = offers.front();
    offers.pop_front();
    worker.take_from(*other, depth);
    offer(*other);
    offer(worker);
  }
}

}  // namespace

bool Search::run(const Survivors& survivors, const LossGauge& gauge, const Terms& terms) {
  const double deadline = context_.work_seconds() + terms.seconds;
  SearchState state{survivors, gauge, memo_, std::min(terms.ceiling, gauge.limit(incumbents_)),
                    incumbents_};
  std::deque<Worker> workers;
  for (int i = 0; i < kWorkers; ++i) workers.emplace_back(state);
  workers.front().start();

  double work = 0;

  for (std::uint64_t turn = kFirstTurn;; turn = std::min(kLongestTurn, turn + turn / 4)) {
    const int threads = work < kWorkForThreads ? 1 : std::min(threads_, kWorkers);
    if (std::ranges::any_of(workers, &Worker::borrows)) {
      parallel_for(kWorkers, threads, [&](std::uint64_t i) { workers[i].settle_in(); });
    }
    parallel_for(kWorkers, threads, [&](std::uint64_t i) { workers[i].run(turn); });

    work = 0;
    double visits = 0;
    for (Worker& worker : workers) {
      Worker::Report report = worker.take_report();
      for (Solution& partition : report.found) incumbents_.offer(std::move(partition));
      for (const auto& [left, prefix] : report.visits) memo_.note(left, prefix);

      work += static_cast<double>(report.work);
      visits += static_cast<double>(report.visits.size());
    }
    state.limit = std::min(terms.ceiling, gauge.limit(incumbents_));
    context_.owe({kSecondsPerRound + kSecondsPerVisit * visits});
    if (std::ranges::all_of(workers, &Worker::is_idle) ||
        !(survivors.sizes.after(0).any[survivors.agents] < state.limit)) {
      return true;
    }
    context_.spend({.parallel = kSecondsPerWork * work});

    if (context_.work_seconds() > deadline || gauge.limit(incumbents_) <= terms.low_limit)
      return false;
    share_out(workers);
  }
}

}  // namespace coalix::detail
