#pragma once

#include "pricing/effort.hpp"
#include "pricing/pair_matrix.hpp"
#include "pricing/sieve.hpp"

namespace coalix::detail {

/// Answers a sieve by branch and bound. Unlike a pass it has one bar for all sizes, since the best
/// coalitions of a size that is hopeless would be the hardest to find.
Shortlist sift_pairs(const PairMatrix& matrix, const Source& source, Sense sense,
                     const Sieve& sieve, int threads, Effort& effort);

}  // namespace coalix::detail
