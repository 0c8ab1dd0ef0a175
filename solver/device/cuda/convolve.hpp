#pragma once

#include "base/context.hpp"
#include "device/cuda/runtime.hpp"

namespace coalix::detail {

/// DpKernels::convolve on the GPU, for each kind of score. It is ordered like any other work
/// on `stream`. Every other launch goes to `second`, so that one starts as the last drains.
template <class Score>
void convolve_on_gpu(const Score* a, const Score* b, Score* out, Stretch sets, const Stream& stream,
                     const Stream& second, Context& context);

/// Whether the current GPU has instructions for the two halves of a word.
bool gpu_has_short_steps();

}  // namespace coalix::detail
