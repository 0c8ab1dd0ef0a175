#pragma once

#include "generators/formula.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// These write sign · v(C) for each coalition of the cube, and 0 for the empty one.
void fill_on_cpu(const Formula& formula, Cube cube, double sign, double* out);
void fill_on_gpu(const Formula& formula, Cube cube, double sign, double* out, GpuStream stream);

/// The same for coalitions that lie anywhere.
void fill_on_cpu(const Formula& formula, std::span<const Mask> coalitions, double sign,
                 double* out);
void fill_on_gpu(const Formula& formula, Runs coalitions, double sign, double* out,
                 GpuStream stream);

}  // namespace coalix::detail
