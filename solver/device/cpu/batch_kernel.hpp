#pragma once

#include <cstddef>

#include "device/batch/job.hpp"

namespace coalix::detail {

/// The games that one call solves: as many as the widest vector has lanes.
constexpr std::size_t kGroupSize = 8;

struct Group {
  /// kGroupSize tables, end to end.
  const double* tables;
  /// How many of them are games that want an answer.
  std::size_t count;
  int agents;
  Sense sense;
  Answers answers;
};

/// In doubles: for each game its scores, and the best for each set without the last agent.
constexpr std::size_t group_workspace(int agents) {
  return kGroupSize * (bit(agents) + (bit(agents) + 1) / 2);
}

/// Returns a bit for each game that is faulty. The workspace is aligned for any vector.
unsigned solve_group(const Group& group, double* workspace);

}  // namespace coalix::detail
