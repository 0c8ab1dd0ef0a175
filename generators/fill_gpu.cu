#include "cuda/grid.cuh"
#include "fill.hpp"

namespace coalix::detail {
namespace {

template <Family F>
struct Evaluate {
  Formula formula;
  double sign;

  __device__ double operator()(Mask coalition) const {
    return formula.signed_value<F>(coalition, sign);
  }
};

template <class Coalitions>
void fill(const Formula& formula, Coalitions coalitions, double sign, double* out,
          GpuStream stream) {
  with_family(formula.family, [&](auto family) {
    tabulate(coalitions, Evaluate<decltype(family)::value>{formula, sign}, out, stream);
  });
}

}  // namespace

void fill_on_gpu(const Formula& formula, Cube cube, double sign, double* out, GpuStream stream) {
  fill(formula, cube, sign, out, stream);
}

void fill_on_gpu(const Formula& formula, std::span<const Mask> coalitions, double sign, double* out,
                 GpuStream stream) {
  fill(formula, coalitions, sign, out, stream);
}

}  // namespace coalix::detail
