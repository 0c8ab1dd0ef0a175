#pragma once

#include <span>

#include "cuda/feed.hpp"

namespace coalix::detail {

/// Backend::sift on the GPU.
Shortlist sift_on_gpu(Feed& feed, const Stream& stream, const Sieve& sieve, Monitor& monitor);

/// SmallCoalitions::list into GPU memory.
void list_on_gpu(const SmallCoalitions& small, std::uint64_t first, std::span<Mask> out,
                 const Stream& stream);

}  // namespace coalix::detail
