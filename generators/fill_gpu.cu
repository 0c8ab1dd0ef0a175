#include "device/cuda/grid.cuh"
#include "fill.hpp"

namespace coalix::detail {
namespace {

template <Family F>
struct FormulaValue {
  Formula formula;
  double sign;

  __device__ double operator()(Mask coalition) const {
    return formula.signed_value<F>(coalition, sign);
  }
};

/// Adds up the members' weights as a scan does prices, mostly once for each thread.
template <Family F>
__global__ void fill_weighted_kernel(Cube cube, const __grid_constant__ Formula formula,
                                     const __grid_constant__ Prices weights, double sign,
                                     double* out) {
  scan(cube, weights, [&](std::uint64_t i, Mask coalition, double weight) {
    out[i] = coalition == 0 ? 0 : sign * formula.value<F>(coalition, size_of(coalition), weight);
  });
}

}  // namespace

void fill_on_gpu(const Formula& formula, Cube cube, double sign, double* out, GpuStream stream) {
  with_family(formula.family, [&](auto family) {
    constexpr Family kFamily = decltype(family)::value;
    if constexpr (Formula::kUsesWeight<kFamily>) {
      Prices weights;
      std::ranges::copy(formula.weights, weights.of_agent.begin());
      fill_weighted_kernel<kFamily><<<scan_blocks(cube.size()), kScanThreads, 0, stream>>>(
          cube, formula, weights, sign, out);
      check_launch();
    } else {
      tabulate(cube, FormulaValue<kFamily>{formula, sign}, out, stream);
    }
  });
}

void fill_on_gpu(const Formula& formula, Runs coalitions, double sign, double* out,
                 GpuStream stream) {
  with_family(formula.family, [&](auto family) {
    tabulate(coalitions, FormulaValue<decltype(family)::value>{formula, sign}, out, stream);
  });
}

}  // namespace coalix::detail
