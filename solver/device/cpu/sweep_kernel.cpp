// The hot loop of selling. Highway compiles this file once for each instruction set.
#include "device/cpu/sweep_kernel.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cpu/sweep_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using MoneyTag = hn::ScalableTag<double>;
using UnitsTag = hn::RebindToUnsigned<MoneyTag>;

/// Some vectors of states, which stay in registers while all events are added to them.
struct StateStrip {
  static constexpr std::size_t kLanes = hn::MaxLanes(MoneyTag());
  static constexpr std::size_t kVectors = 4;

  const double* later;
  std::array<hn::Vec<UnitsTag>, kVectors> units;
  std::array<hn::Vec<MoneyTag>, kVectors> own;
  std::array<hn::Vec<MoneyTag>, kVectors> sum;

  /// Lanes that an event does not fit read a neighbour or the margin, which is then not used.
  HWY_INLINE void add(std::span<const StockEvent> events, PackedUnits borders, double discount,
                      double least_gain) {
    const MoneyTag tag;
    for (const StockEvent& event : events) {
      const auto needed = hn::Set(UnitsTag(), event.units);
      HWY_UNROLL(kVectors)
      for (std::size_t i = 0; i < kVectors; ++i) {
        const auto borrows = hn::Xor3(hn::Sub(units[i], needed), units[i], needed);
        const auto fits =
            hn::Eq(hn::And(borrows, hn::Set(UnitsTag(), borders)), hn::Zero(UnitsTag()));
        const auto change = hn::Sub(hn::LoadU(tag, later + event.offset + i * kLanes), own[i]);
        const auto gain = hn::MulAdd(hn::Set(tag, discount), change, hn::Set(tag, event.value));
        const auto taken =
            hn::And(hn::RebindMask(tag, fits), hn::Gt(gain, hn::Set(tag, least_gain)));
        sum[i] =
            hn::IfThenElse(taken, hn::MulAdd(hn::Set(tag, event.chance), gain, sum[i]), sum[i]);
      }
    }
  }
};

SweepExtremes sweep_strips(const StockStates& states, const StockTile& tile,
                           const PeriodEvents& period, const double* HWY_RESTRICT later,
                           double* HWY_RESTRICT now) {
  constexpr std::size_t kLanes = StateStrip::kLanes;
  constexpr std::size_t kVectors = StateStrip::kVectors;
  const MoneyTag tag;
  const UnitsTag units_tag;
  const auto size = static_cast<std::size_t>(tile.size);
  auto rise = hn::Set(tag, -kInfinity);
  auto fall = rise;
  auto largest = hn::Zero(tag);
  for (std::size_t first = 0; first < size; first += kVectors * kLanes) {
    StateStrip strip{later + tile.first + first, {}, {}, {}};
    HWY_UNROLL(kVectors)
    for (std::size_t i = 0; i < kVectors; ++i) {
      strip.units[i] = hn::Add(hn::Set(units_tag, tile.stock),
                               hn::LoadU(units_tag, &states.within_tile[first + i * kLanes]));
      strip.own[i] = hn::LoadU(tag, strip.later + i * kLanes);
    }
    strip.add(period.sales, states.borders, period.discount, period.least_gain);
    HWY_UNROLL(kVectors)
    for (auto& units : strip.units) units = hn::Sub(hn::Set(units_tag, states.full), units);
    strip.add(period.returns, states.borders, period.discount, -kInfinity);
    HWY_UNROLL(kVectors)
    for (std::size_t i = 0; i < kVectors; ++i) {
      const std::size_t place = first + i * kLanes;
      const std::size_t count = std::min(kLanes, size - std::min(place, size));
      const auto is_state = hn::FirstN(tag, count);
      const auto value = hn::MulAdd(hn::Set(tag, period.discount), strip.own[i], strip.sum[i]);
      hn::StoreN(value, tag, now + tile.first + place, count);
      rise = hn::MaskedMaxOr(rise, is_state, rise, hn::Sub(value, strip.own[i]));
      fall = hn::MaskedMaxOr(fall, is_state, fall, hn::Sub(strip.own[i], value));
      largest = hn::MaskedMaxOr(largest, is_state, largest, hn::Abs(value));
    }
  }
  return {hn::ReduceMax(tag, rise), hn::ReduceMax(tag, fall), hn::ReduceMax(tag, largest)};
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(sweep_strips);

// Only the events that can happen somewhere in the tile are looked at.
SweepExtremes sweep_tile(const StockStates& states, const StockTile& tile,
                         const PeriodEvents& period, const double* later, double* now,
                         std::vector<StockEvent>& scratch) {
  scratch.clear();
  const auto choose = [&](std::span<const StockEvent> events, PackedUnits most) {
    for (const StockEvent& event : events) {
      if (holds(most, event.units, states.borders)) scratch.push_back(event);
    }
    return scratch.size();
  };
  const std::size_t sales = choose(period.sales, tile.stock + states.within_tile[tile.size - 1]);
  choose(period.returns, states.full - tile.stock);
  const std::span chosen(scratch);
  return HWY_DYNAMIC_DISPATCH(sweep_strips)(
      states, tile,
      {chosen.first(sales), chosen.subspan(sales), period.discount, period.least_gain}, later, now);
}

}  // namespace coalix::detail
#endif
