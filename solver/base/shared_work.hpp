// Ways for the threads of all ranks to share a step.
#pragma once

#include <algorithm>
#include <span>

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace coalix::detail {

/// Calls fill(i) for each item on some thread of rank i mod size, and then all ranks have all
/// items.
template <class T, class Fill>
void deal_out(std::span<T> items, Context& context, int threads, Fill fill) {
  Ranks& ranks = context.ranks();
  const std::size_t own = (items.size() + ranks.size() - 1 - ranks.rank()) / ranks.size();
  context.poll_gap();  // or only the ranks that poll within would stop
  parallel_for(own, threads, [&](std::size_t k) { fill(ranks.rank() + k * ranks.size()); });
  ranks.share_dealt(items);
}

/// Cuts a long step into rounds, at whose ends it can be saved, and a rank's failure comes to
/// light. They go by the clock, so the step's outcome must not depend on them.
class Pace {
 public:
  /// The first round has so much work, in any unit.
  Pace(Context& context, double first) : context_(context), first_(first) {}

  /// The work of the next round, which is the same on all ranks.
  double begin_round(double least_seconds = 0) {
    if (context_.ranks().size() == 1 && !context_.checkpoint.is_on()) return kInfinity;
    const double work =
        context_.ranks().least(rate_ > 0 ? rate_ * std::max(least_seconds, seconds()) : first_);
    watch_ = {};
    return work;
  }

  /// Once this rank has done its part of so much.
  void end_round(double work) { rate_ = work / std::max(watch_.seconds(), 1e-6); }

 private:
  /// A stop loses the round that it falls in, so those of a young run are short.
  [[nodiscard]] double seconds() const {
    constexpr double kLongest = 5;
    constexpr double kShortest = 0.005;
    if (!context_.checkpoint.is_on()) return kLongest;
    const double wanted =
        std::min(0.05 + context_.seconds() / 8, context_.checkpoint.interval() / 2);
    return std::clamp(wanted, kShortest, kLongest);
  }

  Context& context_;
  double first_;
  double rate_ = 0;
  Stopwatch watch_;
};

}  // namespace coalix::detail
