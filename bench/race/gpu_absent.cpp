// Stands in for gpu_ceiling.cu in a build without CUDA.
#include "device/cuda/gpu.hpp"
#include "race/ceiling.hpp"

namespace coalix::detail {

double gpu_add_max_rate() { throw NoGpu("this build of Coalix was made without CUDA"); }

}  // namespace coalix::detail
