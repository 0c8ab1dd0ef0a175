#pragma once

#include <cmath>
#include <coalix/layouts/mask.hpp>

#include "model/source.hpp"

namespace coalix::detail {

/// The coalition with the highest score. Ties go to the lowest mask, so the order in which
/// threads look and merge makes no difference.
template <class Score>
struct Argmax {
  Score score;
  Mask coalition = kNoCoalition;

  [[nodiscard]] COALIX_HOST_DEVICE bool beats(const Argmax& other) const {
    return score >= other.score && (score > other.score || coalition < other.coalition);
  }

  COALIX_HOST_DEVICE void merge(const Argmax& other) {
    if (other.beats(*this)) *this = other;
  }
};

/// What one pass over some coalitions learns about them.
struct ValueSummary {
  /// The most value for each member.
  Argmax<double> value_share{kForbidden};
  /// The most value beyond the coalition's price, for each member.
  Argmax<double> surplus_share{kForbidden};
  /// The lowest value of a coalition that is allowed.
  double lowest = kInfinity;
  /// The first coalition whose value is NaN or above kLargestValue.
  Mask invalid = kNoCoalition;
  /// Whether all values are whole numbers.
  bool integral = true;

  /// Takes coalitions in increasing order. The products spare nearly all of them a division, and
  /// hide at most a tie, which the earlier coalition wins anyway.
  COALIX_HOST_DEVICE void observe(Mask coalition, double value, double price) {
    if (coalition == 0 || value == kForbidden) return;
    if (!(value <= kLargestValue)) {
      invalid = coalition < invalid ? coalition : invalid;
      return;
    }
    const double size = size_of(coalition);
    if (value >= value_share.score * size) value_share.merge({value / size, coalition});
    if (value - price >= surplus_share.score * size) {
      surplus_share.merge({(value - price) / size, coalition});
    }
    lowest = value < lowest ? value : lowest;
    integral = integral && value == std::floor(value);
  }

  COALIX_HOST_DEVICE void merge(const ValueSummary& other) {
    value_share.merge(other.value_share);
    surplus_share.merge(other.surplus_share);
    lowest = other.lowest < lowest ? other.lowest : lowest;
    invalid = other.invalid < invalid ? other.invalid : invalid;
    integral = integral && other.integral;
  }
};

}  // namespace coalix::detail
