// What `solve` and `auction` share: one clock for reading and solving, and the ways in which they
// end.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <new>
#include <string>

#include "commands.hpp"
#include "dp/backend.hpp"
#include "terminal.hpp"

namespace coalix::cli {

/// Fills in an Outcome or an AuctionOutcome.
template <class Outcome>
class Attempt {
 public:
  Attempt(Outcome& outcome, bool quiet) : outcome_(outcome), quiet_(quiet) {}

  /// For readers. It throws Stopped after Ctrl-C or the time limit.
  [[nodiscard]] std::function<void()> poll() const {
    return [this] {
      if (interrupted()) throw detail::Stopped(Status::interrupted);
      if (watch_.seconds() > outcome_.options.time_limit) throw detail::Stopped(Status::time_limit);
    };
  }

  /// Ends the reading, and calls solver(options) with the time that is left and a progress bar.
  template <class Solver>
  void solve(Solver solver) {
    outcome_.read_seconds = watch_.seconds();
    ProgressLine line(quiet_);
    auto watched = outcome_.options;
    watched.time_limit = std::max(0.0, watched.time_limit - outcome_.read_seconds);
    watched.progress = line.callback();
    outcome_.result = solver(watched);
  }

  /// Calls `work`, which reads `origin` and solves it. Prints the outcome, and returns the exit
  /// code.
  int run(const std::string& origin, bool json, const std::function<void()>& work) {
    auto& result = outcome_.result;
    const auto end_reading = [&](Status status, std::string_view why) {
      result.status = status;
      result.message = fmt::format("{}: {}", origin, why);
      outcome_.read_seconds = watch_.seconds();
    };
    try {
      work();
    } catch (const detail::Stopped& stop) {
      end_reading(stop.status, "stopped while reading");
    } catch (const detail::OutOfMemory& shortage) {
      end_reading(Status::memory_limit, shortage.what());
    } catch (const std::bad_alloc&) {
      end_reading(Status::memory_limit, "memory ran out while reading; an .npy file takes none");
    }
    print(json ? as_json(outcome_) : as_text(outcome_));
    if (!result.message.empty()) tell(to_string(result.status), result.message);
    return exit_code(result.status);
  }

 private:
  Outcome& outcome_;
  bool quiet_;
  detail::Stopwatch watch_;
};

}  // namespace coalix::cli
