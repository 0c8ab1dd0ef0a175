// The dynamic program over subsets of the goods: one convolution for each bidder.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "auction/leaders.hpp"
#include "auction/venue.hpp"
#include "model/prices.hpp"

namespace coalix::detail {

/// Bidders who each win one bundle or none. In a Choice, each has her bundle's mask as her row.
struct Valuations {
  /// At least one. Their agents are the goods, and the empty bundle's value is ignored.
  std::vector<const Source*> tables;
  /// What each bidder is worth without goods, and each good without a bidder. All are 0 or more.
  std::vector<double> idle;
  std::vector<double> unsold;

  [[nodiscard]] int bidders() const { return static_cast<int>(tables.size()); }
  [[nodiscard]] int goods() const { return static_cast<int>(unsold.size()); }

  /// `bids` is the sum of the values of the bundles that are not empty.
  [[nodiscard]] Choice choice(std::vector<std::size_t> bundles, Sum bids,
                              std::optional<int> absent) const;
};

/// Prices that are no less than what an unsold good is worth, and for each bidder the most that she
/// gains at them, idle or not.
struct Ceiling {
  Prices prices;
  std::vector<double> surpluses;

  [[nodiscard]] Sum total() const;
};

/// What the DP takes in all. With `absences`, that includes leaving out each bidder in turn.
DpDemand demand_of(int goods, int bidders, bool absences);

class Convolver {
 public:
  /// `gap` is the most that any allocation that will be sought can lose against the ceiling. It may
  /// be infinite. Throws NoGpu and OutOfMemory.
  Convolver(Valuations valuations, Ceiling ceiling, double gap, bool absences, Venue& venue);
  Convolver(const Convolver&) = delete;
  Convolver& operator=(const Convolver&) = delete;
  ~Convolver();

  /// Offers allocations until no other can clear the bar. Calls share their tables.
  void improve(std::optional<int> absent, Leaders& leaders,
               const Translation& translate = std::identity());

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace coalix::detail
