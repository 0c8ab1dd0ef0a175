// How every user of HiGHS sets it up, runs it and stops it.
#pragma once

#include <Highs.h>

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "base/context.hpp"
#include "lp/program.hpp"

namespace coalix::detail {

/// HiGHS on one thread, with no output, and with no presolve unless it is turned on.
class QuietHighs {
 public:
  /// A constraint that 0 meets is loaded only with its first variable. They must outlive it.
  explicit QuietHighs(std::span<const Interval> constraints);
  QuietHighs(const QuietHighs&) = delete;
  QuietHighs& operator=(const QuietHighs&) = delete;
  ~QuietHighs();

  void add(const LinearProgram& batch);

  /// From a number for each constraint that is loaded, one for every constraint. The rest get 0.
  [[nodiscard]] std::vector<double> by_constraint(std::span<const double> loaded) const;

  Highs* operator->() const;

  /// `listener` hears a MIP's news on this thread, in order, and the gap is polled after each. So a
  /// stop by the gap comes at the same news, however far HiGHS has run ahead. Throws Stopped, and
  /// then nothing more may be asked of it. Throws std::bad_alloc too.
  LpStatus run(Context& context, const MipListener& listener = {});

 private:
  struct Instance;

  void load(std::span<const int> constraints);
  void run_aside(const std::function<void()>& poll);
  void run_here(const std::function<void()>& poll);

  /// HiGHS's thread keeps it alive if it is left behind.
  std::shared_ptr<Instance> shared_;
  std::span<const Interval> constraints_;
  /// Of each constraint in HiGHS, or −1.
  std::vector<HighsInt> places_;
  std::thread thread_;
};

}  // namespace coalix::detail
