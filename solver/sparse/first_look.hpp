// What a pass or two over the columns can tell, with no linear program: plain enumeration, a
// greedy solution by value for each row, and the bound of each row's best share (Sandholm, 2002).
#pragma once

#include <span>
#include <vector>

#include "model/set_problem.hpp"

namespace coalix::detail {

/// Offers every solution. Returns false, having offered none, if there are too many for that to
/// take microseconds.
bool enumerate(const SetProblem& problem, Incumbents& incumbents);

/// Takes each of these columns in turn if it fits and is of use. Empty if some row stays short.
std::optional<Solution> choose_greedily(const SetProblem& problem,
                                        std::span<const std::size_t> order);

/// Prices each single row at the most that any of its columns is worth for each such row.
std::vector<double> share_prices(const SetProblem& problem);

/// Offers the greedy solution, if there is one, and the bound of those prices.
void estimate(const SetProblem& problem, Incumbents& incumbents);

}  // namespace coalix::detail
