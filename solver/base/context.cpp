#include "base/context.hpp"

#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <cmath>
#include <coalix/error.hpp>
#include <ranges>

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

void Context::skip(double steps) {
  done_ += steps;
  skipped_ += steps;
}

void Context::start_over() {
  planned_ = done_ = skipped_ = 0;
  if (part_from_ == 0) started_ = seconds();
}

void Context::begin_part(double from, double to) {
  part_from_ = from;
  part_to_ = to;
  start_over();
}

void Context::finish() const {
  if (!report_ || stop_) return;
  Progress last = progress(seconds(), false);
  last.fraction = 1;
  last.seconds_left = 0;
  report_(last);
}

// A Watch may stop at a gap of its own.
void Context::poll_gap() try {
  if (gap_ == 0) return;
  update_standing();
  if (standing_.stops_at(gap_)) throw Stopped(Status::gap_limit);
} catch (const Stopped&) {
  if (!std::exchange(has_reached_gap_, true)) checkpoint.save_before_all_leave(ranks());
  throw;
}

void Context::conclude(double optimum) {
  standing_ = Standing::proved(Sum(sign_ * optimum));
  gap_ = 0;
  is_concluded_ = true;
}

void Context::update_standing() {
  if (is_concluded_) return;
  Standing seen;
  for (const auto& view : views_ | std::views::reverse) seen = view(seen);
  standing_ = standing_.best_with(seen);
}

void Context::spend(const Work& work) {
  owe(work);
  if (is_over_budget()) throw OverBudget();
  advance_blindly();
}

void Context::check(bool foreseen) {
  constexpr double kPatience = 0.5;
  constexpr double kReportInterval = 0.05;
  poll_gap();
  const double now = seconds();
  if (!stop_) memory_.look();
  if (!stop_ && report_ && now >= next_report_) {
    next_report_ = now + kReportInterval;
    update_standing();
    try {
      if (!report_(progress(now, foreseen))) stop_ = Stop{Status::interrupted, now};
    } catch (...) {
      checkpoint.close();
      throw;
    }
  }
  if (!stop_ && now >= time_limit_) stop_ = Stop{Status::time_limit, time_limit_};
  if (stop_ && now >= stop_->due + (patient_ ? kPatience : 0)) halt(stop_->status);
  if (stop_) return;
  checkpoint.save_if_due();
  if (sideline_) sideline_();
}

void Context::halt(Status status) {
  checkpoint.close();
  is_halted_ = true;
  throw Stopped(status);
}

// Short work is left alone.
Sideline::Sideline(Context& context, double share, std::function<void()> job)
    : context_(context), due_(context.seconds() + 1) {
  if (!context.ranks().leads()) return;
  context.sideline_ = [this, share, job = std::move(job)] {
    const double start = context_.seconds();
    if (start < due_) return;
    due_ = kInfinity;
    Ranks* const all = std::exchange(context_.ranks_, &Ranks::alone());
    const boost::scope::scope_exit rejoin([&] { context_.ranks_ = all; });
    job();
    due_ = start + (context_.seconds() - start) / share;
  };
}

Progress Context::progress(double now, bool foreseen) const {
  const double of_part = planned_ > 0 ? std::min(done_ / planned_, 1.0) : 0;
  const auto as_given = [this](Sum sum) {
    return std::isfinite(sum.rounded()) ? sign_ * sum.rounded() + 0.0 : NAN;
  };
  Progress progress{.fraction = part_from_ + of_part * (part_to_ - part_from_),
                    .seconds = now,
                    .value = as_given(standing_.value),
                    .bound = as_given(standing_.bound)};
  const double skipped = planned_ > 0 ? skipped_ / planned_ * (part_to_ - part_from_) : 0;
  if (foreseen && progress.fraction > skipped) {
    progress.seconds_left =
        (now - started_) * (1 - progress.fraction) / (progress.fraction - skipped);
  }
  return progress;
}

}  // namespace coalix::detail
