// The add+max steps a second that a device does on registers alone, in std::int32_t or
// std::int16_t. Each takes about a tenth of a second to measure.
#pragma once

namespace coalix::detail {

template <class Score>
double cpu_add_max_rate(int threads);

/// With one fused instruction to a step where the current GPU has that. Throws NoGpu.
template <class Score>
double gpu_add_max_rate();

}  // namespace coalix::detail
