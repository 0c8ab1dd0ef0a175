// Highway compiles this file once for each instruction set.
#include "device/cpu/scan_kernel.hpp"

#include <array>
#include <cstdint>

#include "device/scoring.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cpu/scan_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

template <class Scoring>
void score_all(const Scoring& scoring, const ScannedBlock& block,
               typename Scoring::Score* HWY_RESTRICT out) {
  const std::uint64_t count = block.coalitions.size();
  for (std::uint64_t i = 0; i < count; ++i) out[i] = scoring.score(block.values[i], block.price(i));
}

constexpr auto kInnerSizes = [] {
  std::array<double, bit(Scanner::kBlockBits)> sizes{};
  for (Mask i = 1; i < sizes.size(); ++i) sizes[i] = sizes[i & (i - 1)] + 1;
  return sizes;
}();

bool any_matters(const ValueSummary& summary, const ScannedBlock& block) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<double> tag;
  const std::uint64_t count = block.coalitions.size();
  if (count < hn::Lanes(tag)) return true;
  const auto all = [&](double number) HWY_ATTR { return hn::Set(tag, number); };
  const auto fixed_size = all(size_of(block.coalitions.fixed));
  auto idle = hn::FirstN(tag, count);
  for (std::uint64_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto value = hn::LoadU(tag, block.values + i);
    const auto price = hn::Add(all(block.fixed_price), hn::LoadU(tag, block.inner_prices + i));
    const auto size = hn::Add(fixed_size, hn::LoadU(tag, &kInnerSizes[i]));
    auto usual = hn::And(hn::Ge(value, all(summary.lowest)), hn::Le(value, all(kLargestValue)));
    usual = hn::And(usual, hn::Lt(value, hn::Mul(all(summary.value_share.score), size)));
    usual = hn::And(usual,
                    hn::Lt(hn::Sub(value, price), hn::Mul(all(summary.surplus_share.score), size)));
    if (summary.integral) usual = hn::And(usual, hn::Eq(value, hn::Floor(value)));
    idle = hn::And(idle, hn::Or(usual, hn::Eq(value, all(kForbidden))));
  }
  return !hn::AllTrue(tag, idle);
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(any_matters);

template <class Scoring>
void score_block(const Scoring& scoring, const ScannedBlock& block, typename Scoring::Score* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(score_all<Scoring>)(scoring, block, out);
}

template void score_block(const Quantiser<std::int16_t>&, const ScannedBlock&, std::int16_t*);
template void score_block(const Quantiser<std::int32_t>&, const ScannedBlock&, std::int32_t*);
template void score_block(const Verbatim&, const ScannedBlock&, double*);

bool may_change(const ValueSummary& summary, const ScannedBlock& block) {
  return HWY_DYNAMIC_DISPATCH(any_matters)(summary, block);
}

}  // namespace coalix::detail
#endif
