#include "selling/recursion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "device/cuda/gpu.hpp"
#include "plan/costs.hpp"

namespace coalix::detail {
namespace {

constexpr double kRoundoff = std::numeric_limits<double>::epsilon() / 2;

/// Two tables, and the list of tiles, each of which is at least a quarter full on average.
constexpr double kBytesPerState = 2 * sizeof(double) + 4.0 * sizeof(StockTile) / kStockTileSize;

/// How many sweeps shrink an error by this factor, if each multiplies it by the `rate`.
double sweeps_to_shrink(double factor, double rate) {
  return std::max(1.0, std::ceil(std::log(factor) / std::log(rate)));
}

std::string format_states(std::span<const int> capacity, double count) {
  if (count < 0x1p53) return fmt::format("{:.0f}", count);
  double digits = 0;
  for (const int units : capacity) digits += std::log10(units + 1);
  return fmt::format("about 10^{:.0f}", digits);
}

/// Throws OutOfMemory if the tables do not fit there.
Device device_for(const Demand& demand, std::span<const int> capacity, Planner& planner) {
  constexpr double kUsualSweeps = 2000;  // value iteration seldom needs all that its rate allows
  const double count = count_states(capacity);
  const double bytes = count * kBytesPerState;
  const double sweeps =
      demand.periods ? *demand.periods
                     : std::min(kUsualSweeps, sweeps_to_shrink(kSellingTolerance, demand.discount));
  const auto time = [&](Device device) {
    const auto events = static_cast<double>(demand.most_events());
    return 2 * sweeps * planner.seconds(sweep_cost(count, events, device));
  };
  const bool fits_host = bytes < kFewBytes || bytes <= planner.room(Device::cpu);
  const Device device = planner.choose(Home::host, fits_host ? time(Device::cpu) : kInfinity,
                                       time(Device::gpu), bytes);
  if (device == Device::gpu) gpu_info();
  if (device == Device::cpu && fits_host && count <= kMostStates) return device;
  const double room = planner.room(device);
  const double most = std::min(kMostStates, std::floor(room / kBytesPerState));
  if (count <= most) return device;
  throw OutOfMemory(fmt::format(
      "the stock has {} states, at 16 bytes each, but the {} that are free {} hold {:.0f}; sell "
      "fewer goods together, or count their units in larger lots",
      format_states(capacity, count), format_bytes(room),
      device == Device::gpu ? "on the GPU" : "in main memory", most));
}

}  // namespace

std::optional<StockPlace> place_of(const Bid& bid, const StockStates& states) {
  std::optional sum = StockPlace();
  for_each_good(bid, [&](int good, int units) {
    const std::optional<StockPlace> own = states.place(good, units);
    sum = sum && own ? std::optional(*sum + *own) : std::nullopt;
  });
  return sum;
}

Recursion::Recursion(const Demand& demand, const std::vector<int>& capacity, Planner& planner)
    : demand_(demand),
      context_(planner.context),
      device_(device_for(demand, capacity, planner)),
      states_(capacity),
      sweeper_(planner.open(states_, device_)),
      now_(sweeper_->allocate(states_.count + 2 * kStockMargin)),
      later_(sweeper_->allocate(states_.count + 2 * kStockMargin)) {
  for (double* table : {now_.get(), later_.get()}) {
    sweeper_->clear(table, kStockMargin);
    sweeper_->clear(table + kStockMargin + states_.count, kStockMargin);
  }
  list_events(nullptr);
}

void Recursion::solve(Acceptance acceptance, StockPlace start, Revenue& revenue) {
  resume(nullptr);
  acceptance_ = acceptance;
  if (!demand_.periods) {
    iterate(start, revenue);
    return;
  }
  context_.plan(*demand_.periods);
  double error = 0;
  for (int period = *demand_.periods; period > 0; --period) {
    error = demand_.discount * error + rounding_of(step(period));
  }
  revenue = {now_at(start), error};
}

// MacQueen's bounds: all later sweeps together add from D / (1 − D) times the least change of this
// one, up to as many times the greatest. The changes grow alike as fast as the stock forgets its
// start, which is mostly far sooner than they vanish.
void Recursion::iterate(StockPlace start, Revenue& revenue) {
  const double discount = demand_.discount;
  double last_sweep = sweeps_to_shrink(kRoundoff * kRoundoff, discount);
  double last_spread = kInfinity;
  double planned = 1;
  context_.plan(planned);
  for (double sweep = 0; sweep < last_sweep;) {
    ++sweep;
    const SweepExtremes extremes = step(1);
    const double spread = discount * (extremes.rise + extremes.fall) / 2;
    const double rounding = rounding_of(extremes);
    shift_ = discount * (extremes.rise - extremes.fall) / 2 / (1 - discount);
    revenue.value = now_at(start);
    // This sweep's rounding at the start itself, whose gains add up to no more than its value.
    const double own =
        kRoundoff * ((events() + 9) * std::abs(revenue.value) + 5 * discount * extremes.size);
    revenue.error = own + (spread + discount * rounding) / (1 - discount);
    const double allowed = kSellingTolerance * std::abs(revenue.value);
    if (revenue.error <= allowed) return;
    // The spread is down to noise, and gets as long again to settle.
    if (spread <= rounding) last_sweep = std::min(last_sweep, 2 * sweep);
    const double rate = std::min(discount, spread / std::exchange(last_spread, spread));
    const double foreseen =
        std::min(last_sweep, sweep + sweeps_to_shrink(allowed / revenue.error, rate));
    context_.plan(foreseen - std::exchange(planned, foreseen));
  }
}

// A bound for one sweep of the best policy. Its gains are of one sign, so their sum is no more than
// the change plus what the discount takes. The sum rounds once for each event, and the differences
// within it and the last step round as a value does.
double Recursion::rounding_of(const SweepExtremes& extremes) const {
  const double change = std::max(extremes.rise, extremes.fall);
  const double gains = change + (1 - demand_.discount) * extremes.size;
  return kRoundoff * (5 * extremes.size + (events() + 8) * gains);
}

void Recursion::resume(const double* table) {
  constexpr std::uint64_t kPiece = 1 << 25;
  acceptance_ = Acceptance::best;
  shift_ = 0;
  for (std::uint64_t first = 0; first < states_.count; first += kPiece) {
    const std::uint64_t count = std::min(kPiece, states_.count - first);
    double* piece = now_.get() + kStockMargin + first;
    table != nullptr ? sweeper_->copy(table + first, count, piece) : sweeper_->clear(piece, count);
    context_.poll();
  }
}

SweepExtremes Recursion::step(int period) {
  constexpr double kEventsPerStore = 8;  // what it costs to read and write a state
  if (const Demand::Group* own = demand_.only_in(period); own != listed_) list_events(own);
  const PeriodEvents terms{sales_, returns_, demand_.discount,
                           acceptance_ == Acceptance::best ? 0 : -kInfinity};
  const double per_tile = kStockTileSize * (kEventsPerStore + events());
  const auto at_once = static_cast<std::size_t>(std::ceil(sweeper_->events_at_once() / per_tile));
  const std::size_t tiles = states_.tiles.size();
  std::swap(now_, later_);
  SweepExtremes extremes;
  for (std::size_t first = 0; first < tiles; first += at_once) {
    const std::size_t count = std::min(at_once, tiles - first);
    extremes.merge(sweeper_->sweep(terms, later_.get() + kStockMargin, now_.get() + kStockMargin,
                                   first, count));
    context_.advance(static_cast<double>(count) / static_cast<double>(tiles));
  }
  return extremes;
}

void Recursion::list_events(const Demand::Group* own) {
  const Book& book = demand_.book();
  const double total = std::max(1.0, (own != nullptr ? *own : demand_.always()).total);
  listed_ = own;
  sales_.clear();
  for (const Demand::Group* group : {&demand_.always(), own}) {
    for (const std::size_t i :
         group != nullptr ? group->requests : std::span<const std::size_t>()) {
      if (const std::optional<StockPlace> bundle = place_of(book.bids[i], states_)) {
        sales_.push_back({-static_cast<std::int64_t>(bundle->index), bundle->units,
                          book.arrivals[i].probability / total, book.bids[i].value});
      }
    }
  }
  std::ranges::stable_sort(sales_, std::greater(), &StockEvent::offset);
  returns_.clear();
  for (int good = 0; good < std::ssize(book.stock); ++good) {
    const std::optional<StockPlace> unit = states_.place(good, 1);
    if (!unit || book.stock[good].restock == 0) continue;
    returns_.push_back(
        {static_cast<std::int64_t>(unit->index), unit->units, book.stock[good].restock / total});
  }
}

void Recursion::read_now(std::uint64_t first, std::span<double> out) const {
  sweeper_->copy(now_.get() + kStockMargin + first, out.size(), out.data());
  for (double& value : out) value += shift_;
}

void Recursion::read_later(std::uint64_t first, std::span<double> out) const {
  sweeper_->copy(later_.get() + kStockMargin + first, out.size(), out.data());
}

double Recursion::now_at(StockPlace stock) const {
  double value = 0;
  read_now(stock.index, {&value, 1});
  return value;
}

}  // namespace coalix::detail
