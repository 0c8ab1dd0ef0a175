#pragma once

#include "batch/job.hpp"
#include "dp/monitor.hpp"

namespace coalix::detail {

/// Solves games of up to kMaxBatchAgents, and keeps `record.finished` true.
/// Throws Stopped and FaultyGame.
void solve_batch_on_cpu(const BatchJob& job, Monitor& monitor, BatchResult& record);

}  // namespace coalix::detail
