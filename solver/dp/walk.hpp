// From the DP's table of scores back to a partition. The scores are upper bounds, so this is branch
// and bound with a nearly perfect heuristic (Hart, Nilsson and Raphael, 1968), and a memo. Without
// near-ties it costs one or two reads of the values.
#pragma once

#include "dp/subset_table.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// Follows the best scores, then tries in the original values whatever else the rounding of the
/// scores cannot rule out, and offers the best. Returns false if near-ties would make that take
/// more than half of a round in 32 bits, or thousands tie for one choice, or the memo
/// grows too large.
template <class Score>
bool walk_back(const SubsetTable<Score>& table, const Quantiser<Score>& quantiser, Backend& backend,
               int agents, Context& context, Incumbents& incumbents);

}  // namespace coalix::detail
