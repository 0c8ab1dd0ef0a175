#pragma once

#include <string>
#include <vector>

#include "verify/checked_claim.hpp"

namespace coalix::reference {

/// Checks the payoffs by the rule that the claim names, or that there are none by that rule, and
/// adds what it finds. Throws Refuted and PastLimits.
void check_payoffs(const CheckedGame& game, const CheckedClaim& claim,
                   std::vector<std::string>& findings);

}  // namespace coalix::reference
