// How the search branches on a game's survivors, which are many and all cover rows exactly.
//
// At each node it takes whichever of three ways has the fewest children:
//   - on the coalition of the agent who is hardest to place;
//   - on the coalition with the least share. Not every one can lose more than the average that the
//     limit leaves for a member, and no earlier option need be looked at again;
//   - on the least share among coalitions with at most a third of those who are left. Only a split
//     in two has none.
// Sizes bound what those who are left must lose, and the last coalition is looked up. The source
// and the cost are in search.hpp.
#pragma once

#include "sparse/search.hpp"
#include "sparse/survivors.hpp"

namespace coalix::detail {

/// A Search for the best partitions into survivors. The memo may come from other survivors.
bool search_survivors(const Survivors& survivors, const SearchLimits& limits, Memo& memo,
                      Context& context, Incumbents& incumbents);

}  // namespace coalix::detail
