#pragma once

#include <coalix/layouts/layout.hpp>
#include <coalix/layouts/mask.hpp>
#include <coalix/layouts/rank.hpp>
#include <type_traits>
#include <vector>

namespace coalix {
namespace detail {

/// Numbers sets by size, then by mask.
///
/// The rank within a size is the sum of C(agent, k) over the set's k-th members: a chain of
/// dependent steps. But what the high agents add depends only on which of them are members, and on
/// how many low members come before them. So two independent look-ups give the whole index.
template <class Word, int MaxAgents>
class CardinalityOrder {
 public:
  explicit CardinalityOrder(int agents)
      : low_bits_(low_bits_for(agents)), low_agents_(static_cast<Word>(first_agents(low_bits_))) {
    std::vector<std::vector<Word>> choose(MaxAgents, std::vector<Word>(MaxAgents + 1));
    std::vector<Word> smaller(MaxAgents + 1);
    for (int n = 0; n < agents; ++n) {
      for (int k = 0; k <= n; ++k) choose[n][k] = static_cast<Word>(binomial(n, k));
      smaller[n + 1] = smaller[n] + static_cast<Word>(binomial(agents, n));
    }
    const auto adds = [&](Mask members, int before) {
      Word sum = 0;
      for (; members != 0; members &= members - 1) sum += choose[lowest_agent(members)][++before];
      return sum;
    };
    for (Mask low = 0; low < bit(low_bits_); ++low) low_[low] = static_cast<LowRank>(adds(low, 0));
    for (Mask high = 0; high < bit(agents - low_bits_); ++high) {
      for (int before = 0; before <= low_bits_; ++before) {
        high_[high * kRow + before] =
            smaller[before + size_of(high)] + adds(high << low_bits_, before);
      }
    }
  }

  [[nodiscard]] COALIX_HOST_DEVICE Word index(Word set) const {
    const Word low = set & low_agents_;
    return low_[low] + high_[(set >> low_bits_) * kRow + size_of(low)];
  }

 private:
  /// A little over half, which makes the tables about equal. A warp's lanes differ in their lowest
  /// members, so they mostly read one row of the high table.
  static constexpr int low_bits_for(int agents) { return agents < 4 ? agents : agents / 2 + 2; }

  static constexpr int kLowBits = MaxAgents / 2 + 2;
  static constexpr Word kRow = kLowBits + 1;
  using LowRank =
      std::conditional_t<binomial(kLowBits, kLowBits / 2) <= 0xFFFF, std::uint16_t, std::uint32_t>;

  int low_bits_;
  Word low_agents_;
  // Only the entries that this many agents use are set.
  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array would need a flag of nvcc's from every user
  LowRank low_[bit(kLowBits)];
  Word high_[bit(MaxAgents - kLowBits) * kRow];
  // NOLINTEND(modernize-avoid-c-arrays)
};

}  // namespace detail

/// By Hamming weight, then by rank, so that each level of the DP is one run of the table.
struct CardinalityLayout : detail::CardinalityOrder<std::uint32_t, detail::kMaxLayoutAgents> {
  static constexpr std::string_view name = "cardinality";

  using CardinalityOrder::CardinalityOrder;
};

}  // namespace coalix
