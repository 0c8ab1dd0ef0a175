#pragma once

#include "dp/job.hpp"
#include "dp/monitor.hpp"

namespace coalix::detail {

/// DpKernels::split_by_levels on the CPU, for std::int32_t and double. `table` is room for the
/// copy.
template <class Score>
double split_by_levels_on_cpu(Score* natural, Score* table, const DpJob& job, int threads,
                              Monitor& monitor);

}  // namespace coalix::detail
