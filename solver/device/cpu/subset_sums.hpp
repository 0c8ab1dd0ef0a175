#pragma once

#include <functional>

#include "base/context.hpp"
#include "device/subset_sums.hpp"
#include "model/cube.hpp"

namespace coalix::detail {

/// The values of a run of subsets, by their members' places. It may write them to the scratch.
using SubsetReader = std::function<const double*(Cube places, double* scratch)>;

/// Reads each value once. The sums do not depend on the number of threads. Throws Stopped.
SubsetSums sum_subsets(int members, const SubsetReader& read, int threads, Context& context);

}  // namespace coalix::detail
