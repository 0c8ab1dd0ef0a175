#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "lists/component.hpp"

namespace coalix::detail {

/// The best few allocations so far, and what a further one has to beat.
struct Leaders {
  std::size_t top = 1;
  /// Whether all values are whole numbers.
  bool whole = false;
  /// The most values in an allocation that can differ from another's.
  int terms = 1;
  /// Distinct, and best first.
  std::vector<Choice> best = {};
  /// Their rows. Sums in different orders can differ, so values do not tell.
  std::set<std::vector<std::size_t>> known = {};

  void offer(Choice choice);

  /// What is worth no more than this is no better than the last that is wanted, or better by mere
  /// rounding. Empty until so many are known.
  [[nodiscard]] std::optional<Sum> bar() const;

  /// What loses this much or more against a total price does not clear the bar.
  [[nodiscard]] double gap(Sum total) const;
};

/// Turns what a method has chosen into what the leaders hold.
using Translation = std::function<Choice(Choice)>;

/// The next best bid for the very same items.
struct StandIn {
  std::size_t row = 0;
  Sum loss;
};

using NextStandIn = std::function<std::optional<StandIn>(std::size_t place, std::size_t row)>;

/// Methods see only the best of the bids for the same items. Given their `top` best choices, this
/// finds the `top` best among all bids. Rows keep their places.
std::vector<Choice> with_stand_ins(std::span<const Choice> best, std::size_t top,
                                   const NextStandIn& next);

}  // namespace coalix::detail
