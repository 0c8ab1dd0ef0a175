// Pricing on pair weights is quadratic 0-1 programming, solved by depth-first branch and bound with
// bounds on each agent's gain (Pardalos and Rodgers, 1990). A node costs n steps, and there can be
// 2^n of them.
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
