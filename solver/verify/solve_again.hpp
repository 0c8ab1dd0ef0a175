#pragma once

#include <vector>

#include "verify/checked_game.hpp"

namespace coalix::reference {

struct PlainOptimum {
  UpperBound ceiling;
  /// Within the slip of its own sum of the ceiling. Empty if there is no partition.
  std::vector<MemberList> partition;
};

/// The plain dynamic program: 3^(n−1)/2 steps, and 24 bytes a coalition. A limit of k on the number
/// of coalitions takes up to k times the steps, and 8k bytes more.
PlainOptimum solve_again(const CheckedGame& game);

}  // namespace coalix::reference
