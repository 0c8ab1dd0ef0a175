#pragma once

#include <coalix/solve.hpp>
#include <optional>

#include "device/dp_job.hpp"

namespace coalix::detail {

struct TimedResult {
  Result result;
  /// As the Context gives it. Empty if the DP did not run.
  std::optional<double> splitting_seconds;
};

/// The heart of `solve`, with the benchmark's knobs and its clock, for games that fit masks. It
/// adds no payoffs, and may leave an infeasible result without a message.
TimedResult solve_tuned(const Game& game, const Options& options, const Tuning& tuning);

}  // namespace coalix::detail
