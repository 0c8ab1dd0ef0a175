#pragma once

#include <cmath>
#include <coalix/layouts/host_device.hpp>
#include <compare>

#include "base/numbers.hpp"

namespace coalix::detail {

/// A compensated sum: twice a double's digits, so that large terms do not swamp small ones.
class Sum {
 public:
  Sum() = default;
  COALIX_HOST_DEVICE explicit Sum(double term) : high_(term) {}

  COALIX_HOST_DEVICE Sum& operator+=(double term) {
    const Sum step = exact_sum(high_, term);
    *this = exact_sum(step.high_, step.low_ + low_);
    return *this;
  }

  COALIX_HOST_DEVICE Sum& operator+=(Sum other) { return (*this += other.high_) += other.low_; }
  Sum& operator-=(Sum other) { return (*this += -other.high_) += -other.low_; }
  friend Sum operator-(Sum a, Sum b) { return a -= b; }

  [[nodiscard]] Sum times(double factor) const {
    const double product = high_ * factor;
    if (!std::isfinite(product)) return Sum(product);
    return Sum(product) += std::fma(high_, factor, -product) + low_ * factor;
  }

  /// Whether adding this term would lose nothing.
  [[nodiscard]] bool holds(double term) const {
    const Sum step = exact_sum(high_, term);
    return std::isfinite(step.high_) && exact_sum(step.low_, low_).low_ == 0;
  }

  /// The nearest double.
  [[nodiscard]] double rounded() const { return high_; }

  /// The nearest that is no less.
  [[nodiscard]] double rounded_up() const { return low_ > 0 ? next_above(high_) : high_; }

  /// What `rounded` leaves out.
  [[nodiscard]] double remainder() const { return low_; }

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the comparison with 0 for a pointer's
  auto operator<=>(const Sum&) const = default;

 private:
  /// Knuth's TwoSum.
  COALIX_HOST_DEVICE static Sum exact_sum(double a, double b) {
    Sum sum;
    sum.high_ = a + b;
    if (std::isfinite(sum.high_)) {
      const double b_part = sum.high_ - a;
      sum.low_ = (a - (sum.high_ - b_part)) + (b - b_part);
    }
    return sum;
  }

  double high_ = 0;
  double low_ = 0;
};

}  // namespace coalix::detail
