// From the DP's table of scores to the best few partitions, each by one detour from an earlier one
// (Lawler, 1972). A partition costs at most one scan of the choices for each of its coalitions.
#pragma once

#include "dp/subset_table.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// Offers partitions in the order of their scores until the rounding of those leaves no doubt about
/// the incumbents. Returns false if near-ties overran the budget first.
template <class Score>
bool offer_ranked(const SubsetTable<Score>& table, const Quantiser<Score>& quantiser,
                  Backend& backend, int agents, Context& context, Incumbents& incumbents);

/// Scores that are the values need only as many as the incumbents keep.
void offer_ranked(const SubsetTable<double>& table, Backend& backend, int agents, Context& context,
                  Incumbents& incumbents);

}  // namespace coalix::detail
