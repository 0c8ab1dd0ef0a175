#pragma once

#include <coalix/layouts/mask.hpp>
#include <cstdint>
#include <limits>

#include "base/decimal.hpp"
#include "device/batch/job.hpp"

namespace coalix::detail {

/// The walk back through one game of a batch: the coalitions so far, in a few registers.
class Backtrack {
 public:
  /// A game whose walk `may_have_overflowed` is solved again with its values times this.
  static constexpr double kSafeScale = 1.0 / 64;

  COALIX_HOST_DEVICE explicit Backtrack(int agents) : left_((1U << agents) - 1) {}

  /// The agents who have no coalition yet.
  [[nodiscard]] COALIX_HOST_DEVICE unsigned left() const { return left_; }

  COALIX_HOST_DEVICE void take(unsigned coalition, double score) {
    left_ ^= coalition;
    leaders_ |= coalition & -coalition;
    leader_of_ |= nibbles(coalition) * lowest_agent(coalition);
    const double sum = sum_ + score;
    const double kept = sum - sum_;
    lost_ += (sum_ - (sum - kept)) + (score - kept);
    sum_ = sum;
    decimal_.add(score);
  }

  /// Whether the partition is forbidden, or so bad that a better one's sum may have been cut short.
  [[nodiscard]] COALIX_HOST_DEVICE bool may_have_overflowed() const { return !(sum_ > -1e308); }

  /// The sum of the values, if scores are `factor` times those. NaN if one is forbidden.
  [[nodiscard]] COALIX_HOST_DEVICE double value(double factor) const {
    if (!is_allowed()) return std::numeric_limits<double>::quiet_NaN();
    return (decimal_.is_exact() ? decimal_.sum() : sum_ + lost_) / factor + 0.0;
  }

  [[nodiscard]] COALIX_HOST_DEVICE std::int8_t label(int agent) const {
    const auto leader = static_cast<int>(leader_of_ >> 4 * agent & 15);
    return static_cast<std::int8_t>(is_allowed() ? size_of(leaders_ & ((1U << leader) - 1)) : -1);
  }

 private:
  static_assert(kMaxBatchAgents <= 16, "an agent's number must fit four bits");

  /// Moves bit i to bit 4i.
  COALIX_HOST_DEVICE static std::uint64_t nibbles(std::uint64_t set) {
    set = (set | set << 24) & 0x000000ff000000ff;
    set = (set | set << 12) & 0x000f000f000f000f;
    set = (set | set << 6) & 0x0303030303030303;
    return (set | set << 3) & 0x1111111111111111;
  }

  [[nodiscard]] COALIX_HOST_DEVICE bool is_allowed() const { return sum_ > kForbidden; }

  unsigned left_;
  /// The lowest members of the coalitions, and in four bits for each agent that of hers.
  unsigned leaders_ = 0;
  std::uint64_t leader_of_ = 0;
  /// The scores' sum, and what rounding has taken from it.
  double sum_ = 0;
  double lost_ = 0;
  DecimalUnits decimal_;
};

}  // namespace coalix::detail
