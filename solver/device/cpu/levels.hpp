#pragma once

#include "base/context.hpp"
#include "device/dp_job.hpp"

namespace coalix::detail {

/// DpKernels::split_by_levels on the CPU, for std::int32_t and double. `table` is room for the
/// copy.
template <class Score>
double split_by_levels_on_cpu(Score* natural, Score* table, const DpJob& job, int threads,
                              Context& context);

}  // namespace coalix::detail
