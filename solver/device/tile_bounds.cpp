#include "device/tile_bounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coalix::detail {

TileBounds::TileBounds(int agents, int bits, const Prices& prices, const PricingRequest& rated)
    : agents_(agents),
      bits_(bits),
      expected_(rated.expected),
      magnitude_(prices.magnitude() + rated.prices.magnitude()),
      rises_(prices) {
  for (int i = 0; i < kMaskBits; ++i) rises_.of_agent[i] -= rated.prices.of_agent[i];
  auto inner = rises_.of_agent;
  std::sort(inner.begin(), inner.begin() + bits);
  std::partial_sum(inner.begin(), inner.begin() + bits, least_rises_.begin() + 1);
}

/// A coalition loses at least its tile's rating, plus what was expected of its size, plus the rise
/// in its price since. The margin is several times what rounding can do to that.
BySize<double> TileBounds::limits(const BySize<double>& bars) const {
  BySize<double> highest = for_every_size(-kInfinity);
  for (int size = 1; size <= agents_; ++size) {
    if (bars[size] == -kInfinity) continue;
    const double margin = 0x1p-46 * (magnitude_ + std::abs(bars[size]) + std::abs(expected_[size]));
    const double room =
        bars[size] < kLargestLoss ? bars[size] - expected_[size] + margin : kInfinity;
    for (int inner = 0; inner <= std::min(bits_, size); ++inner) {
      highest[size - inner] = std::max(highest[size - inner], room - least_rises_[inner]);
    }
  }
  return highest;
}

bool RatedSlices::include(const Slices& slices) const {
  for (std::uint64_t i = 0; i < slices.count(); ++i) {
    const std::uint64_t slice = slices.first_of(i) >> slices.bits();
    if (slice >= is_rated_.size() || !is_rated_[slice]) return false;
  }
  return slices.count() > 0;
}

void RatedSlices::begin(const PricingRequest& request) {
  const bool is_same =
      request.prices.of_agent == request_.prices.of_agent && request.expected == request_.expected;
  if (!is_same) is_rated_.clear();
  request_ = request;
}

void RatedSlices::add(const Slices& slices) {
  for (std::uint64_t i = 0; i < slices.count(); ++i) {
    const std::uint64_t slice = slices.first_of(i) >> slices.bits();
    if (slice >= is_rated_.size()) is_rated_.resize(slice + 1);
    is_rated_[slice] = true;
  }
}

}  // namespace coalix::detail
