// All kernels are compiled for the same GPUs, so one can speak for the rest.
#include "device/cuda/runtime.hpp"

namespace coalix::detail {
namespace {

__global__ void probe_kernel() {}

}  // namespace

cudaError_t load_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, probe_kernel);
}

}  // namespace coalix::detail
