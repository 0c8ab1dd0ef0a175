#pragma once

#include <chrono>
#include <coalix/solve.hpp>
#include <exception>
#include <optional>

#include "cpu/memory.hpp"

namespace coalix::detail {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Unwinds work that the time limit or the user has stopped.
struct Stopped : std::exception {
  explicit Stopped(Status why) : status(why) {}
  Status status;
};

/// Keeps one solve's clock and progress, and stops it. Work is counted in add+max steps.
/// Only the thread that called `solve` uses it.
class Monitor {
 public:
  explicit Monitor(const Options& options) : options_(options) {}

  /// Adds to the work that is expected.
  void plan(double steps) { planned_ += steps; }

  /// Forgets the work so far, when another method takes over.
  void start_over() {
    planned_ = done_ = 0;
    started_ = seconds();
  }

  /// Records work done. Throws Stopped if a stop is due, and std::bad_alloc if memory is running
  /// out.
  void advance(double steps);

  /// The same for work that was not planned, so that the time left is unknown.
  void advance_blindly();

  /// While this is on, a stop waits up to half a second. It is for the pass that yields the first
  /// bound.
  void be_patient(bool patient) { patient_ = patient; }

  /// Reports that no work is left.
  void finish() const;

  [[nodiscard]] double seconds() const { return watch_.seconds(); }

  [[nodiscard]] double seconds_to_limit() const { return options_.time_limit - seconds(); }

  /// The time that the DP's first round spent on splittings, which is what layouts compete on.
  [[nodiscard]] std::optional<double> splitting_seconds() const { return splitting_seconds_; }

  void record_round(double seconds) { splitting_seconds_ = splitting_seconds_.value_or(seconds); }

 private:
  struct Stop {
    Status status;
    double due;
  };

  void poll(bool foreseen);
  [[nodiscard]] Progress progress(double now, bool foreseen) const;

  const Options& options_;
  Stopwatch watch_;
  MemoryWatch memory_;
  bool patient_ = false;
  double started_ = 0;
  double planned_ = 0;
  double done_ = 0;
  double next_report_ = 0;
  std::optional<Stop> stop_;
  std::optional<double> splitting_seconds_;
};

}  // namespace coalix::detail
