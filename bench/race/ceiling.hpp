// The 32-bit add+max steps a second that a device does on registers alone. Each takes about a
// tenth of a second to measure.
#pragma once

namespace coalix::detail {

double cpu_add_max_rate(int threads);

/// With one fused instruction to a step where the current GPU has that. Throws NoGpu.
double gpu_add_max_rate();

}  // namespace coalix::detail
