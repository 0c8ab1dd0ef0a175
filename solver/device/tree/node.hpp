// What the nodes of both trees have in common. Values and bounds are whole numbers, which doubles
// add up exactly in any order.
#pragma once

#include <cstdint>

#include "base/numbers.hpp"

namespace coalix::detail {

/// A node is an array of these. Each tree says how many, and what they mean.
using NodeWord = std::int32_t;

/// The parts of a node are padded to a multiple of 32 bytes.
constexpr int kNodeAlignment = 8;

constexpr int padded(int words) {
  return (words + kNodeAlignment - 1) / kNodeAlignment * kNodeAlignment;
}

struct NodeTask {
  NodeWord* node;
  /// Room for a second node. With none, the node is worked on but not split.
  NodeWord* spare;
};

struct Effort {
  /// Solutions that are worth no more than this are not wanted.
  double bar;
  /// How long to work on each node, in the tree's own steps.
  int steps;
};

struct NodeOutcome {
  /// Bounds on the solutions that are left in the node, and on those that moved to the spare.
  double node = -kInfinity;
  double spare = -kInfinity;
  /// The value of the solution that the node has come to, if it has.
  double found = -kInfinity;
};

}  // namespace coalix::detail
