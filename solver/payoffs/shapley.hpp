// The Shapley value (Shapley, 1953): each member's mean gain over all orders of joining. From sums
// of the values by size and by member, it costs one read of the 2^k subsets of a coalition of k.
// Or it is estimated from some orders (Castro, Gómez and Tejada, 2009), each paired with its
// reverse.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "device/subset_sums.hpp"
#include "model/dice.hpp"

namespace coalix::detail {

constexpr int kMostShapleyMembers = 32;

/// For each member.
std::vector<double> shapley_value(const SubsetSums& sums);

struct ShapleyEstimate {
  std::vector<double> shares;
  /// Standard errors. They are NaN after one pair of orders.
  std::vector<double> errors;
};

/// Writes the value of the first member in this order, of the first two, and so on.
using OrderValues = std::function<void(std::span<const int> order, std::span<double> values)>;

/// For each member, from so many orders, or one more if that is odd. The shares add up to the
/// value.
ShapleyEstimate sample_shapley(std::span<const int> members, int orders, Dice& dice,
                               const OrderValues& read);

}  // namespace coalix::detail
