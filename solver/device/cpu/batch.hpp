#pragma once

#include "base/context.hpp"
#include "device/batch/job.hpp"

namespace coalix::detail {

/// Solves games of up to kMaxBatchAgents, and keeps `record.finished` true.
/// Throws Stopped and FaultyGame.
void solve_batch_on_cpu(const BatchJob& job, Context& context, BatchResult& record);

}  // namespace coalix::detail
