// Local search on pair weights, which finds good coalitions quickly and proves nothing: moves and
// mergers for partitions, and tabu search (Glover, 1989) for single coalitions. A step costs n.
#pragma once

#include <cstdint>
#include <vector>

#include "prune/pair_matrix.hpp"

namespace coalix::detail {

/// A partition that no move of one agent, and no merger, improves. Seeds give different ones.
std::vector<Mask> settle_partition(const PairMatrix& matrix, std::uint64_t seed);

/// From `start`, keeps adding or dropping the agent that does most for the value less the price,
/// without undoing recent steps. Returns the peaks on the way at which that was above `least`.
std::vector<Mask> climb(const PairMatrix& matrix, const Prices& prices, Mask start, double least);

}  // namespace coalix::detail
