#pragma once

#include <coalix/layouts/layout.hpp>
#include <coalix/layouts/mask.hpp>
#include <coalix/layouts/rank.hpp>
#include <vector>

namespace coalix {
namespace detail {

/// Numbers sets by size, then by mask.
///
/// The rank within a size is the sum of C(agent, k) over the set's k-th members: a chain of
/// dependent steps. But what a run of agents adds depends only on which of them are members, and on
/// how many members come before them. So two independent look-ups give the whole index for up to
/// 28 agents, and three for more.
template <class Word, int MaxAgents>
class CardinalityOrder {
 public:
  explicit CardinalityOrder(int agents) : has_high_(agents > 2 * kPieceBits) {
    std::vector<std::vector<Word>> choose(MaxAgents, std::vector<Word>(MaxAgents + 1));
    std::vector<Word> smaller(MaxAgents + 1);
    for (int n = 0; n < agents; ++n) {
      for (int k = 0; k <= n; ++k) choose[n][k] = static_cast<Word>(binomial(n, k));
      smaller[n + 1] = smaller[n] + static_cast<Word>(binomial(agents, n));
    }
    // The last table in use also adds the number of smaller sets.
    const auto adds = [&](Mask members, int before, bool last) {
      Word sum = last ? smaller[before + size_of(members)] : 0;
      for (; members != 0; members &= members - 1) sum += choose[lowest_agent(members)][++before];
      return sum;
    };
    const auto exists = [&](Mask set) { return set < bit(agents); };

    for (Mask piece = 0; piece < kPieces && exists(piece); ++piece) {
      low_[piece] = static_cast<std::uint16_t>(adds(piece, 0, false));
      for (int before = 0; before <= kPieceBits && exists(piece << kPieceBits); ++before) {
        middle_[piece][before] = adds(piece << kPieceBits, before, !has_high_);
      }
      for (int before = 0; before <= 2 * kPieceBits && exists(piece << 2 * kPieceBits); ++before) {
        high_[piece][before] = adds(piece << 2 * kPieceBits, before, true);
      }
    }
  }

  [[nodiscard]] COALIX_HOST_DEVICE Word index(Word set) const {
    const Word low = set % kPieces;
    if (!has_high_) return low_[low] + middle_[set >> kPieceBits][size_of(low)];
    const Word low_and_middle = set % (kPieces * kPieces);
    return low_[low] + middle_[low_and_middle >> kPieceBits][size_of(low)] +
           high_[set >> 2 * kPieceBits][size_of(low_and_middle)];
  }

 private:
  static constexpr int kPieceBits = 14;
  static constexpr Word kPieces = Word{1} << kPieceBits;
  static_assert(MaxAgents > 2 * kPieceBits && MaxAgents <= 3 * kPieceBits);

  bool has_high_;
  // A warp's lanes differ in their lowest members, so they read one row of each larger table.
  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array would need a flag of nvcc's from every user
  std::uint16_t low_[kPieces]{};
  Word middle_[kPieces][kPieceBits + 1]{};
  Word high_[1 << (MaxAgents - 2 * kPieceBits)][2 * kPieceBits + 1]{};
  // NOLINTEND(modernize-avoid-c-arrays)
};

}  // namespace detail

/// By Hamming weight, then by rank, so that each level of the DP is one run of the table.
struct CardinalityLayout : detail::CardinalityOrder<std::uint32_t, detail::kMaxLayoutAgents> {
  static constexpr std::string_view name = "cardinality";

  using CardinalityOrder::CardinalityOrder;
};

}  // namespace coalix
