// The hot loop of a pass on the CPU. Highway compiles this file once for each instruction set.
#include "device/cpu/pricing_kernel.hpp"

#include <cstddef>

#include "model/source.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cpu/pricing_kernel.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The processor's own prefetching stops at the end of each page.
constexpr std::ptrdiff_t kAhead = 512;

template <bool SeekFractions>
ValueFlags rate_all(const double* HWY_RESTRICT values, int tiles, std::ptrdiff_t width,
                    const double* HWY_RESTRICT offsets, double* HWY_RESTRICT least) {
  const hn::ScalableTag<double> tag;
  constexpr std::ptrdiff_t kLanes = hn::MaxLanes(tag);
  const auto largest = hn::Set(tag, kLargestValue);
  auto valid = hn::FirstN(tag, kLanes);
  auto whole = valid;
  for (int tile = 0; tile < tiles; ++tile, values += width) {
    const double* row = offsets + size_of(static_cast<unsigned>(tile)) * width;
    auto minima = hn::Set(tag, kInfinity);
    HWY_UNROLL(4)
    for (std::ptrdiff_t i = 0; i < width; i += kLanes) {
      hwy::Prefetch(values + i + kAhead);
      const auto value = hn::LoadU(tag, values + i);
      minima = hn::Min(minima, hn::Sub(hn::LoadU(tag, row + i), value));
      valid = hn::And(valid, hn::Le(value, largest));
      if constexpr (SeekFractions) whole = hn::And(whole, hn::Eq(value, hn::Floor(value)));
    }
    least[tile] = hn::ReduceMin(tag, minima);
  }
  return {!hn::AllTrue(tag, valid), !hn::AllTrue(tag, whole)};
}

ValueFlags rate(const double* values, int tiles, int width, const double* offsets,
                bool seek_fractions, double* least) {
  return seek_fractions ? rate_all<true>(values, tiles, width, offsets, least)
                        : rate_all<false>(values, tiles, width, offsets, least);
}

std::uint64_t pick(const double* HWY_RESTRICT values, const double* HWY_RESTRICT offsets,
                   double threshold) {
  const hn::ScalableTag<double> tag;
  std::uint64_t places = 0;
  for (std::size_t i = 0; i < 64; i += hn::MaxLanes(tag)) {
    const auto rating = hn::Sub(hn::LoadU(tag, offsets + i), hn::LoadU(tag, values + i));
    places |= hn::BitsFromMask(tag, hn::Le(rating, hn::Set(tag, threshold))) << i;
  }
  return places;
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(rate);
HWY_EXPORT(pick);

std::uint64_t pick_values(const double* values, const double* offsets, double threshold) {
  return HWY_DYNAMIC_DISPATCH(pick)(values, offsets, threshold);
}

ValueFlags rate_tiles(const double* values, int tiles, int width, const double* offsets,
                      bool seek_fractions, double* least) {
  return HWY_DYNAMIC_DISPATCH(rate)(values, tiles, width, offsets, seek_fractions, least);
}

}  // namespace coalix::detail
#endif
