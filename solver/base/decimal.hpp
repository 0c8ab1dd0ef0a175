// Money is decimal, and doubles are not: 10.1 + 20.2 is 30.299999999999997. A double that is the
// nearest to a decimal of a few places is taken to mean that decimal.
#pragma once

#include <cmath>
#include <coalix/layouts/host_device.hpp>

#include "base/sum.hpp"

namespace coalix::detail {

/// Up to nine places.
constexpr double kFinestDecimalScale = 1e9;

/// Adds up decimals exactly, as a whole number of units of their last place.
class DecimalUnits {
 public:
  /// Once a term is no such decimal, or the digits outgrow a double, the sum is lost.
  COALIX_HOST_DEVICE void add(double term, double times = 1) {
    if (!is_exact()) return;
    if (!is_multiple(term, scale_)) {
      // Most values that are no decimals leave by the first test.
      if (std::abs(term) < kMostUnits / kFinestDecimalScale &&
          !is_multiple(term, kFinestDecimalScale)) {
        scale_ = 0;
        return;
      }
      for (; scale_ <= kFinestDecimalScale && !is_multiple(term, scale_); scale_ *= 10) {
        units_ *= 10;
      }
    }
    const double units = std::rint(term * scale_) * times;
    if (scale_ > kFinestDecimalScale || !(std::abs(units_) + std::abs(units) < kMostUnits)) {
      scale_ = 0;
    }
    units_ += units;
  }

  [[nodiscard]] COALIX_HOST_DEVICE bool is_exact() const { return scale_ > 0; }

  /// If exact: how many units make 1, and the double nearest to the sum.
  [[nodiscard]] COALIX_HOST_DEVICE double scale() const { return scale_; }
  [[nodiscard]] COALIX_HOST_DEVICE double sum() const { return units_ / scale_; }

 private:
  /// Below this, no two decimals share a double, and a product with the scale rounds to the units.
  static constexpr double kMostUnits = 0x1p51;

  COALIX_HOST_DEVICE static bool is_multiple(double term, double scale) {
    return std::rint(term * scale) / scale == term;
  }

  double units_ = 0;
  double scale_ = 1;
};

/// A sum for users to see: the exact decimal if its terms are decimals, and otherwise a Sum.
class Total {
 public:
  Total() = default;
  explicit Total(double term) { *this += term; }

  /// `times` is a whole number.
  Total& add(double term, double times) {
    decimal_.add(term, times);
    binary_ += term * times;
    if (std::isfinite(term)) binary_ += std::fma(term, times, -term * times);
    return *this;
  }

  Total& operator+=(double term) { return add(term, 1); }
  Total& operator-=(double term) { return add(term, -1); }
  Total& operator+=(const Total& other) { return add(other, 1); }
  Total& operator-=(const Total& other) { return add(other, -1); }
  friend Total operator-(Total a, const Total& b) { return a -= b; }

  [[nodiscard]] double rounded() const {
    return decimal_.is_exact() ? decimal_.sum() : binary_.rounded();
  }

 private:
  Total& add(const Total& other, double sign) {
    if (other.decimal_.is_exact()) {
      decimal_.add(other.decimal_.sum(), sign);
    } else {
      decimal_ = other.decimal_;
    }
    (binary_ += sign * other.binary_.rounded()) += sign * other.binary_.remainder();
    return *this;
  }

  DecimalUnits decimal_;
  Sum binary_;
};

/// For what was divided or solved for: 0 or the decimal of a few places that lies within `noise`,
/// if there is one. Places so fine that one would often lie there by chance do not count.
inline double without_noise(double amount, double noise) {
  constexpr double kMostChance = 1e-3;
  if (std::abs(amount) <= noise) return 0;
  double scale = 1;
  while (scale < kFinestDecimalScale && 10 * scale * noise <= kMostChance) scale *= 10;
  const double decimal = std::rint(amount * scale) / scale;
  return scale * noise <= kMostChance && std::abs(decimal - amount) <= noise ? decimal : amount;
}

}  // namespace coalix::detail
