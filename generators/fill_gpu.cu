#include "cuda/grid.cuh"
#include "fill.hpp"

namespace coalix::detail {
namespace {

template <Family F>
struct Evaluate {
  Formula formula;
  double sign;

  __device__ double operator()(Mask coalition) const {
    if (coalition == 0) return 0;
    const double weight = Formula::kUsesWeight<F> ? formula.weight(coalition) : 0;
    return sign * formula.value<F>(coalition, size_of(coalition), weight);
  }
};

}  // namespace

void fill_on_gpu(const Formula& formula, Cube cube, double sign, double* out, GpuStream stream) {
  with_family(formula.family, [&](auto family) {
    tabulate(cube, Evaluate<decltype(family)::value>{formula, sign}, out, stream);
  });
}

}  // namespace coalix::detail
