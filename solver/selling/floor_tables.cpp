#include "selling/floor_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <utility>

namespace coalix::detail {
namespace {

constexpr std::string_view kPurpose = "a table of floors";

/// One of the recursion's two tables, in main memory.
std::vector<double> copy_of(const Recursion& recursion, decltype(&Recursion::read_now) read,
                            Context& context) {
  constexpr std::uint64_t kPiece = 1 << 22;
  const std::uint64_t count = recursion.states().count;
  std::vector<double> table;
  table.reserve(count);
  for (std::uint64_t first = 0; first < count; first = table.size()) {
    table.resize(std::min(count, first + kPiece));
    (recursion.*read)(first, std::span(table).subspan(first));
    context.poll();
  }
  return table;
}

}  // namespace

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
  const bool is_covered = !later_.empty() && states_.covers(stock);
  if (!is_covered || !later_.contains(period)) {
    Context context(SellOptions{.threads = threads_, .progress = progress});
    Planner planner({.device = device_}, context);
    const std::vector<int> capacity = is_covered ? states_.capacity : capacity_for(stock);
    if (!is_covered) later_.clear();
    work_out(period, capacity, planner);
  }
  const std::vector<double>& later = later_.at(period);
  return floor_of(bundle, states_.place(stock), states_, demand.discount,
                  [&](std::uint64_t index) { return later[index]; });
}

// Whoever has gone beyond one stock may go further, and gets all unless that costs far more.
std::vector<int> FloorTables::capacity_for(const std::vector<int>& stock) const {
  constexpr double kFewStates = 0x1p22;
  const std::vector<int> needed = demand.reach(stock);
  const std::vector<int> full = demand.stock({});
  const bool is_cheap = count_states(full) <= std::max(kFewStates, 8 * count_states(needed));
  return !later_.empty() && is_cheap ? full : needed;
}

// It goes back from the nearest later table, and keeps some on the way: the more, the more often it
// has been called. If they do not all fit, half of the free room goes to evenly spaced ones. Then
// to ask period after period takes a few recursions with room for dozens, and many with less.
void FloorTables::work_out(int period, const std::vector<int>& capacity, Planner& planner) {
  constexpr double kOverhead = 128;  // of an entry in the map
  constexpr double kGrowth = 64;
  Recursion recursion(demand, capacity, planner);
  if (later_.empty()) states_ = recursion.states();
  const double bytes = static_cast<double>(states_.count) * sizeof(double);
  if (!demand.periods) {
    require_host_bytes(bytes, kPurpose);
    Revenue revenue;
    recursion.solve(Acceptance::best, states_.place(capacity), revenue);
    later_.emplace(period, copy_of(recursion, &Recursion::read_later, planner.context));
    return;
  }

  const auto nearest = later_.upper_bound(period);
  const int from = nearest == later_.end() ? *demand.periods : nearest->first;
  recursion.resume(nearest == later_.end() ? nullptr : nearest->second.data());
  later_.erase(later_.begin(), nearest);
  if (!most_bytes_) most_bytes_ = free_host_bytes() / 4;
  const auto slots =
      static_cast<std::int64_t>(std::clamp(*most_bytes_ / (bytes + kOverhead), 1.0, wanted_));
  wanted_ = std::min<double>(wanted_ * kGrowth, kMostPeriods);
  if (std::ssize(later_) >= slots) later_.erase(later_.begin());
  require_host_bytes(bytes, kPurpose);
  const std::int64_t free = slots - std::ssize(later_);
  const int steps = from - period;
  const std::int64_t spacing = steps < free ? 1 : steps / (free / 2 + 1) + 1;
  planner.context.plan(steps);
  for (int at = from; at >= period; --at) {
    if (at < from) recursion.step(at + 1);
    if ((at - period) % spacing != 0 || later_.contains(at)) continue;
    later_.emplace(at, copy_of(recursion, &Recursion::read_now, planner.context));
  }
}

}  // namespace coalix::detail
