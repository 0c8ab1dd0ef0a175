// Stands in for fill_gpu.cu in a build without CUDA, where no GPU backend exists to call it.
#include <stdexcept>

#include "fill.hpp"

namespace coalix::detail {

void fill_on_gpu(const Formula& /*formula*/, Cube /*cube*/, double /*sign*/, double* /*out*/,
                 GpuStream /*stream*/) {
  throw std::logic_error("this build of Coalix was made without CUDA");
}

void fill_on_gpu(const Formula& formula, Runs /*coalitions*/, double sign, double* out,
                 GpuStream stream) {
  fill_on_gpu(formula, Cube{}, sign, out, stream);
}

}  // namespace coalix::detail
