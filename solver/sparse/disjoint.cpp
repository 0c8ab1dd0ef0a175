// The search's hot loop. Highway compiles this file once for each instruction set.
#include "sparse/disjoint.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sparse/disjoint.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t copy(const Survivor* options, std::size_t size, Mask taken, Survivor* out,
                 std::size_t room) {
  std::size_t count = 0;
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  // An option is two lanes: its mask, which decides for both, and its loss.
  const hn::ScalableTag<Mask> tag;
  constexpr std::size_t kStep = hn::MaxLanes(tag) / 2;
  static_assert(sizeof(Survivor) == 2 * sizeof(Mask) && kStep <= kDisjointOverrun);
  for (; i + kStep <= size && count < room; i += kStep) {
    const auto lanes = hn::LoadU(tag, &options[i].members);
    const auto clear = hn::Eq(hn::And(hn::DupEven(lanes), hn::Set(tag, taken)), hn::Zero(tag));
    hn::StoreU(hn::Compress(lanes, clear), tag, &out[count].members);
    count += hn::CountTrue(tag, clear) / 2;
  }
#endif
  for (; i < size && count < room; ++i) {
    out[count] = options[i];
    count += (options[i].members & taken) == 0 ? 1 : 0;
  }
  return count;
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(copy);

std::size_t copy_disjoint(std::span<const Survivor> options, Mask taken, Survivor* out,
                          std::size_t room) {
  return HWY_DYNAMIC_DISPATCH(copy)(options.data(), options.size(), taken, out, room);
}

}  // namespace coalix::detail
#endif
