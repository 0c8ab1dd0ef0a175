// The DP's loops over a block of values, on the best vector unit there is.
#pragma once

#include "device/cpu/scanner.hpp"
#include "device/value_summary.hpp"

namespace coalix::detail {

/// For each of the scorings.
template <class Scoring>
void score_block(const Scoring& scoring, const ScannedBlock& block, typename Scoring::Score* out);

/// False if the summary would stay as it is, which it does for nearly every block.
bool may_change(const ValueSummary& summary, const ScannedBlock& block);

}  // namespace coalix::detail
