#pragma once

#include <exception>
#include <functional>
#include <utility>

#include "dp/monitor.hpp"

namespace coalix::detail {

/// An amount of work, in the seconds that it takes on model hardware.
struct Work {
  double serial = 0;
  /// On one core, for what many can share.
  double parallel = 0;

  [[nodiscard]] double seconds(double cores) const { return serial + parallel / cores; }
  Work operator+(const Work& other) const {
    return {serial + other.serial, parallel + other.parallel};
  }
  Work operator*(double times) const { return {serial * times, parallel * times}; }
};

/// Pruning gains little from more cores than this, and plans its own steps as if it had so many.
constexpr double kPruningCores = 8;

/// Unwinds pruning that has stopped being the faster way.
struct OverBudget : std::exception {};

/// The account of pruning's work. It is counted and never timed, so that a run repeats.
class Effort {
 public:
  /// `affordable` says whether so much in all is still worth spending.
  Effort(Monitor& monitor, std::function<bool(const Work&)> affordable)
      : monitor_(monitor), affordable_(std::move(affordable)) {}

  [[nodiscard]] Monitor& monitor() const { return monitor_; }
  [[nodiscard]] double seconds() const { return spent_.seconds(kPruningCores); }

  /// Throws OverBudget and Stopped.
  void spend(const Work& work) {
    owe(work);
    if (!affordable_(spent_)) throw OverBudget();
    monitor_.advance_blindly();
  }

  /// Leaves the decision to the next call, so that what the work brought can be used first.
  void owe(const Work& work) { spent_ = spent_ + work; }

 private:
  Monitor& monitor_;
  std::function<bool(const Work&)> affordable_;
  Work spent_;
};

}  // namespace coalix::detail
