// What a pass over the values is asked for, and what it brings back.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "model/prices.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// Something for each size of coalition.
template <class T>
using BySize = std::array<T, kMaskBits + 1>;

template <class T>
constexpr BySize<T> for_every_size(T value) {
  BySize<T> all{};
  all.fill(value);
  return all;
}

/// Larger losses count as this one, which keeps them lower bounds and their sums finite.
constexpr double kLargestLoss = 1e305;

/// The loss of a coalition that is allowed. With prices on their grid, it is rounded only once.
COALIX_HOST_DEVICE inline double loss_of(double price, double value) {
  const double loss = price - value;
  return loss < kLargestLoss ? loss : kLargestLoss;
}

/// Decides among equal losses, as if at random. A coalition and its complement draw adjacent lots,
/// so that a few out of many ties still hold partitions.
COALIX_HOST_DEVICE inline std::uint64_t lot_of(Mask coalition, Mask all) {
  return scramble(contains(coalition, 0) ? all ^ coalition : coalition) << 1 | (coalition & 1);
}

struct Candidate {
  Mask coalition = 0;
  double value = 0;
  double loss = 0;
};

/// The order of a shortlist: by size, then the best first.
struct CandidateOrder {
  Mask all;

  COALIX_HOST_DEVICE bool operator()(const Candidate& a, const Candidate& b) const {
    if (size_of(a.coalition) != size_of(b.coalition)) {
      return size_of(a.coalition) < size_of(b.coalition);
    }
    if (a.loss != b.loss) return a.loss < b.loss;
    const std::uint64_t lot_a = lot_of(a.coalition, all);
    const std::uint64_t lot_b = lot_of(b.coalition, all);
    return lot_a != lot_b ? lot_a < lot_b : a.coalition < b.coalition;
  }
};

/// Sums of marks are taken modulo this prime.
constexpr std::uint64_t kMarkModulus = (std::uint64_t{1} << 61) - 1;

COALIX_HOST_DEVICE inline std::uint64_t add_marks(std::uint64_t a, std::uint64_t b) {
  return a + b < kMarkModulus ? a + b : a + b - kMarkModulus;
}

/// Passes over the coalitions whose members' marks add up to 0, if it is on.
struct SpanFilter {
  bool is_on = false;
  std::array<std::uint64_t, kMaskBits> marks{};

  [[nodiscard]] COALIX_HOST_DEVICE bool admits(Mask coalition) const {
    if (!is_on) return true;
    std::uint64_t sum = 0;
    for (; coalition != 0; coalition &= coalition - 1) {
      sum = add_marks(sum, marks[lowest_agent(coalition)]);
    }
    return sum != 0;
  }
};

/// Some of a pass's turns, in each of which it reads a slice: `begin`, and each `stride`-th after
/// it up to `end`.
struct Turns {
  std::uint64_t begin = 0;
  std::uint64_t end = ~std::uint64_t{0};
  std::uint64_t stride = 1;
};

/// Asks for the coalitions that lose least.
struct PricingRequest {
  Prices prices;
  /// Higher losses are not wanted.
  BySize<double> ceilings = for_every_size(kInfinity);
  /// If more coalitions than this are wanted, each size keeps its best, up to an equal quota
  /// and one more.
  std::size_t capacity = 0;
  /// A finite guess at the least losses. It changes only the speed.
  BySize<double> expected{};
  /// Only passes heed these.
  SpanFilter filter = {};
  Turns turns = {};
};

/// The answer to a PricingRequest. It does not depend on the order in which coalitions were looked
/// at.
struct Shortlist {
  /// In CandidateOrder.
  std::vector<Candidate> candidates;
  /// What an allowed coalition that was left out loses at least.
  BySize<double> cutoffs{};
  /// Values are multiples of this, if it is not 0.
  double step = 0;

  static auto fields(auto& self) { return std::tie(self.candidates, self.cutoffs, self.step); }

  [[nodiscard]] std::span<const Candidate> of_size(int size) const {
    return std::ranges::equal_range(candidates, size, {},
                                    [](const Candidate& c) { return size_of(c.coalition); });
  }
};

/// What a coalition has to match to enter a shortlist that is being drawn up. Thresholds only fall.
struct Thresholds {
  Mask all = 0;
  BySize<double> losses{};
  SpanFilter filter = {};
  BySize<std::uint64_t> lots = for_every_size(~std::uint64_t{0});

  [[nodiscard]] COALIX_HOST_DEVICE bool admit(Mask coalition, double loss) const {
    const int size = size_of(coalition);
    return loss <= losses[size] && (loss < losses[size] || lot_of(coalition, all) <= lots[size]) &&
           filter.admits(coalition);
  }

  /// Shuts out what is worse than this candidate.
  void lower_to(const Candidate& last) {
    losses[size_of(last.coalition)] = last.loss;
    lots[size_of(last.coalition)] = lot_of(last.coalition, all);
  }
};

/// The largest quota for each size under which so many candidates fit the capacity; at least 1.
COALIX_HOST_DEVICE inline std::size_t quota_for(const BySize<std::size_t>& counts,
                                                std::size_t capacity) {
  std::size_t quota = 0;
  std::size_t step = 1;
  while (step <= capacity / 2) step *= 2;
  for (; step > 0; step /= 2) {
    std::size_t kept = 0;
    for (const std::size_t count : counts) kept += count < quota + step ? count : quota + step;
    if (kept <= capacity) quota += step;
  }
  return quota > 0 ? quota : 1;
}

/// What a pass finds out about the values themselves.
struct Inspection {
  /// The first coalition whose value is NaN or above kLargestValue.
  Mask invalid = kNoCoalition;
  bool integral = true;

  /// Returns whether the coalition can be a candidate.
  COALIX_HOST_DEVICE bool observe(Mask coalition, double value) {
    if (coalition == 0 || value == kForbidden) return false;
    if (!(value <= kLargestValue)) {
      invalid = coalition < invalid ? coalition : invalid;
      return false;
    }
    integral = integral && value == std::floor(value);
    return true;
  }

  COALIX_HOST_DEVICE void merge(const Inspection& other) {
    invalid = other.invalid < invalid ? other.invalid : invalid;
    integral = integral && other.integral;
  }
};

/// Visits 0 to count − 1, a power of two, in an order that is spread evenly at every moment. That
/// lets bars fall early even if the values rise with the masks.
COALIX_HOST_DEVICE constexpr std::uint64_t scattered(std::uint64_t index, std::uint64_t count) {
  return index * (static_cast<std::uint64_t>(0.618 * static_cast<double>(count)) | 1) & (count - 1);
}

}  // namespace coalix::detail
