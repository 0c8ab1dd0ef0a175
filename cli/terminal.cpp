#include "terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cmath>
#include <coalix/error.hpp>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <system_error>
#include <tuple>
#include <utility>

#include "base/standing.hpp"
#include "base/text.hpp"

namespace coalix::cli {
namespace {

struct LastWords {
  std::string output;
  std::string error;
  int code = 0;
};

// NOLINTBEGIN(*-non-const-global-variables): a signal handler can reach nothing else
std::atomic<int> signal_seen = 0;
LastWords last_words;
std::atomic_flag is_exiting;
// NOLINTEND(*-non-const-global-variables)

/// The read cannot go on, and no exception can leave it. Many threads may meet the end at once.
void say_last_words(int /*signal*/) {
  while (is_exiting.test_and_set()) pause();
  std::ignore = write(STDOUT_FILENO, last_words.output.data(), last_words.output.size());
  std::ignore = write(STDERR_FILENO, last_words.error.data(), last_words.error.size());
  _exit(last_words.code);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

// In one piece, since Open MPI's launcher can send part of a line to the wrong stream.
void tell(std::string_view label, std::string_view text) {
  std::cerr << fmt::format("{}: {}\n", label, detail::printable(text));
}

void Notes::add(std::string note) {
  if (!quiet_) tell("note", note);
  all_.push_back(std::move(note));
}

void Notes::add(std::span<const std::string> notes) {
  for (const std::string& note : notes) add(note);
}

std::string format_duration(double seconds) {
  if (seconds < 0.001) return "under 0.001 s";
  if (seconds < 1) return fmt::format("{:.3f} s", seconds);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  const double minutes = std::floor(seconds / 60);
  if (minutes < 60) return fmt::format("{} min {} s", minutes, std::floor(seconds - 60 * minutes));
  return fmt::format("{} h {} min", std::floor(minutes / 60), std::fmod(minutes, 60));
}

std::string format_gap(double gap) {
  return gap < 1 ? fmt::format("{:.3g}%", 100 * gap) : fmt::format("{:.0f}%", 100 * gap);
}

bool has_no_end_in_sight(const Progress& progress) {
  constexpr double kPatience = 10;
  return progress.seconds > kPatience && progress.fraction == 0 && progress.value != progress.bound;
}

std::string describe_long_search(const Progress& progress) {
  const double gap = detail::relative_gap(progress.value, progress.bound);
  std::string state = std::isnan(progress.value)
                          ? "nothing that obeys the rules has been found"
                          : fmt::format("the best so far is {:.7g}", progress.value);
  if (std::isfinite(gap)) state += ", with a gap of " + format_gap(gap);
  return fmt::format(
      "no proof is in sight: {}. The search goes on until Ctrl-C, which gives the best by then; "
      "--time-limit or --gap would end it",
      state);
}

ProgressLine::ProgressLine(bool quiet) : enabled_(!quiet && isatty(STDERR_FILENO) != 0) {}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) std::cerr << "\r\033[K";
}

std::function<bool(const Progress&)> ProgressLine::callback() {
  return [this](const Progress& progress) {
    show(progress);
    return !interrupted();
  };
}

void ProgressLine::show(const Progress& progress) {
  constexpr double kSecondsBeforeShowing = 0.25;
  constexpr int kWidth = 20;
  if (!enabled_ || progress.seconds < kSecondsBeforeShowing) return;
  shown_ = true;
  std::string line =
      fmt::format("[{:{}}] {}%", std::string(std::lround(kWidth * progress.fraction), '='), kWidth,
                  std::floor(100 * progress.fraction));
  if (!std::isnan(progress.value)) line += fmt::format(", best {:.7g}", progress.value);
  if (!std::isnan(progress.bound)) line += fmt::format(", bound {:.7g}", progress.bound);
  const double gap = detail::relative_gap(progress.value, progress.bound);
  if (std::isfinite(gap)) line += ", gap " + format_gap(gap);
  if (progress.seconds_left) line += ", " + format_duration(*progress.seconds_left) + " left";
  // Wrapping is off meanwhile, since a line that wraps could not be written over.
  std::cerr << "\r\033[?7l" + line + "\033[K\033[?7h";
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int seen) { signal_seen = seen; });
    if (signal == SIGHUP && before == SIG_IGN) {
      static_cast<void>(std::signal(signal, before));  // nohup
    }
  }
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

bool interrupted() { return signal_seen != 0; }

void exit_if_a_file_shrinks(std::string output, std::string error, int code) {
  last_words = {std::move(output), std::move(error), code};
  struct sigaction action{};
  action.sa_handler = say_last_words;
  sigaction(SIGBUS, &action, nullptr);
}

void raise_interrupt() {
  static_cast<void>(std::signal(signal_seen, SIG_DFL));
  static_cast<void>(std::raise(signal_seen));
}

}  // namespace coalix::cli
