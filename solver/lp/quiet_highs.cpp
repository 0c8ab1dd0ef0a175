#include "lp/quiet_highs.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "base/memory.hpp"

namespace coalix::detail {
namespace {

/// What branch and cut takes for each pivot that it makes, with its cuts and its heuristics.
constexpr double kSecondsPerMipPivot = 1.2e-4;
constexpr double kSecondsPerMipEntry = 2e-8;

}  // namespace

struct QuietHighs::Instance {
  /// A MipNews, and the pivots of the simplex method that went before it.
  struct Report {
    std::vector<double> amounts;
    double least_cost;
    std::int64_t pivots;
  };
  using Unheard = std::vector<Report>;

  void hear(int event, const HighsCallbackOutput& heard, HighsCallbackInput& answer) {
    if (event == kCallbackMipImprovingSolution) {
      const std::scoped_lock lock(mutex);
      unheard.push_back({heard.mip_solution, -kInfinity, 0});
      return;
    }
    if (on_interrupt) on_interrupt();
    answer.user_interrupt = stop;
    if (event != kCallbackMipInterrupt) return;
    const std::int64_t more = heard.mip_total_lp_iterations - pivots;
    if (heard.mip_dual_bound <= least_cost && more <= 0) return;
    least_cost = std::max(least_cost, heard.mip_dual_bound);
    pivots += more;
    const std::scoped_lock lock(mutex);
    unheard.push_back({{}, least_cost, more});
  }

  Unheard take_news() {
    const std::scoped_lock lock(mutex);
    return std::exchange(unheard, {});
  }

  /// HiGHS's thread makes each run that is ordered, until an empty order comes.
  void serve() {
    std::unique_lock lock(mutex);
    for (;;) {
      ordered.wait(lock, [this] { return order.has_value(); });
      std::packaged_task<void()> task =
          std::exchange(order, std::nullopt).value_or(std::packaged_task<void()>());
      if (!task.valid()) return;
      lock.unlock();
      task();
      lock.lock();
    }
  }

  void send(std::packaged_task<void()> task) {
    const std::scoped_lock lock(mutex);
    order = std::move(task);
    ordered.notify_one();
  }

  Highs highs;
  std::function<void()> on_interrupt;
  std::atomic<bool> stop = false;
  std::mutex mutex;
  std::condition_variable ordered;
  std::optional<std::packaged_task<void()>> order;
  Unheard unheard;
  double least_cost = -kInfinity;
  std::int64_t pivots = 0;
};

QuietHighs::QuietHighs(std::span<const Interval> constraints)
    : shared_(std::make_shared<Instance>()),
      constraints_(constraints),
      places_(constraints.size(), -1) {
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
  std::vector<int> unmet;
  for (int i = 0; i < std::ssize(constraints); ++i) {
    if (constraints[i].least > 0 || constraints[i].most < 0) unmet.push_back(i);
  }
  load(unmet);
  // HiGHS gets a thread of its own, since it takes no interrupt in some phases of a MIP, and since
  // it leaves a scheduler on the one that runs it, which would bind the caller's own use of it.
  try {
    if (room_for_threads() >= 1) thread_ = std::thread(&Instance::serve, shared_);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): it will run on this one
  }
}

QuietHighs::~QuietHighs() {
  shared_->send({});
  if (thread_.joinable()) thread_.join();
}

void QuietHighs::load(std::span<const int> constraints) {
  const HighsInt known = shared_->highs.getNumRow();
  std::vector<double> least;
  std::vector<double> most;
  for (const int i : constraints) {
    if (places_[i] >= 0) continue;
    places_[i] = known + static_cast<HighsInt>(least.size());
    least.push_back(constraints_[i].least);
    most.push_back(constraints_[i].most);
  }
  if (least.empty()) return;
  shared_->highs.addRows(static_cast<HighsInt>(least.size()), least.data(), most.data(), 0, nullptr,
                         nullptr, nullptr);
}

void QuietHighs::add(const LinearProgram& batch) {
  std::vector<HighsInt> starts;
  std::vector<int> constraints;
  std::vector<double> coefficients;
  std::vector<double> costs;
  std::vector<double> most;
  for (std::size_t j = 0; j < batch.size(); ++j) {
    const Column column = batch.coefficients(j);
    starts.push_back(static_cast<HighsInt>(constraints.size()));
    for (std::size_t k = 0; const int i : column.members) {
      constraints.push_back(i);
      coefficients.push_back(batch.variable(j).sign * column.count(k++));
    }
    costs.push_back(batch.variable(j).cost);
    most.push_back(batch.variable(j).most);
  }
  load(constraints);
  std::vector<HighsInt> places(constraints.size());
  std::ranges::transform(constraints, places.begin(), [this](int i) { return places_[i]; });
  const std::vector<double> least(batch.size(), 0);
  shared_->highs.addCols(static_cast<HighsInt>(batch.size()), costs.data(), least.data(),
                         most.data(), static_cast<HighsInt>(places.size()), starts.data(),
                         places.data(), coefficients.data());
}

std::vector<double> QuietHighs::by_constraint(std::span<const double> loaded) const {
  std::vector<double> all(places_.size());
  std::ranges::transform(places_, all.begin(), [&](HighsInt i) { return i < 0 ? 0 : loaded[i]; });
  return all;
}

Highs* QuietHighs::operator->() const { return &shared_->highs; }

LpStatus QuietHighs::run(Context& context, const MipListener& listener) {
  const double seconds_per_pivot =
      kSecondsPerMipPivot + kSecondsPerMipEntry * shared_->highs.getNumNz();
  // Work goes on after a spent budget, so HiGHS is then awaited, and not left running beside it.
  bool is_over_budget = false;
  const auto tell_news = [&] {
    for (const auto& [amounts, least_cost, pivots] : shared_->take_news()) {
      if (is_over_budget) return;
      if (listener) listener({amounts, least_cost});
      context.poll_gap();
      context.owe({seconds_per_pivot * static_cast<double>(pivots)});
      is_over_budget = context.is_over_budget();
      if (is_over_budget) shared_->stop = true;
    }
  };
  const auto poll = [&] {
    tell_news();
    context.advance_blindly();
  };
  context.poll_gap();
  thread_.joinable() ? run_aside(poll) : run_here(poll);
  tell_news();
  if (is_over_budget) throw OverBudget();
  switch (shared_->highs.getModelStatus()) {
    case HighsModelStatus::kMemoryLimit: throw std::bad_alloc();
    case HighsModelStatus::kOptimal: return LpStatus::solved;
    case HighsModelStatus::kModelEmpty:
      return shared_->highs.getNumRow() == 0 ? LpStatus::solved : LpStatus::infeasible;
    case HighsModelStatus::kUnboundedOrInfeasible:  // our costs have a floor
    case HighsModelStatus::kInfeasible: return LpStatus::infeasible;
    default: return LpStatus::unfinished;
  }
}

void QuietHighs::run_aside(const std::function<void()>& poll) {
  using namespace std::chrono_literals;
  constexpr auto kPatience = 300ms;
  std::packaged_task<void()> task([&highs = shared_->highs] { highs.run(); });
  std::future<void> work = task.get_future();
  shared_->send(std::move(task));
  try {
    while (work.wait_for(10ms) != std::future_status::ready) poll();
  } catch (...) {
    shared_->stop = true;
    if (work.wait_for(kPatience) != std::future_status::ready) thread_.detach();
    throw;
  }
  work.get();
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

}  // namespace coalix::detail
