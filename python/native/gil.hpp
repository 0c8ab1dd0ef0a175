// Working without Python's global lock, and still hearing Ctrl-C.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <unistd.h>

#include <coalix/solve.hpp>
#include <functional>
#include <utility>

#include "base/context.hpp"

namespace coalix::python {

namespace nb = nanobind;

/// Once Python is exiting, it unwinds a daemon thread that asks for the GIL. That would abort the
/// process in a destructor or a parallel region, so the thread waits for the end instead.
template <class Take, class... Arguments>
auto take_gil(Take take, Arguments... arguments) try {
  return take(arguments...);
} catch (...) {
  for (;;) pause();
}

class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take_gil(PyEval_RestoreThread, state_); }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

class WithGil {
 public:
  WithGil() = default;
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = take_gil(PyGILState_Ensure);
};

/// Runs Python's signal handlers, and throws what they raise, such as KeyboardInterrupt.
inline void check_signals() {
  const WithGil held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// While it lives, Ctrl-C on this thread ends a solve as a stop, so that its result is not lost.
class KeptInterrupt {
 public:
  KeptInterrupt() = default;
  KeptInterrupt(const KeptInterrupt&) = delete;
  KeptInterrupt& operator=(const KeptInterrupt&) = delete;
  ~KeptInterrupt() { current() = outer_; }

  /// Runs work that calls Python, and turns its KeyboardInterrupt into Stopped if one is alive.
  static auto as_stop(auto work) try { return work(); } catch (const nb::python_error& error) {
    const WithGil held;
    if (current() == nullptr || !error.matches(PyExc_KeyboardInterrupt)) throw;
    current()->interrupt = nb::borrow(error.value());
    throw detail::Stopped(Status::interrupted);
  }

  nb::object interrupt = nb::none();

 private:
  static KeptInterrupt*& current() {
    thread_local KeptInterrupt* innermost = nullptr;  // NOLINT(*-non-const-global-variables)
    return innermost;
  }

  KeptInterrupt* outer_ = std::exchange(current(), this);
};

using Poll = std::function<void()>;

/// Calls work(poll) without the GIL. The poll checks for signals every so often.
template <class Work>
auto interruptibly(Work work) {
  constexpr double kInterval = 0.04;
  const Poll poll = [watch = detail::Stopwatch()]() mutable {
    if (watch.seconds() < kInterval) return;
    watch = {};
    check_signals();
  };
  const WithoutGil released;
  return work(poll);
}

/// Returns whether to go on.
inline bool tell_progress(nb::handle report, const Progress& now) {
  const WithGil held;
  return nb::cast<bool>(report(now.fraction, now.seconds, now.seconds_left, now.value, now.bound,
                               detail::relative_gap(now.value, now.bound)));
}

/// The same for a solve, with options of any kind that has `progress`. That goes to `report` too,
/// unless it is None.
template <class Solve, class Problem, class SolveOptions>
auto interruptibly(Solve solve, const Problem& problem, SolveOptions options,
                   nb::handle report = Py_None) {
  return interruptibly([&](const Poll& poll) {
    options.progress = [&](const Progress& now) {
      poll();
      return report.is_none() || tell_progress(report, now);
    };
    return solve(problem, options);
  });
}

}  // namespace coalix::python
