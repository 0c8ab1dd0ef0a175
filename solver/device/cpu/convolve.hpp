#pragma once

#include <cstdint>

#include "base/context.hpp"

namespace coalix::detail {

/// DpKernels::convolve on the CPU, for each kind of score.
template <class Score>
void convolve_on_cpu(const Score* a, const Score* b, Score* out, int agents, int threads,
                     Context& context);

}  // namespace coalix::detail
