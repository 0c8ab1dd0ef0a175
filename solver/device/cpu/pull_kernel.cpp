// Highway compiles this file once for each instruction set.
#include "device/cpu/pull_kernel.hpp"

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cpu/pull_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kPullLanes> kPulls;
constexpr hn::RebindToSigned<decltype(kPulls)> kLabels;
constexpr int kStep = hn::MaxLanes(kPulls);

float* row_of(const PullTable& table, int coalition) {
  return table.pulls + static_cast<std::size_t>(coalition) * table.stride;
}

auto is_in(const PullTable& table, int first, int coalition) {
  return hn::RebindMask(
      kPulls, hn::Eq(hn::LoadU(kLabels, table.labels + first), hn::Set(kLabels, coalition)));
}

/// pull_after(i) is what the units from i on would have in place of their own pulls.
HWY_INLINE int first_passing(const PullTable& table, int first, const Tolerance& tolerance,
                             auto pull_after) {
  auto open = hn::Not(hn::FirstN(kPulls, first % kStep));
  for (int i = first - first % kStep; i < table.stride; i += kStep) {
    const auto loss = hn::Sub(hn::LoadU(kPulls, table.own + i), pull_after(i));
    const auto bar =
        hn::Mul(hn::Set(kPulls, tolerance.heat), hn::LoadU(kPulls, tolerance.noise + i));
    const auto lane = hn::FindFirstTrue(kPulls, hn::And(open, hn::Lt(loss, bar)));
    if (lane >= 0) return i + static_cast<int>(lane);
    open = hn::FirstN(kPulls, kStep);
  }
  return table.stride;
}

int find_move(const PullTable& table, int first, const Tolerance& tolerance) {
  return first_passing(table, first, tolerance, [&](int i) HWY_ATTR {
    auto best = hn::Zero(kPulls);
    for (int c = 0; c < table.coalitions; ++c) {
      const auto pull = hn::LoadU(kPulls, row_of(table, c) + i);
      best = hn::Max(best, hn::IfThenZeroElse(is_in(table, i, c), pull));
    }
    return best;
  });
}

int find_swap(const PullTable& table, int unit, const float* weights, int first,
              const Tolerance& tolerance) {
  const int home = table.labels[unit];
  return first_passing(table, first, tolerance, [&](int i) HWY_ATTR {
    const auto labels = hn::Max(hn::LoadU(kLabels, table.labels + i), hn::Zero(kLabels));
    const auto rows = hn::Mul(labels, hn::Set(kLabels, table.stride));
    const auto there = hn::GatherIndex(kPulls, table.pulls + unit, rows);
    const auto weight = hn::LoadU(kPulls, weights + i);
    const auto lost = hn::Add(hn::Set(kPulls, table.own[unit]), hn::Add(weight, weight));
    const auto here = hn::LoadU(kPulls, row_of(table, home) + i);
    return hn::IfThenElse(is_in(table, i, home), hn::Neg(hn::Inf(kPulls)),
                          hn::Sub(hn::Add(there, here), lost));
  });
}

void add_row(const PullTable& table, int coalition, const float* weights, float sign) {
  const PullTable copy = table;  // which the stores cannot change
  float* row = row_of(copy, coalition);
  for (int i = 0; i < copy.stride; i += kStep) {
    const auto pull = hn::MulAdd(hn::Set(kPulls, sign), hn::LoadU(kPulls, weights + i),
                                 hn::LoadU(kPulls, row + i));
    hn::StoreU(pull, kPulls, row + i);
    const auto own = hn::LoadU(kPulls, copy.own + i);
    hn::StoreU(hn::IfThenElse(is_in(copy, i, coalition), pull, own), kPulls, copy.own + i);
  }
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(find_move);
HWY_EXPORT(find_swap);
HWY_EXPORT(add_row);

int next_move(const PullTable& table, int first, const Tolerance& tolerance) {
  return HWY_DYNAMIC_DISPATCH(find_move)(table, first, tolerance);
}

int next_swap(const PullTable& table, int unit, const float* weights, int first,
              const Tolerance& tolerance) {
  return HWY_DYNAMIC_DISPATCH(find_swap)(table, unit, weights, first, tolerance);
}

void add_pulls(const PullTable& table, int coalition, const float* weights, float sign) {
  HWY_DYNAMIC_DISPATCH(add_row)(table, coalition, weights, sign);
}

}  // namespace coalix::detail
#endif
