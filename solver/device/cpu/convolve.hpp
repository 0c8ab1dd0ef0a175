#pragma once

#include <cstdint>

#include "base/context.hpp"
#include "device/tiling.hpp"

namespace coalix::detail {

/// DpKernels::convolve on the CPU, for each kind of score.
template <class Score>
void convolve_on_cpu(const Score* a, const Score* b, Score* out, Stretch sets, int threads,
                     Context& context);

}  // namespace coalix::detail
