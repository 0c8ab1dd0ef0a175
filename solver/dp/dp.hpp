#pragma once

#include <optional>
#include <string>

#include "dp/backend.hpp"
#include "model/partition.hpp"

namespace coalix::detail {

/// Why the backend has no room for `solve_by_dp` to start. Empty if it has.
std::optional<std::string> dp_shortage(const Backend& backend, const DpJob& job);

/// Leaves the best partition in `findings`, or none if the game is infeasible.
///
/// `surveyor` makes the first pass, unless pricing has, so it should be the device that holds the
/// values. `worker` runs the DP: in 32-bit integers, and again in doubles if near-ties defeat
/// those. Throws Stopped, OutOfMemory, InvalidValue and SumOverflow.
void solve_by_dp(Backend& surveyor, Backend& worker, const DpJob& job, Monitor& monitor,
                 Findings& findings);

}  // namespace coalix::detail
