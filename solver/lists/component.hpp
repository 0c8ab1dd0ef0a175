// The independent parts of a list, and what is known about each.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/sum.hpp"
#include "model/wide_list.hpp"

namespace coalix::detail {

/// Agents who share no allowed coalition with any others.
struct Component {
  /// In increasing order.
  std::vector<int> agents;
  /// Distinct coalitions of indices into `agents`, with finite values to maximise.
  Rows rows;

  [[nodiscard]] int size() const { return static_cast<int>(agents.size()); }
};

/// A partition of a component.
struct Choice {
  /// In increasing order.
  std::vector<std::size_t> rows;
  Sum value;
};

/// What has been established about a component. It stays true however the work ends.
struct Standing {
  /// Distinct, and best first.
  std::vector<Choice> best;
  double bound = kInfinity;
  /// If there are any, no row is worth more than its members' prices.
  std::vector<double> prices;
};

/// The smallest first, and those of one size by their lowest agents.
std::vector<Component> split(int agents, const Rows& rows);

/// These rows as a partition. Empty if they are none.
std::optional<Choice> choice_of(const Component& component, std::vector<std::size_t> rows);

/// Takes each of these rows in turn if it fits. Empty if some agent is left over.
std::optional<Choice> choose_greedily(const Component& component,
                                      std::span<const std::size_t> order);

/// The `top` best partitions, found by trying them all. Empty if there are too many for that to
/// take microseconds.
std::optional<std::vector<Choice>> try_all(const Component& component, std::size_t top);

/// Prices each agent at the most that any of her coalitions is worth for each member.
std::vector<double> share_prices(const Component& component);

/// Fills in what a stop has left unknown, as well as one pass and one sort can.
void estimate(const Component& component, Standing& standing);

}  // namespace coalix::detail
