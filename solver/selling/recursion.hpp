// The expected revenue from every stock: by backward recursion, or else by value iteration.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "device/stock/sweeper.hpp"
#include "plan/planner.hpp"
#include "selling/demand.hpp"

namespace coalix::detail {

/// Value iteration goes on until its error is within this share of the value.
constexpr double kSellingTolerance = 1e-9;

enum class Acceptance : std::uint8_t { best, first_come };

struct Revenue {
  double value = NAN;
  double error = NAN;
};

/// Where a bid's bundle is among the states. Nothing if it is beyond their capacity.
std::optional<StockPlace> place_of(const Bid& bid, const StockStates& states);

/// The least that is worth taking for a bundle, or NaN if the stock does not hold it.
/// `later(index)` is the next period's expected revenue from a state.
double floor_of(const Bid& bid, StockPlace stock, const StockStates& states, double discount,
                const auto& later) {
  const std::optional<StockPlace> bundle = place_of(bid, states);
  if (!bundle || !holds(stock.units, bundle->units, states.borders)) return NAN;
  return std::max(0.0, discount * (later(stock.index) - later(stock.index - bundle->index)));
}

/// Two tables on the device that suits: the one that the last step wrote, and the one that it read.
class Recursion {
 public:
  /// For every stock up to the capacity. The demand and the planner must outlive it. Throws
  /// OutOfMemory and NoGpu, and like all its steps, Stopped.
  Recursion(const Demand& demand, const std::vector<int>& capacity, Planner& planner);

  /// Runs from the end to the first period, or until the revenue from that stock is known well
  /// enough. `revenue` is kept up to date, for a stop.
  void solve(Acceptance acceptance, StockPlace start, Revenue& revenue);

  /// Takes up the best policy's recursion from a period's table, or without one from the end.
  void resume(const double* table);

  /// Goes back to this period from the next.
  SweepExtremes step(int period);

  /// Copy a part of the last step's table, or of the one that it read, to the host.
  void read_now(std::uint64_t first, std::span<double> out) const;
  void read_later(std::uint64_t first, std::span<double> out) const;

  [[nodiscard]] const StockStates& states() const { return states_; }

 private:
  void iterate(StockPlace start, Revenue& revenue);
  void list_events(const Demand::Group* own);
  [[nodiscard]] double events() const {
    return static_cast<double>(sales_.size() + returns_.size());
  }
  [[nodiscard]] double rounding_of(const SweepExtremes& extremes) const;
  [[nodiscard]] double now_at(StockPlace stock) const;

  const Demand& demand_;
  Context& context_;
  Device device_;
  StockStates states_;
  std::unique_ptr<Sweeper> sweeper_;
  Buffer<double> now_;
  Buffer<double> later_;
  Acceptance acceptance_ = Acceptance::best;
  /// What value iteration adds to its table, for the middle of the bounds.
  double shift_ = 0;
  /// The events are those of every period, and of this group.
  const Demand::Group* listed_ = nullptr;
  std::vector<StockEvent> sales_;
  std::vector<StockEvent> returns_;
};

}  // namespace coalix::detail
