#pragma once

namespace coalix::bench {

/// The 32-bit add+max steps a second that the current GPU does on registers alone, one fused
/// instruction to a step where it has that. Measured, in about a tenth of a second.
double gpu_add_max_rate();

}  // namespace coalix::bench
