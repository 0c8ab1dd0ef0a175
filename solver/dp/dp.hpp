#pragma once

#include <optional>
#include <string>

#include "device/backend.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// Why the backend has no room for `solve_by_dp` to start. Empty if it has.
std::optional<std::string> dp_shortage(const Backend& backend, const DpJob& job);

/// Leaves the best partition in `incumbents`, or none if the game is infeasible.
///
/// `first_reader` makes the first pass, unless pricing has, so it should be the device that holds
/// the values. `worker` runs the DP: in 32-bit integers, and again in doubles if near-ties defeat
/// those. Throws Stopped, OutOfMemory, InvalidValue and SumOverflow.
void solve_by_dp(Backend& first_reader, Backend& worker, const DpJob& job, Context& context,
                 Incumbents& incumbents);

}  // namespace coalix::detail
