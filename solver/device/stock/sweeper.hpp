// One period of a seller's recursion, for every stock. cpu/ and cuda/ implement it.
//
//   now[x] = D later[x] + Σ chance · max(least, value + D (later[x + offset] − later[x]))
//
// The sum is over the events that can happen at x. No transition matrix is stored.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/memory.hpp"
#include "base/numbers.hpp"
#include "device/stock/states.hpp"

namespace coalix::detail {

/// A sale, which needs its units in stock, or the return of one, which needs it to be out.
struct StockEvent {
  std::int64_t offset = 0;
  PackedUnits units = 0;
  double chance = 0;
  double value = 0;
};

struct PeriodEvents {
  std::span<const StockEvent> sales;
  std::span<const StockEvent> returns;
  double discount = 1;
  /// A sale is made only if it gains more: 0, or −infinity for first come, first served.
  double least_gain = 0;
};

/// Of now − later, and of |now|, over the states of a sweep.
struct SweepExtremes {
  double rise = -kInfinity;
  double fall = -kInfinity;
  double size = 0;

  COALIX_HOST_DEVICE void merge(const SweepExtremes& other) {
    *this = {std::max(rise, other.rise), std::max(fall, other.fall), std::max(size, other.size)};
  }
};

/// A table has so many entries to spare at each end, so that whole vectors can be read anywhere.
constexpr std::uint64_t kStockMargin = kStockTileSize + 64;

/// The kernel for one set of states. Tables are in the device's memory.
class Sweeper {
 public:
  Sweeper() = default;
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  virtual ~Sweeper() = default;

  /// Not initialised. Throws std::bad_alloc.
  virtual Buffer<double> allocate(std::uint64_t count) = 0;

  virtual void clear(double* entries, std::uint64_t count) = 0;

  /// To the host or from it.
  virtual void copy(const double* from, std::uint64_t count, double* to) = 0;

  /// About so many events, summed over the states, take a twentieth of a second.
  [[nodiscard]] virtual double events_at_once() const = 0;

  /// Writes the states of `count` tiles, from the `first` on.
  virtual SweepExtremes sweep(const PeriodEvents& period, const double* later, double* now,
                              std::size_t first, std::size_t count) = 0;
};

}  // namespace coalix::detail
