#pragma once

#include <exception>
#include <functional>
#include <utility>

#include "dp/monitor.hpp"

namespace coalix::detail {

/// Unwinds pruning that has stopped being the faster way.
struct OverBudget : std::exception {};

/// The account of pruning's work. It is kept in the seconds that the work takes on a model
/// machine, and is counted and never timed, so that a run repeats.
class Effort {
 public:
  /// `affordable` says whether so many seconds in all are still worth spending. On the model
  /// machine, `cores` share whatever runs in parallel.
  Effort(Monitor& monitor, double cores, std::function<bool(double)> affordable)
      : monitor_(monitor), cores_(cores), affordable_(std::move(affordable)) {}

  [[nodiscard]] Monitor& monitor() const { return monitor_; }
  [[nodiscard]] double seconds() const { return seconds_; }

  /// These throw OverBudget and Stopped.
  void spend(double seconds) {
    seconds_ += seconds;
    if (!affordable_(seconds_)) throw OverBudget();
    monitor_.advance(0);
  }

  /// Leaves the decision to the next call, so that what the work brought can be used first.
  void owe(double seconds) { seconds_ += seconds; }

  void spend_in_parallel(double core_seconds) { spend(core_seconds / cores_); }

 private:
  Monitor& monitor_;
  double cores_;
  std::function<bool(double)> affordable_;
  double seconds_ = 0;
};

}  // namespace coalix::detail
