// The hot loop of Shapley values. Highway compiles this file once for each instruction set.
#include "device/cpu/subset_kernel.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cpu/subset_kernel.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using SumTag = hn::CappedTag<double, kSumLanes>;

/// Knuth's TwoSum.
HWY_INLINE void add_term(hn::Vec<SumTag> term, hn::Vec<SumTag> low, double* HWY_RESTRICT sum) {
  const SumTag tag;
  const auto before = hn::LoadU(tag, sum);
  const auto after = hn::Add(before, term);
  const auto part = hn::Sub(after, before);
  const auto lost = hn::Add(hn::Sub(before, hn::Sub(after, part)), hn::Sub(term, part));
  hn::StoreU(after, tag, sum);
  hn::StoreU(hn::Add(hn::LoadU(tag, sum + kSumLanes), hn::Add(lost, low)), tag, sum + kSumLanes);
}

void rows_into(const double* HWY_RESTRICT values, std::size_t rows, double* HWY_RESTRICT by_row,
               double* HWY_RESTRICT by_size) {
  constexpr std::size_t kAhead = 512;
  const SumTag tag;
  for (std::size_t row = 0; row < rows; ++row) {
    hwy::Prefetch(values + row * kSumLanes + kAhead);
    for (std::size_t lane = 0; lane < kSumLanes; lane += hn::MaxLanes(tag)) {
      const auto term = hn::LoadU(tag, values + row * kSumLanes + lane);
      add_term(term, hn::Zero(tag), by_row + row * kSumWidth + lane);
      add_term(term, hn::Zero(tag), by_size + std::popcount(row) * kSumWidth + lane);
    }
  }
}

void sums_into(const double* HWY_RESTRICT sums, std::size_t rows, double* HWY_RESTRICT totals) {
  const SumTag tag;
  for (std::size_t first = 0; first < rows * kSumWidth; first += kSumWidth) {
    for (std::size_t i = first; i < first + kSumLanes; i += hn::MaxLanes(tag)) {
      add_term(hn::LoadU(tag, sums + i), hn::LoadU(tag, sums + i + kSumLanes), totals + i);
    }
  }
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(rows_into);
HWY_EXPORT(sums_into);

void add_rows(const double* values, std::size_t rows, double* by_row, double* by_size) {
  HWY_DYNAMIC_DISPATCH(rows_into)(values, rows, by_row, by_size);
}

void add_sums(const double* sums, std::size_t rows, double* totals) {
  HWY_DYNAMIC_DISPATCH(sums_into)(sums, rows, totals);
}

}  // namespace coalix::detail
#endif
