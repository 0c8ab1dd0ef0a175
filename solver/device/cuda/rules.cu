#include "device/cuda/gpu.hpp"
#include "device/cuda/grid.cuh"

namespace coalix::detail {
namespace {

template <class Coalitions>
__global__ void enforce_kernel(const __grid_constant__ Rules rules, Coalitions coalitions,
                               const double* values, double* out) {
  const std::uint64_t i = thread_index();
  if (i < coalitions.size()) out[i] = rules.allow(coalitions[i]) ? values[i] : kForbidden;
}

template <class Coalitions>
void enforce(const Rules& rules, Coalitions coalitions, const double* values, double* out,
             GpuStream stream) {
  enforce_kernel<<<blocks_for(coalitions.size()), kScanThreads, 0, stream>>>(rules, coalitions,
                                                                             values, out);
  check_launch();
}

}  // namespace

void enforce_on_gpu(const Rules& rules, Cube coalitions, const double* values, double* out,
                    GpuStream stream) {
  enforce(rules, coalitions, values, out, stream);
}

void enforce_on_gpu(const Rules& rules, Runs coalitions, const double* values, double* out,
                    GpuStream stream) {
  enforce(rules, coalitions, values, out, stream);
}

}  // namespace coalix::detail
