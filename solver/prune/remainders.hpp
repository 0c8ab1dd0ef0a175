// Extends the reach of a search without another pass, by completing sets of survivors with the one
// coalition that they leave. It is Coalix's own, and costs a value for each such set.
#pragma once

#include "prune/pricer.hpp"
#include "sparse/survivors.hpp"

namespace coalix::detail {

/// Offers the best partition that loses less than `limit` and has just one coalition that is no
/// survivor. Returns false if it gave up, having spent `seconds` of work.
///
/// That coalition loses at least its size's cutoff, which leaves the others so little to lose that
/// there are few ways to choose them. For each, the game is asked for the value of those who
/// remain.
bool search_remainders(const PricedColumns& priced, const Selection& selection,
                       const Survivors& survivors, double limit, double seconds, Pricer& pricer,
                       Context& context, Incumbents& incumbents);

}  // namespace coalix::detail
