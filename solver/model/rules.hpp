#pragma once

#include <coalix/layouts/mask.hpp>

namespace coalix::detail {

/// What a coalition has to be like, whatever its value.
struct Rules {
  int max_size = kMaskBits;

  [[nodiscard]] COALIX_HOST_DEVICE bool allow(Mask coalition) const {
    return size_of(coalition) <= max_size;
  }
};

}  // namespace coalix::detail
