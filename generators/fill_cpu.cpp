// Highway compiles this file once for each instruction set, and the compiler vectorises the loop.
#include <array>

#include "fill.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fill_cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

constexpr int kBlockBits = 6;

/// The members, size and weight of each subset of a few agents.
struct Subsets {
  std::array<Mask, bit(kBlockBits)> masks{};
  std::array<int, bit(kBlockBits)> sizes{};
  std::array<double, bit(kBlockBits)> weights{};
};

template <Family F>
void fill_blocks(const Formula& formula, const Blocks& blocks, const Subsets& inner, double sign,
                 double* HWY_RESTRICT out) {
  const std::uint64_t count = blocks.block_size();
  for (std::uint64_t block = 0; block < blocks.count(); ++block, out += count) {
    const Mask fixed = blocks[block].fixed;
    const int size = size_of(fixed);
    const double weight = Formula::kUsesWeight<F> ? formula.weight(fixed) : 0;
    out[0] = 0;
    for (std::uint64_t i = fixed == 0 ? 1 : 0; i < count; ++i) {
      out[i] = sign * formula.value<F>(fixed | inner.masks[i], size + inner.sizes[i],
                                       weight + inner.weights[i]);
    }
  }
}

void fill(const Formula& formula, Cube cube, double sign, double* out) {
  const Blocks blocks(cube, kBlockBits);
  Subsets inner;
  std::size_t count = 1;
  for (Mask rest = blocks.inner(); rest != 0; rest &= rest - 1, count *= 2) {
    for (std::size_t i = 0; i < count; ++i) {
      inner.masks[count + i] = inner.masks[i] | bit(lowest_agent(rest));
      inner.sizes[count + i] = inner.sizes[i] + 1;
      inner.weights[count + i] = inner.weights[i] + formula.weights[lowest_agent(rest)];
    }
  }
  with_family(formula.family,
              [&](auto family) { fill_blocks<family()>(formula, blocks, inner, sign, out); });
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(fill);

void fill_on_cpu(const Formula& formula, Cube cube, double sign, double* out) {
  HWY_DYNAMIC_DISPATCH(fill)(formula, cube, sign, out);
}

void fill_on_cpu(const Formula& formula, std::span<const Mask> coalitions, double sign,
                 double* out) {
  with_family(formula.family, [&](auto family) {
    for (const Mask coalition : coalitions) {
      *out++ = formula.signed_value<family()>(coalition, sign);
    }
  });
}

}  // namespace coalix::detail
#endif
