// The CPU's hot loop. Highway compiles this file once for each instruction set.
//
// The lowest agents select a lane. Their 3^k splittings are dealt out over a few groups of lanes,
// and for each group one shuffle of each input vector puts the right operand in every lane. After
// that lanes never mix, so the other agents cost one vector add and one vector max a splitting.
#include "device/cpu/tile_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "device/cpu/cpu.hpp"
#include "device/scoring.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cpu/tile_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Score>
class TileKernel {
 public:
  static void run(const Score* a, const Score* b, const WorkItem& item, int tile_bits,
                  Score* workspace) {
    const int size = 1 << tile_bits;
    Score* first = workspace;
    Score* second = first + size;
    Score* shared_first = second + size;
    Score* shared_second = shared_first + size;
    Score* maxima = shared_second + size;
    std::fill_n(maxima, kGroups * size, kWorstSum);

    const std::uint64_t pairs = item.first.size();
    for (std::uint64_t pair = 0; pair < pairs; ++pair) {
      const Score* tile_a = a + (item.first[pair] << tile_bits);
      const Score* tile_b = b + ((item.output ^ item.first[pair]) << tile_bits);
      for (int group = 0; group < kShared; ++group) {
        shuffle<kBias>(tile_a, kLaneSets.first[group], 0, size, first);
        shuffle<0>(tile_b, kLaneSets.second[group], 0, size, second);
        convolve_lanes(first, second, size, maxima + group * size);
      }
      const int taken = pair % kSharers * kLeftOver;
      shuffle<kBias>(tile_a, kLaneSets.first[kShared], taken, size, shared_first);
      shuffle<0>(tile_b, kLaneSets.second[kShared], taken, size, shared_second);
      if ((pair + 1) % kSharers == 0 || pair + 1 == pairs) {
        convolve_lanes(shared_first, shared_second, size, maxima + kShared * size);
      }
    }
    merge_lanes(maxima, size, workspace);
  }

 private:
  using Tag = hn::ScalableTag<Score>;
  using Vector = hn::Vec<Tag>;

  /// Raising the first operands by this keeps sums of 16-bit scores from overflowing. A saturating
  /// addition would do too, but it competes with the maximum for the same ports.
  static constexpr int kBias = kIsShort<Score> ? -kWorstScore<std::int16_t> : 0;
  static constexpr Score kWorstSum = kWorstScore<Score> + kBias;

  static constexpr int kLanes = hn::MaxLanes(Tag());
  static constexpr int kLaneBits = std::countr_zero(unsigned{kLanes});
  static constexpr int kSplittings = splitting_count(kLaneBits);
  static constexpr int kGroups = (kSplittings + kLanes - 1) / kLanes;

  /// The last group is not full: 16 lanes leave 1 of 81 splittings over. So several pairs of tiles
  /// share it, each in lanes of its own, and it is convolved once for all of them.
  static constexpr int kShared = kGroups - 1;
  static constexpr int kLeftOver = kSplittings - kShared * kLanes;
  static constexpr int kSharers = kLanes / kLeftOver;

  /// Maxima and live operands take 16 + 9 of 32 vector registers, or 8 + 5 of 16.
  static constexpr int kRegisterBits = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 3 : 4;
  static constexpr int kRegisters = 1 << kRegisterBits;
  static constexpr int kRow = kRegisters * kLanes;

  static_assert(kLaneBits + kRegisterBits <= kMinTileBits);
  static_assert(4 + kGroups <= tile_workspace(0));

  using LaneIndices = std::array<hwy::MakeSigned<Score>, kLanes>;

  /// The splitting of the lowest agents that each lane of each group works on.
  struct LaneSets {
    std::array<LaneIndices, kGroups> first;
    std::array<LaneIndices, kGroups> second;
  };

  static constexpr LaneSets kLaneSets = [] {
    LaneSets sets{};
    for (int group = 0; group < kGroups; ++group) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const int index = group * kLanes + (group == kShared ? lane % kLeftOver : lane);
        sets.first[group][lane] = nth_splitting(index, kLaneBits).first;
        sets.second[group][lane] = nth_splitting(index, kLaneBits).second;
      }
    }
    return sets;
  }();

  /// Shuffles each vector of the tile into `out`, except for the lanes that are already `taken`.
  template <int Raise>
  static HWY_INLINE void shuffle(const Score* HWY_RESTRICT tile, const LaneIndices& lanes,
                                 int taken, int size, Score* HWY_RESTRICT out) {
    const Tag tag;
    const auto indices = hn::SetTableIndices(tag, lanes.data());
    const auto kept = hn::FirstN(tag, taken);
    HWY_UNROLL(8)
    for (int i = 0; i < size; i += kLanes) {
      Vector shuffled = hn::TableLookupLanes(hn::Load(tag, tile + i), indices);
      if constexpr (Raise != 0) shuffled = hn::Add(shuffled, hn::Set(tag, Raise));
      hn::Store(taken == 0 ? shuffled : hn::IfThenElse(kept, hn::Load(tag, out + i), shuffled), tag,
                out + i);
    }
  }

  /// Convolves each lane of the tiles on its own.
  static void convolve_lanes(const Score* HWY_RESTRICT first, const Score* HWY_RESTRICT second,
                             int size, Score* HWY_RESTRICT maxima) {
    static constexpr auto kOrder = register_order<kRegisterBits>();
    const Tag tag;
    for (std::ptrdiff_t row = 0; row < size; row += kRow) {
      Vector best[kRegisters];  // NOLINT(*-avoid-c-arrays): std::array drops vector attributes
      HWY_UNROLL(16)
      for (int i = 0; i < kRegisters; ++i) best[i] = hn::Load(tag, maxima + row + i * kLanes);
      std::ptrdiff_t part = 0;
      do {
        const Score* a = first + part;
        const Score* b = second + (row ^ part);
        HWY_UNROLL(81)
        for (const Splitting splitting : kOrder) {
          const Vector sum = hn::Add(hn::Load(tag, a + splitting.first * kLanes),
                                     hn::Load(tag, b + splitting.second * kLanes));
          best[splitting.both()] = hn::Max(best[splitting.both()], sum);
        }
        part = next_subset(part, row);
      } while (part != 0);
      HWY_UNROLL(16)
      for (int i = 0; i < kRegisters; ++i) hn::Store(best[i], tag, maxima + row + i * kLanes);
    }
  }

  /// Takes each lane's maxima to the set that its splitting splits.
  static void merge_lanes(const Score* HWY_RESTRICT maxima, int size, Score* HWY_RESTRICT out) {
    for (int i = 0; i < size; i += kLanes) {
      std::array<Score, kLanes> best{};
      best.fill(kWorstSum);
      HWY_UNROLL(256)
      for (int lane = 0; lane < kGroups * kLanes; ++lane) {
        const int group = lane / kLanes;
        const int at = lane % kLanes;
        Score& set = best[kLaneSets.first[group][at] | kLaneSets.second[group][at]];
        set = std::max(set, maxima[group * size + i + at]);
      }
      for (int at = 0; at < kLanes; ++at) out[i + at] = static_cast<Score>(best[at] - kBias);
    }
  }
};

template <class Score>
void convolve_item(const Score* a, const Score* b, const WorkItem& item, int tile_bits,
                   Score* workspace) {
  TileKernel<Score>::run(a, b, item, tile_bits, workspace);
}

VectorUnit this_unit() {
  return {HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET),
          8 * static_cast<int>(hn::Lanes(hn::ScalableTag<std::uint8_t>()))};
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

HWY_EXPORT(this_unit);

template <class Score>
void convolve_tiles(const Score* a, const Score* b, const WorkItem& item, int tile_bits,
                    Score* workspace) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(convolve_item<Score>)(a, b, item, tile_bits, workspace);
}

template void convolve_tiles(const std::int16_t*, const std::int16_t*, const WorkItem&, int,
                             std::int16_t*);
template void convolve_tiles(const std::int32_t*, const std::int32_t*, const WorkItem&, int,
                             std::int32_t*);
template void convolve_tiles(const double*, const double*, const WorkItem&, int, double*);

VectorUnit vector_unit() { return HWY_DYNAMIC_DISPATCH(this_unit)(); }

}  // namespace coalix::detail
#endif
