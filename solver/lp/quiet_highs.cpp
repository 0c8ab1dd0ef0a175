#include "lp/quiet_highs.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <mutex>
#include <new>
#include <string>
#include <system_error>
#include <thread>

#include "base/memory.hpp"

namespace coalix::detail {

struct QuietHighs::Shared {
  void hear(int event, const HighsCallbackOutput& heard, HighsCallbackInput& answer) {
    if (event == kCallbackMipImprovingSolution) {
      const std::scoped_lock lock(mutex);
      news.incumbent = heard.mip_solution;
      return;
    }
    if (on_interrupt) on_interrupt();
    answer.user_interrupt = stop;
    if (event != kCallbackMipInterrupt) return;
    const std::scoped_lock lock(mutex);
    news.bound = heard.mip_dual_bound;
  }

  Highs highs;
  std::function<void()> on_interrupt;
  std::atomic<bool> stop = false;
  std::mutex mutex;
  News news;
};

QuietHighs::QuietHighs() : shared_(std::make_shared<Shared>()) {
  Highs& highs = shared_->highs;
  highs.setOptionValue("output_flag", false);
  highs.setOptionValue("threads", 1);
  highs.setOptionValue("presolve", "off");
  // In HiGHS 1.15 this rule cuts off feasible solutions (ERGO-Code/HiGHS#3216). Its heuristics
  // presolve their own MIPs whatever the option above says.
  highs.setOptionValue("presolve_rule_off", 1 << kPresolveRuleEnumeration);
  highs.setCallback([shared = shared_.get()](int event, const std::string&, const auto* heard,
                                             auto* answer,
                                             void*) { shared->hear(event, *heard, *answer); });
  for (const HighsCallbackType event :
       {kCallbackSimplexInterrupt, kCallbackMipInterrupt, kCallbackMipImprovingSolution}) {
    highs.startCallback(event);
  }
}

Highs* QuietHighs::operator->() const { return &shared_->highs; }

// HiGHS gets a thread of its own, since it takes no interrupt in some phases of a MIP, and since it
// leaves a scheduler on the one that runs it, which would bind the caller's own use of it.
HighsModelStatus QuietHighs::run(const std::function<void()>& poll) {
  using namespace std::chrono_literals;
  constexpr auto kPatience = 300ms;
  std::packaged_task<void()> task([shared = shared_] { shared->highs.run(); });
  std::future<void> work = task.get_future();
  const auto ends_within = [&](std::chrono::milliseconds time) {
    return work.wait_for(time) == std::future_status::ready;
  };
  std::thread thread;
  try {
    if (room_for_threads() >= 1) thread = std::thread(std::move(task));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): it runs here
  }
  if (thread.joinable()) {
    try {
      while (!ends_within(10ms)) poll();
    } catch (...) {
      shared_->stop = true;
      ends_within(kPatience) ? thread.join() : thread.detach();
      throw;
    }
    thread.join();
    work.get();
  } else {
    run_here(poll);
  }
  const HighsModelStatus status = shared_->highs.getModelStatus();
  if (status == HighsModelStatus::kMemoryLimit) throw std::bad_alloc();
  return status;
}

/// For when there is no thread to be had.
void QuietHighs::run_here(const std::function<void()>& poll) {
  std::exception_ptr failure;
  shared_->on_interrupt = [&] {
    try {
      if (!failure) poll();
    } catch (...) {
      failure = std::current_exception();
      shared_->stop = true;
    }
  };
  Highs::resetGlobalScheduler(true);
  shared_->highs.run();
  Highs::resetGlobalScheduler(true);
  shared_->on_interrupt = nullptr;
  if (failure) std::rethrow_exception(failure);
}

QuietHighs::News QuietHighs::so_far() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->news;
}

}  // namespace coalix::detail
