#pragma once

#include "base/context.hpp"
#include "device/pricing.hpp"
#include "prune/pair_matrix.hpp"

namespace coalix::detail {

/// Answers a request by branch and bound. Unlike a pass it has one bar for all sizes, since the
/// best coalitions of a size that is hopeless would be the hardest to find.
Shortlist price_pairs(const PairMatrix& matrix, const Source& source, Sense sense,
                      const PricingRequest& request, int threads, Context& context);

}  // namespace coalix::detail
