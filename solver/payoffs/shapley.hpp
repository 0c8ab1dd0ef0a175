// The Shapley value (Shapley, 1953): each member's mean gain over all orders of joining. From sums
// of the values by size and by member, it costs one read of the 2^k subsets of a coalition of k.
#pragma once

#include <coalix/layouts/mask.hpp>
#include <coalix/solve.hpp>
#include <functional>
#include <span>
#include <vector>

namespace coalix::detail {

constexpr int kMostShapleyMembers = 32;

/// Each member's Shapley value in a game of up to kMostShapleyMembers. `read` writes the values of
/// the masks first, first + 1 and so on. It is asked for each mask once, in order, and what it
/// gives for the empty coalition is ignored.
std::vector<double> shapley_value(
    int members, const std::function<void(Mask first, std::span<double> values)>& read);

/// The members at these places.
std::vector<int> subset_of(std::span<const int> members, Mask places);

/// As `read` above, for the masks of places in `members`.
using SubsetValues =
    std::function<void(std::span<const int> members, Mask first, std::span<double> values)>;

/// Shares each coalition's value by the Shapley value of its subgame. Throws NoPayoffs if a subset
/// has no finite value, or a coalition is too large.
std::vector<double> shapley_payoffs(const Game& game, std::span<const Coalition> partition,
                                    const SubsetValues& read);

}  // namespace coalix::detail
