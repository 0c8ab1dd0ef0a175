// The hot loop of a batch on the CPU. Highway compiles this file once for each instruction set.
//
// Each lane has a game of its own, so a splitting costs one vector add and one vector max, and
// lanes never mix.
#include "device/cpu/batch_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "device/batch/backtrack.hpp"
#include "device/tiling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cpu/batch_kernel.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using BatchTag = hn::CappedTag<double, kGroupSize>;
using BatchVector = hn::Vec<BatchTag>;

constexpr std::size_t kLanes = hn::MaxLanes(BatchTag());

/// As in the tile kernel, maxima and live operands just fit the vector registers.
constexpr int kRegisterBits = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 3 : 4;
constexpr std::size_t kRow = bit(kRegisterBits);

using ByLane = std::array<double, kLanes>;

// NOLINTBEGIN(*-avoid-c-arrays): std::array drops vector attributes

/// Swaps rows and columns. Each round turns the bits of an element's place by one.
HWY_INLINE void transpose([[maybe_unused]] BatchVector (&square)[kLanes]) {
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(3)
  for (std::size_t turned = 1; turned < kLanes; turned *= 2) {
    BatchVector next[kLanes];
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < kLanes / 2; ++i) {
      next[i] = hn::ConcatEven(BatchTag(), square[2 * i + 1], square[2 * i]);
      next[i + kLanes / 2] = hn::ConcatOdd(BatchTag(), square[2 * i + 1], square[2 * i]);
    }
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kLanes; ++i) square[i] = next[i];
  }
#endif
}

/// One game in each lane. The arrays hold a vector for each set.
class Lanes {
 public:
  Lanes(const double* tables, int agents, double* workspace)
      : tables_(tables),
        agents_(agents),
        size_(bit(agents)),
        scores_(workspace),
        best_(workspace + size_ * kLanes) {}

  /// Answers the first `count` games. Returns a bit for each that is faulty.
  unsigned solve(std::size_t count, Sense sense, Answers answers) {
    ByLane factors{};
    factors.fill(sign_of(sense));
    unsigned faults = 0;
    for (unsigned wanted = first_agents(static_cast<int>(count)); wanted != 0;) {
      faults |= score(hn::LoadU(BatchTag(), factors.data()));
      fill_table();
      const ByLane openings = best_openings();
      for (unsigned rest = std::exchange(wanted, 0); rest != 0; rest &= rest - 1) {
        const int lane = lowest_agent(rest);
        const Backtrack backtrack = walk(lane, static_cast<unsigned>(openings[lane]));
        if (backtrack.may_have_overflowed() && factors[lane] == sign_of(sense)) {
          factors[lane] *= Backtrack::kSafeScale;
          wanted |= bit(lane);
        }
        const Answers own = answers.from(lane, agents_);
        *own.values = backtrack.value(factors[lane]);
        if (!contains(wanted, lane) && std::isinf(*own.values)) faults |= bit(lane);
        for (int agent = 0; agent < agents_; ++agent) own.labels[agent] = backtrack.label(agent);
      }
    }
    return faults;
  }

 private:
  static BatchVector load(const double* array, std::size_t set) {
    return hn::Load(BatchTag(), array + set * kLanes);
  }

  static void store(BatchVector vector, double* array, std::size_t set) {
    hn::Store(vector, BatchTag(), array + set * kLanes);
  }

  /// Asks for some cache lines of the tables that follow, so that memory works while the lanes do.
  /// It is only a hint, so there need be none.
  void look_ahead(std::size_t lines) {
    constexpr std::size_t kLine = 64 / sizeof(double);
    if (ahead_ >= 2 * kLanes * size_) return;
    for (std::size_t i = 0; i < lines; ++i) hwy::Prefetch(tables_ + ahead_ + kLine * i);
    ahead_ += kLine * lines;
  }

  /// Reads the values. Returns a bit for each lane in which one is invalid.
  unsigned score(BatchVector factors) {
    const BatchTag tag;
    double* const scores = scores_;
    const std::size_t size = size_;
    auto valid = hn::FirstN(tag, kLanes);
    for (std::size_t first = 0; first < size; first += kLanes) {
      BatchVector square[kLanes];
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < kLanes; ++i) {
        const double* values = tables_ + i * size + first;
        square[i] = size < kLanes ? hn::LoadN(tag, values, size) : hn::LoadU(tag, values);
      }
      transpose(square);
      if (first == 0) square[0] = hn::Zero(tag);  // the empty coalition's may be anything
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < kLanes; ++i) {
        const BatchVector scaled = hn::Mul(square[i], factors);
        valid = hn::And(valid, hn::Le(scaled, hn::Set(tag, kLargestValue)));
        if (i < size) store(scaled, scores, first + i);
      }
    }
    return hn::BitsFromMask(tag, hn::Not(valid));
  }

  /// The stages of the DP.
  void fill_table() {
    store(hn::Zero(BatchTag()), best_, 0);
    for (std::size_t half = 1; 2 * half < size_; half *= 2) {
      const double* own = scores_ + half * kLanes;
      double* out = best_ + half * kLanes;
      if (half < kRow) {
        for (std::size_t set = 0; set < half; ++set) store(convolve_set(own, best_, set), out, set);
      } else {
        for (std::size_t row = 0; row < half; row += kRow) convolve_row(own, best_, row, out);
      }
    }
  }

  /// One output of a subset convolution.
  static BatchVector convolve_set(const double* a, const double* b, std::size_t set) {
    BatchVector best = hn::Add(load(a, 0), load(b, set));
    for (std::size_t part = set; part != 0; part = (part - 1) & set) {
      best = hn::Max(best, hn::Add(load(a, part), load(b, set ^ part)));
    }
    return best;
  }

  /// The kRow outputs that start at `row`.
  void convolve_row(const double* HWY_RESTRICT a, const double* HWY_RESTRICT b, std::size_t row,
                    double* HWY_RESTRICT out) {
    static constexpr auto kOrder = register_order<kRegisterBits>();
    BatchVector best[kRow];
    HWY_UNROLL(16)
    for (BatchVector& entry : best) entry = hn::Set(BatchTag(), kForbidden);
    std::size_t part = 0;
    do {
      HWY_UNROLL(81)
      for (const Splitting splitting : kOrder) {
        const BatchVector sum = hn::Add(load(a + part * kLanes, splitting.first),
                                        load(b + (row ^ part) * kLanes, splitting.second));
        best[splitting.both()] = hn::Max(best[splitting.both()], sum);
      }
      look_ahead(kRow / 2);
      part = next_subset(part, row);
    } while (part != 0);
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kRow; ++i) store(best[i], out, row + i);
  }

  /// The last agent's coalition in each lane.
  [[nodiscard]] ByLane best_openings() const {
    const BatchTag tag;
    BatchVector coalition = hn::Set(tag, static_cast<double>(size_ >> 1));
    BatchVector chosen = coalition;
    BatchVector best = hn::Set(tag, kForbidden);
    for (std::size_t set = size_ / 2; set < size_; ++set) {
      const BatchVector sum = hn::Add(load(scores_, set), load(best_, size_ - 1 - set));
      chosen = hn::IfThenElse(hn::Gt(sum, best), coalition, chosen);
      best = hn::Max(best, sum);
      coalition = hn::Add(coalition, hn::Set(tag, 1));
    }
    ByLane openings{};
    hn::StoreU(chosen, tag, openings.data());
    return openings;
  }

  /// From here on games differ, and have little left to read.
  [[nodiscard]] Backtrack walk(int lane, unsigned coalition) {
    const double* scores = scores_ + lane;
    const double* table = best_ + lane;
    Backtrack backtrack(agents_);
    while (coalition != 0) {
      backtrack.take(coalition, scores[coalition * kLanes]);
      const unsigned highest = std::bit_floor(backtrack.left());
      const unsigned others = backtrack.left() ^ highest;
      unsigned chosen = 0;
      double best = kForbidden;
      unsigned part = 0;
      do {
        const double sum = scores[(highest | part) * kLanes] + table[(others ^ part) * kLanes];
        chosen = sum > best ? part : chosen;
        best = std::max(best, sum);
        look_ahead(1);
        part = next_subset(part, others);
      } while (part != 0);
      coalition = highest | chosen;
    }
    return backtrack;
  }

  const double* tables_;
  int agents_;
  std::size_t size_;
  double* scores_;
  double* best_;
  std::size_t ahead_ = kLanes * size_;
};

// NOLINTEND(*-avoid-c-arrays)

unsigned solve_in_lanes(const Group& group, double* workspace) {
  unsigned faults = 0;
  for (std::size_t first = 0; first < group.count; first += kLanes) {
    Lanes lanes(group.tables + (first << group.agents), group.agents, workspace);
    faults |= lanes.solve(std::min(kLanes, group.count - first), group.sense,
                          group.answers.from(first, group.agents))
              << first;
  }
  return faults;
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(solve_in_lanes);

unsigned solve_group(const Group& group, double* workspace) {
  return HWY_DYNAMIC_DISPATCH(solve_in_lanes)(group, workspace);
}

}  // namespace coalix::detail
#endif
