// Kohlberg's criterion (1971): payoffs are the nucleolus if, for every level, no transfer among the
// agents helps a coalition with that much excess or more and harms none of them.
#pragma once

#include <span>

#include "verify/checked_claim.hpp"

namespace coalix::reference {

/// Excesses within `rounding` of each other count as equal. Throws Refuted and PastLimits.
void check_nucleolus(const CheckedGame& game, const CheckedPartition& partition,
                     std::span<const double> payoffs, Wide rounding);

}  // namespace coalix::reference
