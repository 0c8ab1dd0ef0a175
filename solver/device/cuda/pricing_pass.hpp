#pragma once

#include <span>

#include "device/cuda/feed.hpp"

namespace coalix::detail {

/// Backend::price_columns on the GPU.
Shortlist price_on_gpu(Feed& feed, const Stream& stream, const PricingRequest& request,
                       Context& context);

/// SmallCoalitions::list into GPU memory.
void list_on_gpu(const SmallCoalitions& small, std::uint64_t first, std::span<Mask> out,
                 const Stream& stream);

}  // namespace coalix::detail
