// How every user of HiGHS sets it up, runs it and stops it.
#pragma once

#include <Highs.h>

#include <functional>
#include <memory>
#include <vector>

namespace coalix::detail {

/// HiGHS on one thread, with no output, and with no presolve unless it is turned on.
class QuietHighs {
 public:
  QuietHighs();

  Highs* operator->() const;

  /// Calls `poll` on this thread now and then. If that throws, so does this, and then only `so_far`
  /// may be used. Throws std::bad_alloc if HiGHS runs out of memory.
  HighsModelStatus run(const std::function<void()>& poll = [] {});

  /// A MIP's incumbent, if it has one, and its dual bound.
  struct News {
    std::vector<double> incumbent;
    double bound = -kHighsInf;
  };

  [[nodiscard]] News so_far() const;

 private:
  struct Shared;

  void run_here(const std::function<void()>& poll);

  /// HiGHS's thread keeps it alive if it is left behind.
  std::shared_ptr<Shared> shared_;
};

}  // namespace coalix::detail
