#pragma once

#include <coalix/solve.hpp>
#include <optional>

#include "dp/job.hpp"

namespace coalix::detail {

struct TimedResult {
  Result result;
  /// As the Monitor gives it. Empty if the DP did not run.
  std::optional<double> splitting_seconds;
};

/// `solve`, with the benchmark's knobs and its clock.
TimedResult solve_tuned(const Game& game, const Options& options, const Tuning& tuning);

}  // namespace coalix::detail
