// Kohlberg's criterion (1971): payoffs are the nucleolus if, for every level, no transfer among the
// agents helps a coalition with that much excess or more and harms none of them.
#pragma once

#include <span>

#include "verify/checked_claim.hpp"

namespace coalix::reference {

/// All agents together count as a coalition that could leave, unless they are the partition or may
/// not be.
inline bool may_all_leave(const CheckedGame& game, const CheckedPartition& partition) {
  return partition.coalitions.size() > 1 && game.rules().min_coalitions() <= 1;
}

/// That no payoffs lower `epsilon`, the greatest excess, or else that it has no floor; and that
/// none that keep it are nearer to the fair shares. Otherwise as below.
void check_core_point(const CheckedGame& game, const CheckedPartition& partition,
                      std::span<const double> payoffs, std::optional<double> epsilon,
                      Wide rounding);

/// Excesses within `rounding` of each other count as equal. Throws Refuted and PastLimits.
void check_nucleolus(const CheckedGame& game, const CheckedPartition& partition,
                     std::span<const double> payoffs, Wide rounding);

}  // namespace coalix::reference
