// What the commands that solve share: one clock for reading and solving, and the ways to end.
#pragma once

#include <algorithm>
#include <functional>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "commands.hpp"
#include "device/backend.hpp"
#include "io/start.hpp"
#include "output.hpp"
#include "terminal.hpp"

namespace coalix::cli {

/// For readers. It throws Stopped after Ctrl-C or the time limit, and std::bad_alloc.
inline std::function<void()> reading_poll(const detail::Stopwatch& watch, double time_limit,
                                          const std::function<bool()>& is_stopped = interrupted) {
  return [watch, time_limit, is_stopped, memory = detail::MemoryWatch()]() mutable {
    if (is_stopped()) throw detail::Stopped(Status::interrupted);
    if (watch.seconds() > time_limit) throw detail::Stopped(Status::time_limit);
    memory.look();
  };
}

struct Limit {
  Status status;
  std::string message;
};

/// Calls `work`, and returns the limit that ended its reading of `origin`, if one did.
inline std::optional<Limit> limit_in_reading(const std::string& origin,
                                             const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const detail::Stopped& stop) {
    return Limit{stop.status, origin + ": stopped while reading"};
  } catch (const detail::OutOfMemory& shortage) {
    return Limit{Status::memory_limit, origin + ": " + shortage.what()};
  } catch (const std::bad_alloc&) {
    return Limit{Status::memory_limit,
                 origin + ": memory ran out while reading; an .npy file takes none"};
  }
}

/// Fills in an Outcome, an AuctionOutcome or a SellOutcome.
template <class Outcome>
class Attempt {
 public:
  template <class AnyCommand>
  Attempt(Outcome& outcome, const AnyCommand& command, Notes& notes, Job& job)
      : outcome_(outcome), quiet_(command.quiet || !job.leads()), notes_(notes), job_(job) {
    auto& options = outcome_.options;
    if constexpr (kSearches) {
      start_ = command.start;
      checkpoint_ = options.checkpoint;
    }
    if (options.threads == 0) options.threads = job.threads();
    // Only the leader heeds the clock, but plans go by whether there is a limit.
    if (!job.leads() && std::isfinite(options.time_limit)) options.time_limit = kNeverReached;
  }

  /// Throws InputError unless every rank can read the inputs, and the leader can write the output.
  void use_files(const std::optional<std::string>& output,
                 std::vector<std::optional<std::string>> inputs) {
    inputs.push_back(start_);
    if (job_.size() > 1 && std::ranges::count(inputs, "-") > 0) {
      throw InputError("standard input reaches only one rank; save it to a file that all can read");
    }
    if (output && job_.leads()) destination_.emplace(*output, inputs, checkpoint_);
  }

  /// For reading. That is finished in spite of the time limit if there is a start to give back.
  [[nodiscard]] std::function<void()> poll() const {
    return reading_poll(watch_, start_ ? detail::kInfinity : outcome_.options.time_limit,
                        [this] { return job_.is_stopped(interrupted()); });
  }

  /// Puts the start, if there is one, into the options for this game or auction.
  template <class Problem>
  void read_start(const Problem& problem) {
    if (!start_) return;
    const std::string& path = *start_;
    outcome_.options.start = detail::blaming(
        detail::file_label(path), [&] { return detail::read_start(path, problem, poll()); });
  }

  /// Ends the reading, and calls solver(options) with the time that is left and a progress bar.
  template <class Solver>
  void solve(Solver solver) {
    outcome_.read_seconds = watch_.seconds();
    ProgressLine line(quiet_);
    auto watched = outcome_.options;
    watched.time_limit = std::max(0.0, watched.time_limit - outcome_.read_seconds);
    bool may_warn = kSearches && std::isinf(watched.time_limit);
    watched.progress = [&, show = line.callback()](const Progress& progress) {
      if (may_warn && has_no_end_in_sight(progress)) {
        may_warn = false;
        line.clear();
        notes_.add(describe_long_search(progress));
      }
      return !job_.is_stopped(!show(progress));
    };
    std::error_code ignored;
    const bool resumes = checkpoint_ && exists(*checkpoint_, ignored);
    outcome_.result = solver(watched);
    if (resumes) notes_.add("went on from the checkpoint " + checkpoint_->string());
  }

  /// Calls `work`, which reads `origin` and solves it. Writes and prints the outcome, and returns
  /// the exit code.
  int run(const std::string& origin, bool json, const std::function<void()>& work) {
    read_and_solve(origin, work);
    const auto& result = outcome_.result;
    if (!job_.leads()) {
      job_.fail(to_string(result.status), result.message, exit_code(result.status));
      return exit_code(result.status);
    }
    outcome_.notes = notes_.all();
    // The file comes first, since a closed pipe on standard output ends the process.
    const std::optional<std::string> saved = file_contents();
    const auto failure = destination_ && saved ? destination_->write(*saved) : std::nullopt;
    const std::string text =
        json && saved && destination_ && destination_->is_json() ? *saved : render(json);
    if (!job_.is_launched()) print(text);
    // Beside an answer, a message is about a file that was asked for.
    const bool lacks_file = result.status == Status::optimal && !result.message.empty();
    if (!result.message.empty()) {
      tell(lacks_file ? "error" : to_string(result.status), result.message);
    }
    if (failure) tell("error", *failure + "; the result is on standard output");
    if (job_.is_launched()) print(text);
    if (!failure) return lacks_file ? kExitOurFault : exit_code(result.status);
    return result.status == Status::interrupted ? kExitInterrupted : kExitOurFault;
  }

 private:
  static constexpr double kNeverReached = 1e15;
  static constexpr bool kSearches = requires(Outcome outcome) { outcome.result.alternatives; };

  void read_and_solve(const std::string& origin, const std::function<void()>& work) try {
    if (const std::optional<Limit> limit = limit_in_reading(origin, work)) {
      outcome_.result.status = limit->status;
      outcome_.result.message = limit->message;
      outcome_.read_seconds = watch_.seconds();
    }
  } catch (...) {
    if (destination_) notes_.add(destination_->unwritten_note());
    throw;
  }

  /// What -o is to write, if anything.
  std::optional<std::string> file_contents() {
    if (!destination_) return std::nullopt;
    if (destination_->is_json()) return render(true);
    std::optional<std::string> table = as_csv(outcome_);
    if (!table) {
      notes_.add(destination_->unwritten_note());
      outcome_.notes = notes_.all();
    }
    return table;
  }

  std::string render(bool json)
    requires(!kSearches)
  {
    return json ? as_json(outcome_) : as_text(outcome_);
  }

  /// Thousands of large alternatives take seconds to write out, so limits hold for that too.
  std::string render(bool json)
    requires kSearches
  {
    constexpr double kPatience = 0.2;
    const auto render_with = [&](const std::function<void()>& poll) {
      return json ? as_json(outcome_, poll) : as_text(outcome_, poll);
    };
    auto& result = outcome_.result;
    std::optional<std::string> text;
    detail::within_limits(result, "runners-up were listed", {}, [&] {
      text = render_with(
          [start = detail::Stopwatch(), poll = reading_poll(watch_, outcome_.options.time_limit)] {
            if (start.seconds() > kPatience) poll();
          });
    });
    if (text) return *std::move(text);
    if (result.alternatives.size() > 1) result.alternatives.resize(1);
    return render_with([] {});
  }

  Outcome& outcome_;
  bool quiet_;
  std::optional<std::string> start_;
  std::optional<std::filesystem::path> checkpoint_;
  Notes& notes_;
  Job& job_;
  std::optional<Destination> destination_;
  detail::Stopwatch watch_;
};

}  // namespace coalix::cli
