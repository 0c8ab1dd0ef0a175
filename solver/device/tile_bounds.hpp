// How a pass skips values, on either device.
//
// A tile is a run of 2^bits coalitions. A coalition's rating is its loss less what the request
// expects of its size, and a tile's is the least of those. A summary is every tile's rating under
// some earlier request. Prices move little from pass to pass, so it rules most tiles out.
#pragma once

#include <vector>

#include "device/slices.hpp"

namespace coalix::detail {

/// If a summary would leave more than this share of the tiles to read, a new one is made.
constexpr double kMostToReread = 0.25;

class TileBounds {
 public:
  /// For ratings that were made under `rated`, and a pass with these prices.
  TileBounds(int agents, int bits, const Prices& prices, const PricingRequest& rated);

  /// In prices, since the ratings were made.
  [[nodiscard]] const Prices& rises() const { return rises_; }

  /// By the size of a tile's first coalition: the most that its rating plus that coalition's rise
  /// can be, if any coalition of the tile is to lose no more than the bar for its size.
  [[nodiscard]] BySize<double> limits(const BySize<double>& bars) const;

 private:
  int agents_;
  int bits_;
  BySize<double> expected_;
  double magnitude_;
  Prices rises_;
  /// The least rise among the subsets of each size of a tile's agents.
  BySize<double> least_rises_{};
};

/// Which slices a summary has ratings for, and under what request.
class RatedSlices {
 public:
  [[nodiscard]] const PricingRequest& request() const { return request_; }
  [[nodiscard]] bool include(const Slices& slices) const;

  /// Before ratings are written. Those under any other request no longer count.
  void begin(const PricingRequest& request);
  void add(const Slices& slices);

 private:
  PricingRequest request_;
  std::vector<bool> is_rated_;
};

}  // namespace coalix::detail
