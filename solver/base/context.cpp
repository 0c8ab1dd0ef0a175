#include "base/context.hpp"

#include <algorithm>
#include <coalix/error.hpp>

#include "base/threads.hpp"

namespace coalix::detail {

Context::Context(double time_limit, std::function<bool(const Progress&)> progress, int threads)
    : time_limit_(time_limit), report_(std::move(progress)), threads_(choose_threads(threads)) {
  if (!(time_limit >= 0)) throw InputError("the time limit must be 0 or more seconds");
}

void Context::advance(double steps) {
  done_ += steps;
  check(true);
}

void Context::start_over() {
  planned_ = done_ = 0;
  if (part_from_ == 0) started_ = seconds();
}

void Context::begin_part(double from, double to) {
  part_from_ = from;
  part_to_ = to;
  start_over();
}

void Context::finish() const {
  if (report_ && !stop_) report_({.fraction = 1, .seconds = seconds(), .seconds_left = 0});
}

void Context::spend(const Work& work) {
  owe(work);
  if (account_.affordable && !account_.affordable(account_.spent)) throw OverBudget();
  advance_blindly();
}

void Context::check(bool foreseen) {
  constexpr double kPatience = 0.5;
  constexpr double kReportInterval = 0.05;
  const double now = seconds();
  if (!stop_) memory_.look();
  if (!stop_ && report_ && now >= next_report_) {
    next_report_ = now + kReportInterval;
    if (!report_(progress(now, foreseen))) stop_ = Stop{Status::interrupted, now};
  }
  if (!stop_ && now >= time_limit_) stop_ = Stop{Status::time_limit, time_limit_};
  if (stop_ && now >= stop_->due + (patient_ ? kPatience : 0)) throw Stopped(stop_->status);
}

Progress Context::progress(double now, bool foreseen) const {
  const double of_part = planned_ > 0 ? std::min(done_ / planned_, 1.0) : 0;
  Progress progress{.fraction = part_from_ + of_part * (part_to_ - part_from_), .seconds = now};
  if (foreseen && progress.fraction > 0) {
    progress.seconds_left = (now - started_) * (1 / progress.fraction - 1);
  }
  return progress;
}

}  // namespace coalix::detail
