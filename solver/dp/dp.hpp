#pragma once

#include <exception>

#include "dp/backend.hpp"
#include "model/partition.hpp"

namespace coalix::detail {

/// The best partition's value is too far below zero for a double.
struct SumOverflow : std::exception {};

/// Throws OutOfMemory unless the backend has room for `solve_by_dp` to start.
void require_dp_memory(const Backend& backend, const DpJob& job);

/// Leaves the best partition in `findings`, or none if the game is infeasible.
///
/// `surveyor` makes the first pass, so it should be the device that holds the values. `worker`
/// runs the DP: in 32-bit integers, and again in doubles if near-ties defeat those.
/// Throws Stopped, OutOfMemory, InvalidValue and SumOverflow.
void solve_by_dp(Backend& surveyor, Backend& worker, const DpJob& job, Monitor& monitor,
                 Findings& findings);

}  // namespace coalix::detail
