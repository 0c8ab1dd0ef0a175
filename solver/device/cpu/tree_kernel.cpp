// Highway compiles this file once for each instruction set.
#include "device/cpu/tree_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cpu/tree_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// No vector crosses the border of this file, so it does not matter how they are passed.
#pragma GCC diagnostic ignored "-Wpsabi"
#undef COALIX_DEVICE
#define COALIX_DEVICE HWY_INLINE

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "device/tree/group_step.hpp"
#include "device/tree/price_step.hpp"

using IntTag = hn::ScalableTag<std::int32_t>;
constexpr int kVectorLanes = hn::MaxLanes(IntTag());

/// One thread, with a node in each lane of a vector.
struct VectorTeam {
  using Ints [[gnu::vector_size(4 * kVectorLanes)]] = std::int32_t;
  using Floats [[gnu::vector_size(4 * kVectorLanes)]] = float;
  using Doubles [[gnu::vector_size(8 * kVectorLanes)]] = double;
  template <class T>
  using Array = T*;

  static constexpr int kLanes = kVectorLanes;

  static constexpr int rank() { return 0; }
  static constexpr int size() { return 1; }
  static void sync() {}
  HWY_INLINE static Doubles sum(const Doubles& x) { return x; }
  HWY_INLINE static Doubles most(const Doubles& x) { return x; }
  HWY_INLINE static void add(Ints& total, Ints x) { total += x; }

  HWY_INLINE static bool any(Ints condition) {
    const auto lanes = hn::Load(IntTag(), reinterpret_cast<const std::int32_t*>(&condition));
    return !hn::AllFalse(IntTag(), hn::MaskFromVec(lanes));
  }

  HWY_INLINE static Ints lead(const Doubles& x, double bar) {
    Ints lead{};
    for (int lane = 0; lane < kVectorLanes; ++lane) lead[lane] = lead_over(x[lane], bar);
    return lead;
  }

  template <class T>
  HWY_INLINE static Ints ints(const T& x) {
    return __builtin_convertvector(x, Ints);
  }
  HWY_INLINE static Floats floats(Ints x) { return __builtin_convertvector(x, Floats); }
  template <class T>
  HWY_INLINE static Doubles doubles(T x) {
    return __builtin_convertvector(x, Doubles);
  }
};

/// Turns the nodes' words into a vector for each place. Lanes to spare repeat the first node.
void transpose(std::span<const NodeTask> tasks, int words, VectorTeam::Ints* vectors) {
  std::array<const NodeWord*, kVectorLanes> nodes{};
  for (std::size_t lane = 0; lane < nodes.size(); ++lane) {
    nodes[lane] = tasks[lane < tasks.size() ? lane : 0].node;
  }
  for (int i = 0; i < words; ++i) {
    VectorTeam::Ints vector{};
    for (int lane = 0; lane < kVectorLanes; ++lane) vector[lane] = nodes[lane][i];
    vectors[i] = vector;
  }
}

int lanes() { return kVectorLanes; }

void step_prices(const PriceTree& tree, std::span<const NodeTask> tasks, const Effort& effort,
                 std::byte* scratch, NodeOutcome* outcomes) {
  const auto at = PriceScratch<VectorTeam>::within(tree, scratch);
  const int words = tree.node_words();
  transpose(tasks, words, at.shares);
  VectorTeam team;
  PriceStep<VectorTeam>::Verdicts all{};
  PriceStep<VectorTeam>(tree, at, team).run(effort, all);
  for (int lane = 0; const NodeTask& task : tasks) {
    const PriceVerdict verdict{all.bound[lane], all.value[lane], all.column[lane], all.gain[lane]};
    outcomes[lane] = verdict.outcome(task);
    if (verdict.column >= 0) {
      for (int i = 0; i < words; ++i) task.node[i] = at.shares[i][lane];
      if (task.spare != nullptr) std::copy_n(task.node, words, task.spare);
      verdict.branch(task);
    }
    ++lane;
  }
}

/// One thread, with vectors of a set's words.
struct SetTeam {
  using Word [[gnu::may_alias]] = std::uint64_t;

  static constexpr int rank() { return 0; }
  static constexpr int size() { return 1; }
  static void sync() {}
  static int least(int x) { return x; }
  HWY_INLINE static int lowest(std::uint64_t word) { return std::countr_zero(word); }
  HWY_INLINE static int highest(std::uint64_t word) { return 63 - std::countl_zero(word); }

  /// Looks at every word, since a branch would be mispredicted.
  HWY_INLINE static int narrow(const Word* set, const Word* other, Word* out, int words) {
    const hn::CappedTag<std::uint64_t, kNodeAlignment / 2> tag;
    constexpr int kStep = hn::MaxLanes(tag);
    int first = -1;
    for (int base = 0; base < words; base += 64) {
      std::uint64_t filled = 0;
      for (int w = base; w < std::min(words, base + 64); w += kStep) {
        const auto both = hn::And(hn::LoadU(tag, set + w), hn::LoadU(tag, other + w));
        hn::StoreU(both, tag, out + w);
        filled |= hn::BitsFromMask(tag, hn::Ne(both, hn::Zero(tag))) << (w - base);
      }
      if (first < 0 && filled != 0) first = base + lowest(filled);
    }
    return first < 0 ? INT_MAX : 64 * first + lowest(out[first]);
  }
};

NodeOutcome step_groups(const GroupTree& tree, const NodeTask& task, const Effort& effort,
                        std::byte* scratch) {
  SetTeam team;
  return GroupStep<SetTeam>(tree, GroupScratch<SetTeam>::within(tree, scratch), team, task.node)
      .run(effort, task.spare);
}

int add_and_find(std::span<const SetAmount> amounts, std::span<int> scores) {
  const IntTag tag;
  auto best = hn::Set(tag, INT_MIN);
  for (std::size_t word = 0; word < scores.size() / 32; ++word) {
    int* const own = scores.data() + 32 * word;
    std::array<hn::Vec<IntTag>, 32 / kVectorLanes> sums;
    for (int k = 0; k < 32 / kVectorLanes; ++k) sums[k] = hn::LoadU(tag, own + k * kVectorLanes);
    for (const auto& [set, amount] : amounts) {
      const auto bits = hn::Set(tag, set[word]);
      const auto all = hn::Set(tag, amount);
      for (int k = 0; k < 32 / kVectorLanes; ++k) {
        const auto bit = hn::Shl(hn::Set(tag, 1), hn::Iota(tag, k * kVectorLanes));
        sums[k] = hn::Add(sums[k], hn::IfThenElseZero(hn::TestBit(bits, bit), all));
      }
    }
    for (int k = 0; k < 32 / kVectorLanes; ++k) {
      hn::StoreU(sums[k], tag, own + k * kVectorLanes);
      best = hn::Max(best, sums[k]);
    }
  }
  best = hn::MaxOfLanes(tag, best);
  for (int first = 0;; first += kVectorLanes) {
    const auto is_best = hn::Eq(hn::LoadU(tag, scores.data() + first), best);
    if (hn::AllFalse(tag, is_best)) continue;
    return first + static_cast<int>(hn::FindKnownFirstTrue(tag, is_best));
  }
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(lanes);
HWY_EXPORT(step_prices);
HWY_EXPORT(step_groups);
HWY_EXPORT(add_and_find);

std::size_t price_lanes() { return HWY_DYNAMIC_DISPATCH(lanes)(); }

void expand_on_cpu(const PriceTree& tree, std::span<const NodeTask> tasks, const Effort& effort,
                   std::byte* scratch, NodeOutcome* outcomes) {
  HWY_DYNAMIC_DISPATCH(step_prices)(tree, tasks, effort, scratch, outcomes);
}

void expand_on_cpu(const GroupTree& tree, std::span<const NodeTask> tasks, const Effort& effort,
                   std::byte* scratch, NodeOutcome* outcomes) {
  *outcomes = HWY_DYNAMIC_DISPATCH(step_groups)(tree, tasks.front(), effort, scratch);
}

int add_and_find_best(std::span<const SetAmount> amounts, std::span<int> scores) {
  return HWY_DYNAMIC_DISPATCH(add_and_find)(amounts, scores);
}

}  // namespace coalix::detail
#endif
