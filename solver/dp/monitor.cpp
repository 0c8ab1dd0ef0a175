#include "dp/monitor.hpp"

#include <algorithm>

#include "cpu/memory.hpp"

namespace coalix::detail {

void Monitor::advance(double steps) {
  done_ += steps;
  poll(true);
}

void Monitor::advance_blindly() { poll(false); }

void Monitor::poll(bool foreseen) {
  constexpr double kPatience = 0.5;
  constexpr double kReportInterval = 0.05;
  const double now = seconds();
  if (!stop_) memory_.look();
  if (!stop_ && options_.progress && now >= next_report_) {
    next_report_ = now + kReportInterval;
    if (!options_.progress(progress(now, foreseen))) stop_ = Stop{Status::interrupted, now};
  }
  if (!stop_ && now >= options_.time_limit) stop_ = Stop{Status::time_limit, options_.time_limit};
  if (stop_ && now >= stop_->due + (patient_ ? kPatience : 0)) throw Stopped(stop_->status);
}

void Monitor::finish() const {
  if (options_.progress && !stop_) {
    options_.progress({.fraction = 1, .seconds = seconds(), .seconds_left = 0});
  }
}

Progress Monitor::progress(double now, bool foreseen) const {
  Progress progress{.seconds = now};
  if (planned_ > 0 && done_ > 0) {
    progress.fraction = std::min(done_ / planned_, 1.0);
    if (foreseen) progress.seconds_left = (now - started_) * (1 / progress.fraction - 1);
  }
  return progress;
}

}  // namespace coalix::detail
