// Puts together the shortlists of parts of a pass.
//
// A shortlist does not depend on the order in which coalitions are read, and holds all that the
// shortlist of more coalitions can want of them. So those of ranks and of rounds are simply merged.
#pragma once

#include "base/ranks.hpp"
#include "device/slices.hpp"

namespace coalix::detail {

/// Adds each rank's own to a shortlist that all of them have. Collective.
void merge_from_all(Shortlist& shortlist, const Shortlist& own, std::size_t capacity, int agents,
                    Ranks& ranks);

/// Ceilings under which a whole pass is likely to find little more than fills its capacity, going
/// by each rank's list for a sample slice, which starts at `first`. Collective.
BySize<double> guess_ceilings(const Shortlist& sample, Mask first, const PricingRequest& request,
                              int agents, Ranks& ranks);

/// Whether a pass under guessed ceilings has brought what the request itself would have.
bool is_borne_out(const Shortlist& shortlist, const BySize<double>& guess,
                  const PricingRequest& request);

}  // namespace coalix::detail
