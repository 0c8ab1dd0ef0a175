// The word-sized search: branch and bound on sets of rows that fit in registers.
//
// A solution is worth the total price less its columns' losses (reduced costs), so a node needs no
// linear program. It keeps the columns that still fit and lose little enough, and its bound is the
// loss so far plus each open row's least share of a loss. A memo cuts off any way to a set of open
// rows that is worse than a known one. This is the enumeration of Garfinkel and Nemhauser (1969),
// with the pruning and caching of CASS (Fujishima, Leyton-Brown and Shoham, 1999). A node costs a
// pass over its parent's columns, and the number of nodes is exponential in the gap.
//
// A Branching is the rule for children: see share_rule.hpp for a game's survivors, and
// scarcity_rule.hpp for a SetProblem. The tree is shared among a fixed number of workers, which
// threads run a turn at a time. Workers learn of each other's finds, and take each other's work,
// only between turns and in a fixed order. So a run repeats on any number of threads.
#pragma once

#include <deque>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "sparse/worker.hpp"

namespace coalix::detail {

struct SearchLimits {
  /// Only solutions that lose less are wanted.
  double ceiling = kInfinity;
  /// It gives up if a find brings the limit down to this, or once it has spent so much work.
  double low_limit = -kInfinity;
  double seconds = kInfinity;
};

/// Gives each idle worker half of the highest work there is.
template <class Branching>
void share_out(std::deque<Worker<Branching>>& workers) {
  using SpareWork = std::pair<std::size_t, Worker<Branching>*>;
  std::deque<SpareWork> offers;
  const auto offer = [&](Worker<Branching>& worker) {
    if (const auto depth = worker.depth_to_share()) {
      offers.emplace(std::ranges::upper_bound(offers, *depth, {}, &SpareWork::first), *depth,
                     &worker);
    }
  };
  std::ranges::for_each(workers, offer);
  for (Worker<Branching>& worker : workers) {
    if (!worker.is_idle() || offers.empty()) continue;
    const auto [depth, other] = offers.front();
    offers.pop_front();
    worker.take_from(*other, depth);
    offer(*other);
    offer(worker);
  }
}

template <class Branching>
class Search {
 public:
  /// The arguments must outlive it.
  Search(const typename Branching::Space& space, const SearchLimits& limits, Memo& memo,
         Incumbents& incumbents)
      : rule_(space), limits_(limits), memo_(memo), incumbents_(incumbents) {
    for (int i = 0; i < Branching::kWorkers; ++i) workers_.emplace_back(space, memo, incumbents);
    workers_.front().start(limit());
  }

  /// Offers the solutions that beat the incumbents. Returns false if it gave up. Throws Stopped and
  /// OverBudget. `earlier` is the work that went into the state that it has read.
  bool run(Context& context, Work earlier = {}) {
    const double deadline = context.work_seconds() + limits_.seconds;
    context.owe(earlier);
    for (;;) {
      if (rounds_ > 0) {
        if (context.work_seconds() > deadline || gap() <= limits_.low_limit) return false;
        share_out(workers_);
      }
      run_round(context);
      const bool is_done = std::ranges::all_of(workers_, &Worker<Branching>::is_idle);
      if (is_done || !(rule_.least_loss() < limit())) return true;
      context.spend({.parallel = kSecondsPerWork * work_});
    }
  }

  /// Its state at any poll, but for the memo and the incumbents.
  void write(Writer& writer) const {
    writer(rounds_, length_, work_);
    for (const Worker<Branching>& worker : workers_) worker.write(writer);
  }

  void read(Reader& reader) {
    reader(rounds_, length_, work_);
    for (Worker<Branching>& worker : workers_) worker.read(reader);
  }

 private:
  /// Turns start short, so that early finds spread. They grow to about a millisecond.
  static constexpr std::uint64_t kLongestTurn = 1 << 19;
  /// After a round with less work, waking threads would take longer than the next.
  static constexpr double kWorkForThreads = 5e4;
  static constexpr double kSecondsPerWork = 2.2e-9;
  static constexpr double kSecondsPerVisit = 4e-8;
  static constexpr double kSecondsPerRound = 3e-5;

  [[nodiscard]] double gap() const {
    const std::optional<Sum> cutoff = incumbents_.cutoff();
    return cutoff ? rule_.limit_for(*cutoff) : kInfinity;
  }
  [[nodiscard]] double limit() const { return std::min(limits_.ceiling, gap()); }

  void run_round(Context& context) {
    const int threads = work_ < kWorkForThreads ? 1 : context.threads();
    if (std::ranges::any_of(workers_, &Worker<Branching>::borrows)) {
      parallel_for(workers_.size(), threads, [&](std::uint64_t i) { workers_[i].settle_in(); });
    }
    parallel_for(workers_.size(), threads,
                 [&, loss = limit()](std::uint64_t i) { workers_[i].run(length_, loss); });

    work_ = 0;
    double visits = 0;
    for (Worker<Branching>& worker : workers_) {
      Turn turn = worker.end_turn();
      for (Solution& solution : turn.found) incumbents_.offer(std::move(solution));
      for (const auto& [left, prefix] : turn.visits) memo_.note(left, prefix);
      work_ += static_cast<double>(turn.work);
      visits += static_cast<double>(turn.visits.size());
    }
    context.owe({kSecondsPerRound + kSecondsPerVisit * visits});
    length_ = std::min(kLongestTurn, length_ + length_ / 4);
    ++rounds_;
  }

  const Branching rule_;
  SearchLimits limits_;
  Memo& memo_;
  Incumbents& incumbents_;
  std::deque<Worker<Branching>> workers_;
  std::uint64_t rounds_ = 0;
  /// Of the next turns, and what all workers did in the last.
  std::uint64_t length_ = Branching::kFirstTurn;
  double work_ = 0;
};

}  // namespace coalix::detail
