#pragma once

#include <vector>

#include "model/set_problem.hpp"

namespace coalix::detail {

/// Rows that may stay unused, and of which no column has two, such as the bidders of an XOR
/// auction. A column can carry its tie as a label, so however many there are, they need no bit of a
/// mask.
struct Ties {
  explicit Ties(const SetProblem& problem);

  std::vector<bool> is_tie;
  /// The number of other rows.
  int bits = 0;
};

}  // namespace coalix::detail
