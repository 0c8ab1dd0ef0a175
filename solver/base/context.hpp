// What every part of one call shares: its deadline, progress, threads, ranks, budgets and
// checkpoint.
#pragma once

#include <coalix/solve.hpp>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "base/checkpoint.hpp"
#include "base/errors.hpp"
#include "base/memory.hpp"
#include "base/numbers.hpp"
#include "base/standing.hpp"
#include "base/stopwatch.hpp"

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

/// Made by a public call, and passed down to every loop that can take long. Only the thread that
/// made it may use it.
///
/// The clock only stops a run, saves it, or times a Sideline. Choices go by work, which is counted,
/// so that a run repeats.
class Context {
 public:
  Context() = default;

  /// From the options of any call. Throws InputError for a time limit or threads out of range.
  template <class AnyOptions>
  explicit Context(const AnyOptions& options, Ranks& ranks = Ranks::alone())
      : Context(options.time_limit, options.progress, options.threads) {
    ranks_ = &ranks;
    if constexpr (requires { options.gap; }) gap_ = options.gap;
    if constexpr (requires { options.minimize; }) sign_ = options.minimize ? -1 : 1;
    if constexpr (requires { options.procure; }) sign_ = options.procure ? -1 : 1;
  }

  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] int threads() const { return threads_; }

  /// This process is alone once it has stopped, and within a Sideline.
  [[nodiscard]] Ranks& ranks() const { return is_halted_ ? Ranks::alone() : *ranks_; }

  [[nodiscard]] double seconds() const { return watch_.seconds(); }
  [[nodiscard]] double seconds_to_limit() const { return time_limit_ - seconds(); }

  /// The relative gap that the solve may leave.
  [[nodiscard]] double gap() const { return gap_; }

  /// Throws Stopped if a stop is due, and std::bad_alloc if memory is running out. Every method
  /// that records progress or work does this too.
  void poll() { advance(0); }

  /// Has the next poll throw Stopped, for a stop that came by another way.
  void stop(Status status) { stop_ = stop_.value_or(Stop{status, seconds()}); }

  /// The part of a poll that does not go by the clock: throws Stopped if the gap is reached.
  void poll_gap();

  /// Progress shows this optimum, in the user's terms, from now on. Whatever else is solved, such
  /// as for payments, is solved with no gap.
  void conclude(double optimum);

  /// While this is on, a stop waits up to half a second. It is for the pass that yields the first
  /// bound.
  void be_patient(bool patient) { patient_ = patient; }

  /// Progress is in steps of any size, such as the DP's add and max. This expects so many more.
  void plan(double steps) { planned_ += steps; }

  void advance(double steps);

  /// For planned steps that an earlier call has taken.
  void skip(double steps);

  /// For work that was not planned, so that the time left is unknown.
  void advance_blindly() { check(false); }

  /// Forgets the steps so far, when another method takes over.
  void start_over();

  /// The steps that follow make up the progress from one fraction of the whole to another.
  void begin_part(double from, double to);

  /// Reports that no work is left.
  void finish() const;

  /// Counts work against the Budget. Throws OverBudget.
  void spend(const Work& work);

  /// Leaves the decision to the next call, so that what the work brought can be used first.
  void owe(const Work& work) { account_.spent = account_.spent + work; }

  [[nodiscard]] bool is_over_budget() const {
    return account_.affordable && !account_.affordable(account_.spent);
  }

  [[nodiscard]] Work spent() const { return account_.spent; }
  [[nodiscard]] double work_seconds() const { return account_.spent.seconds(kPruningCores); }

  /// The time that the DP's first round spent on splittings, which is what layouts compete on.
  std::optional<double> splitting_seconds;

  /// Polls save it when that is due, and before they stop the work.
  Checkpoint checkpoint;

 private:
  friend class Budget;
  friend class Sideline;
  friend class Watch;

  struct Stop {
    Status status;
    double due;
  };

  struct WorkAccount {
    std::function<bool(const Work&)> affordable;
    Work spent;
  };

  Context(double time_limit, std::function<bool(const Progress&)> progress, int threads);

  void check(bool foreseen);
  [[noreturn]] void halt(Status status);
  void update_standing();
  [[nodiscard]] Progress progress(double now, bool foreseen) const;

  double time_limit_ = kInfinity;
  std::function<bool(const Progress&)> report_;
  int threads_ = 1;
  Ranks* ranks_ = &Ranks::alone();
  Stopwatch watch_;
  MemoryWatch memory_;
  std::optional<Stop> stop_;
  bool is_halted_ = false;
  bool patient_ = false;
  double next_report_ = 0;
  double started_ = 0;
  double part_from_ = 0;
  double part_to_ = 1;
  double planned_ = 0;
  double done_ = 0;
  double skipped_ = 0;
  WorkAccount account_;
  std::function<void()> sideline_;
  double gap_ = 0;
  bool has_reached_gap_ = false;
  double sign_ = 1;
  /// One for each Watch, the outermost first.
  std::vector<std::function<Standing(const Standing&)>> views_;
  /// Of the whole problem.
  Standing standing_;
  bool is_concluded_ = false;
};

/// While it lives, work is counted from 0, and `affordable` says whether so much may be spent.
class Budget {
 public:
  Budget(Context& context, std::function<bool(const Work&)> affordable)
      : context_(context), outer_(std::exchange(context.account_, {std::move(affordable), {}})) {}
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget() { context_.account_ = std::move(outer_); }

  [[nodiscard]] Work spent() const { return context_.spent(); }

 private:
  Context& context_;
  Context::WorkAccount outer_;
};

/// While it lives, the leader's polls call `job` for this share of the time. The job may poll too.
class Sideline {
 public:
  Sideline(Context& context, double share, std::function<void()> job);
  Sideline(const Sideline&) = delete;
  Sideline& operator=(const Sideline&) = delete;
  ~Sideline() { context_.sideline_ = nullptr; }

 private:
  Context& context_;
  double due_;
};

/// How a context learns where the whole problem stands, for progress and for the gap.
///
/// Watches nest as problems do. A poll hands the standing outwards: each `view` gets what the
/// watches within it know, and returns that in the terms of the one around it. So a method needs
/// none. Whoever makes Incumbents watches them, and whoever splits a problem adds the other parts.
class Watch {
 public:
  Watch(Context& context, std::function<Standing(const Standing&)> view) : context_(context) {
    context.views_.push_back(std::move(view));
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { context_.views_.pop_back(); }

 private:
  Context& context_;
};

}  // namespace coalix::detail
