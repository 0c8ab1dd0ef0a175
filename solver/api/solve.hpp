#pragma once

#include <coalix/solve.hpp>

#include "base/context.hpp"
#include "device/dp_job.hpp"

namespace coalix::detail {

/// The heart of `solve`, with the benchmark's knobs, and under limits that it may share with
/// others.
Result solve_within(const Game& game, const Options& options, const Tuning& tuning,
                    Context& context);

}  // namespace coalix::detail
