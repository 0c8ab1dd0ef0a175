#pragma once

#include <cstdint>

#include "cuda/runtime.hpp"
#include "dp/job.hpp"
#include "dp/monitor.hpp"

namespace coalix::detail {

/// DpKernels::split_by_levels on the GPU, for std::int32_t and double.
template <class Score>
double split_by_levels_on_gpu(Score* natural, const DpJob& job, const Stream& stream,
                              Monitor& monitor);

/// The longest table, of either type, that the current GPU can read through a texture.
std::uint64_t most_texture_entries();

}  // namespace coalix::detail
