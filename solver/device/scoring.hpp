// The two ways in which a coalition's value becomes the score that the DP adds up.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/sum.hpp"
#include "model/prices.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// The score of what is forbidden or hopeless. No score is lower, and none is above 0 in integers.
template <class Score>
constexpr Score kWorstScore = kForbidden;
template <>
inline constexpr std::int32_t kWorstScore<std::int32_t> = -((1 << 30) - 1);
template <>
inline constexpr std::int16_t kWorstScore<std::int16_t> = -((1 << 15) - 1);

/// Whether a word holds two scores. Those use all their bits, so a plain sum of two can overflow.
template <class Score>
constexpr bool kIsShort = sizeof(Score) == 2;

/// Exact if it is above kWorstScore, and otherwise no more than that.
template <class Score>
COALIX_HOST_DEVICE constexpr Score add_scores(Score a, Score b) {
  if constexpr (kIsShort<Score>) {
    if (a + b < kWorstScore<Score>) return kWorstScore<Score>;
  }
  return static_cast<Score>(a + b);
}

/// Scores are the values themselves.
struct Verbatim {
  using Score = double;

  /// A power of two, which is below 1 only where sums could overflow.
  double scale = 1;
  Prices prices = {};  ///< all zero

  [[nodiscard]] COALIX_HOST_DEVICE Score score(double value, double /*price*/) const {
    return scale * value;
  }
};

/// Scores are minus the losses against some prices, in whole units, with losses rounded down.
/// So (price + score) · unit is at least the value, and less than one unit above it.
///
/// No rounding error enters: the unit is a power of two, and prices are whole numbers of units.
template <class Integer>
class Quantiser {
 public:
  using Score = Integer;

  /// `ceiling` prices no coalition below its value. The unit is chosen such that every partition
  /// within `gap` of the total price scores above kWorstScore.
  Quantiser(const Prices& ceiling, double gap);

  Prices prices;  ///< in units

  [[nodiscard]] COALIX_HOST_DEVICE Score score(double value, double price) const {
    constexpr double worst = kWorstScore<Score>;
    const double score = units_above(value) - price;
    // Only the empty coalition, whose value may be anything, can score above 0.
    const double at_most_zero = score > 0 ? 0 : score;
    return static_cast<Score>(at_most_zero > worst ? at_most_zero : worst);
  }

  /// The least score with which a partition of `agents` could be worth more than `value`.
  [[nodiscard]] Score score_to_beat(Mask agents, const Sum& value) const;

  /// The most that a partition of `agents` with this score can be worth.
  [[nodiscard]] double bound(Mask agents, Score score) const {
    return (prices.of(agents) + score) * unit_;
  }

  [[nodiscard]] double unit() const { return unit_; }

 private:
  /// ⌈value / unit⌉, even where the quotient underflows.
  [[nodiscard]] COALIX_HOST_DEVICE double units_above(double value) const {
    const double units = std::ceil(value * scale_);
    return units == 0 && value > 0 ? 1 : units;
  }

  double unit_;
  double scale_;
};

extern template class Quantiser<std::int16_t>;
extern template class Quantiser<std::int32_t>;

}  // namespace coalix::detail
