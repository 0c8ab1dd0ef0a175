// The dynamic program over all subsets: a set's best partition is the best coalition for its
// highest agent, plus the best partition of the rest (Yeh, 1986). It takes 3^(n-1)/2 steps. It runs
// on losses rounded to integers, and settles the rounding afterwards. In 16 bits it needs 1.5 bytes
// for each coalition.
#pragma once

#include <optional>
#include <string>

#include "device/backend.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// Why the backend has no room for `solve_by_dp` to start. Empty if it has.
std::optional<std::string> dp_shortage(const Backend& backend, const DpJob& job, Ranks& ranks);

/// Whether `solve_by_dp` would go on from where an earlier call left off.
bool is_dp_begun(const Checkpoint& checkpoint);

/// Leaves the best partition in `incumbents`, or none if the game is infeasible.
///
/// `first_reader` makes the first pass, unless pricing has, so it should be the device that holds
/// the values. `worker` runs the DP: in 16-bit integers, and again in 32 bits and then in doubles
/// if near-ties defeat those. Throws Stopped, OutOfMemory, InvalidValue and SumOverflow.
void solve_by_dp(Backend& first_reader, Backend& worker, const DpJob& job, Context& context,
                 Incumbents& incumbents);

/// The whole table in doubles: the optimum of every subset of so many agents, for a job that fills
/// it that far. Throws Stopped, InvalidValue and SumOverflow.
std::vector<double> cover_by_dp(Backend& backend, const DpJob& job, int agents, Context& context);

}  // namespace coalix::detail
