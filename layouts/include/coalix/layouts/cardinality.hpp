#pragma once

#include <coalix/layouts/layout.hpp>
#include <coalix/layouts/mask.hpp>
#include <coalix/layouts/rank.hpp>
#include <vector>

namespace coalix {
namespace detail {

/// Numbers sets by size, then by mask, for up to 3 · PieceBits agents.
///
/// The rank within a size is the sum of C(agent, k) over the set's k-th members: a chain of
/// dependent steps. But what a run of agents adds depends only on which of them are members, and on
/// how many members come before them. So two or three independent look-ups give the whole index.
template <class Word, int PieceBits>
class CardinalityOrder {
 public:
  explicit CardinalityOrder(int agents) : has_high_(agents > 2 * PieceBits) {
    std::vector<std::vector<Word>> choose(3 * PieceBits, std::vector<Word>(3 * PieceBits + 1));
    for (int n = 0; n < agents; ++n) {
      for (int k = 0; k <= n; ++k) choose[n][k] = static_cast<Word>(binomial(n, k));
    }
    std::vector<Word> smaller(3 * PieceBits + 1);
    for (int size = 0; size < agents; ++size) {
      smaller[size + 1] = smaller[size] + static_cast<Word>(binomial(agents, size));
    }
    const auto adds = [&](Mask members, int before) {
      Word sum = 0;
      for (; members != 0; members &= members - 1) sum += choose[lowest_agent(members)][++before];
      return sum;
    };
    const auto exists = [&](Mask set) { return set < bit(agents); };

    for (Mask piece = 0; piece < kPieces; ++piece) {
      low_[piece] = static_cast<std::uint16_t>(adds(piece, 0));
      for (int before = 0; before <= PieceBits && exists(piece << PieceBits); ++before) {
        middle_[piece][before] =
            adds(piece << PieceBits, before) + (has_high_ ? 0 : smaller[before + size_of(piece)]);
      }
      for (int before = 0; before <= 2 * PieceBits && exists(piece << 2 * PieceBits); ++before) {
        high_[piece][before] =
            adds(piece << 2 * PieceBits, before) + smaller[before + size_of(piece)];
      }
    }
  }

  [[nodiscard]] COALIX_HOST_DEVICE Word index(Word set) const {
    const Word low = set % kPieces;
    if (!has_high_) return low_[low] + middle_[set >> PieceBits][size_of(low)];
    const Word low_and_middle = set % (kPieces * kPieces);
    return low_[low] + middle_[low_and_middle >> PieceBits][size_of(low)] +
           high_[set >> 2 * PieceBits][size_of(low_and_middle)];
  }

 private:
  static constexpr Word kPieces = Word{1} << PieceBits;

  /// The last table in use also adds the number of smaller sets.
  bool has_high_;
  // A warp's lanes differ in their lowest members, so they read one row of each larger table.
  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array would need a flag of nvcc's from every user
  std::uint16_t low_[kPieces]{};
  Word middle_[kPieces][PieceBits + 1]{};
  Word high_[kPieces][2 * PieceBits + 1]{};
  // NOLINTEND(modernize-avoid-c-arrays)
};

}  // namespace detail

/// By Hamming weight, then by rank, so that each level of the DP is one run of the table.
struct CardinalityLayout : detail::CardinalityOrder<std::uint32_t, 11> {
  static constexpr std::string_view name = "cardinality";

  using CardinalityOrder::CardinalityOrder;
};

}  // namespace coalix
