#include "selling/floor_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <utility>

namespace coalix::detail {

FloorTables::FloorTables(Auction requests, const SellOptions& options,
                         std::optional<double> most_bytes)
    : demand(std::move(requests), options),
      start(demand.stock(options.left)),
      device_(options.device),
      threads_(options.threads),
      most_bytes_(most_bytes) {}

double FloorTables::floor(const Request& request, const std::optional<UnitsLeft>& left, int period,
                          const std::function<bool(const Progress&)>& progress) {
  Bid bundle{.goods = request.goods, .quantities = request.quantities};
  if (const auto fault = tidy_bid(bundle, static_cast<int>(start.size()))) {
    throw InputError("the request: " + *fault);
  }
  if (period < 1 || period > demand.periods.value_or(period)) {
    throw InputError(fmt::format("there is no period {}; they count from 1{}", period,
                                 demand.periods ? fmt::format(" to {}", *demand.periods) : ""));
  }
  if (!demand.periods) period = 1;
  const std::vector<int> stock = left ? demand.stock(*left) : start;

  const std::scoped_lock lock(mutex_);
  if (states_ && !states_->covers(stock)) later_.clear();
  if (!later_.contains(period)) {
    // Tables start out no larger than the first stock needs.
    std::vector<int> capacity = later_.empty() ? demand.reach(start) : states_.value().capacity;
    if (!std::ranges::equal(stock, capacity, std::less_equal())) capacity = demand.stock({});
    Context context(SellOptions{.threads = threads_, .progress = progress});
    Planner planner({.device = device_}, context);
    work_out(period, capacity, planner);
  }
  const StockStates& states = states_.value();
  const std::vector<double>& later = later_.at(period);
  return floor_of(bundle, states.place(stock), states, demand.discount,
                  [&](std::uint64_t index) { return later[index]; });
}

// It goes back from the nearest later table. Once a second period is asked for, it keeps those on
// the way too. If they do not all fit, half of the free room goes to evenly spaced ones. So to ask
// period after period costs a few recursions.
void FloorTables::work_out(int period, const std::vector<int>& capacity, Planner& planner) {
  constexpr double kOverhead = 128;  // of an entry in the map
  Recursion recursion(demand, capacity, planner);
  const bool is_first = later_.empty();
  if (is_first) states_ = recursion.states();
  const std::uint64_t count = recursion.states().count;
  const double bytes = static_cast<double>(count) * sizeof(double);
  const auto keep = [&](int at, auto read) {
    require_host_bytes(bytes, "a table of floors");
    std::vector<double> table(count);
    std::invoke(read, recursion, 0, table);
    later_[at] = std::move(table);
  };
  if (!demand.periods) {
    Revenue revenue;
    recursion.solve(Acceptance::best, recursion.states().place(capacity), revenue);
    return keep(period, &Recursion::read_later);
  }

  const auto nearest = later_.upper_bound(period);
  const int from = nearest == later_.end() ? *demand.periods : nearest->first;
  recursion.resume(nearest == later_.end() ? nullptr : nearest->second.data());
  later_.erase(later_.begin(), nearest);
  if (!most_bytes_) most_bytes_ = free_host_bytes() / 4;
  const auto slots = static_cast<std::int64_t>(std::max(1.0, *most_bytes_ / (bytes + kOverhead)));
  if (std::ssize(later_) >= slots) later_.erase(later_.begin());
  const std::int64_t free = is_first ? 1 : slots - std::ssize(later_);
  const int steps = from - period;
  const std::int64_t spacing = steps < free ? 1 : steps / std::max<std::int64_t>(1, free / 2) + 1;
  planner.context.plan(steps);
  for (int at = from; at >= period; --at) {
    if (at < from) recursion.step(at + 1);
    if ((at - period) % spacing == 0 && !later_.contains(at)) keep(at, &Recursion::read_now);
  }
}

}  // namespace coalix::detail
