// Batches on the GPU, as the rest of the library sees them. A build without CUDA has this too.
#pragma once

#include <cstddef>

#include "base/context.hpp"
#include "device/batch/job.hpp"

namespace coalix::detail {

/// Solves games of up to kMaxBatchAgents on the GPU that holds them, or else on the current one.
/// Keeps `record.finished` and its upload time true. Throws NoGpu, Stopped and FaultyGame.
void solve_batch_on_gpu(const BatchJob& job, Context& context, BatchResult& record);

/// memcpy and memset, for a destination in host memory or on that GPU.
void copy_anywhere(int device, void* to, const void* from, std::size_t bytes);
void set_anywhere(int device, void* to, int byte, std::size_t bytes);

}  // namespace coalix::detail
