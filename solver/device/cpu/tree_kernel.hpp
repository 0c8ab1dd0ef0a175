// The steps of both trees, and of the tabu search, on the CPU's vectors.
#pragma once

#include <cstddef>
#include <span>

#include "device/tree/group_tree.hpp"
#include "device/tree/price_tree.hpp"

namespace coalix::detail {

/// How many tasks of a PriceTree one call takes at most. It takes one of a GroupTree.
std::size_t price_lanes();

/// The scratch is aligned for any vector.
void expand_on_cpu(const PriceTree& tree, std::span<const NodeTask> tasks, const Effort& effort,
                   std::byte* scratch, NodeOutcome* outcomes);
void expand_on_cpu(const GroupTree& tree, std::span<const NodeTask> tasks, const Effort& effort,
                   std::byte* scratch, NodeOutcome* outcomes);

/// An amount for each column of a set.
struct SetAmount {
  const NodeWord* set;
  int amount;
};

/// Adds those to the scores, of which there is one for each bit of a set. Returns the first column
/// whose score is then highest.
int add_and_find_best(std::span<const SetAmount> amounts, std::span<int> scores);

}  // namespace coalix::detail
