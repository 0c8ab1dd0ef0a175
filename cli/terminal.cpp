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

#include "model/text.hpp"

namespace coalix::cli {
namespace {

// NOLINTNEXTLINE(*-non-const-global-variables): a signal handler can reach nothing else
std::atomic<int> signal_seen = 0;

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void tell(std::string_view label, std::string_view text) {
  std::cerr << label << ": " << detail::printable(text) << '\n';
}

std::string format_duration(double seconds) {
  if (seconds < 0.001) return "under 0.001 s";
  if (seconds < 1) return fmt::format("{:.3f} s", seconds);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  const double minutes = std::floor(seconds / 60);
  if (minutes < 60) return fmt::format("{} min {} s", minutes, std::floor(seconds - 60 * minutes));
  return fmt::format("{} h {} min", std::floor(minutes / 60), std::fmod(minutes, 60));
}

ProgressLine::ProgressLine(bool quiet) : enabled_(!quiet && isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::cerr << "\r\033[K";
}

std::function<bool(const Progress&)> ProgressLine::callback() {
  return [this](const Progress& progress) {
    show(progress);
    return !interrupted();
  };
}

void ProgressLine::show(const Progress& progress) {
  constexpr double kSecondsBeforeShowing = 0.25;
  constexpr int kWidth = 30;
  if (!enabled_ || progress.seconds < kSecondsBeforeShowing) return;
  shown_ = true;
  std::cerr << fmt::format(
      "\r[{:{}}] {}% {}\033[K", std::string(std::lround(kWidth * progress.fraction), '='), kWidth,
      std::floor(100 * progress.fraction),
      progress.seconds_left ? format_duration(*progress.seconds_left) + " left" : "");
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) {
    static_cast<void>(std::signal(signal, [](int seen) { signal_seen = seen; }));
  }
}

bool interrupted() { return signal_seen != 0; }

void raise_interrupt() {
  static_cast<void>(std::signal(signal_seen, SIG_DFL));
  static_cast<void>(std::raise(signal_seen));
}

}  // namespace coalix::cli
