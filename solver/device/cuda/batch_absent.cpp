// Stands in for batch.cpp in a build without CUDA, where gpu_info throws NoGpu.
#include "device/cuda/batch.hpp"
#include "device/cuda/gpu.hpp"

namespace coalix::detail {

void solve_batch_on_gpu(const BatchJob& /*job*/, Context& /*context*/, BatchResult& /*record*/) {
  gpu_info();
}

void copy_anywhere(int /*device*/, void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) {
  gpu_info();
}

void set_anywhere(int /*device*/, void* /*to*/, int /*byte*/, std::size_t /*bytes*/) { gpu_info(); }

}  // namespace coalix::detail
