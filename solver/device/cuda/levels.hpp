#pragma once

#include <cstdint>

#include "base/context.hpp"
#include "device/cuda/runtime.hpp"
#include "device/dp_job.hpp"

namespace coalix::detail {

/// DpKernels::split_by_levels on the GPU, for std::int32_t and double.
template <class Score>
double split_by_levels_on_gpu(Score* natural, const DpJob& job, const Stream& stream,
                              Context& context);

/// The longest table, of either type, that the current GPU can read through a texture.
std::uint64_t most_texture_entries();

}  // namespace coalix::detail
