// Stands in for gpu_ceiling.cu in a build without CUDA.
#include "device/cuda/gpu.hpp"
#include "race/ceiling.hpp"

namespace coalix::detail {

template <class Score>
double gpu_add_max_rate() {
  throw NoGpu("this build of Coalix was made without CUDA");
}

template double gpu_add_max_rate<std::int16_t>();
template double gpu_add_max_rate<std::int32_t>();

}  // namespace coalix::detail
