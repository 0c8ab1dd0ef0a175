#pragma once

#include <coalix/layouts/layout.hpp>

namespace coalix {

/// The index is the bitmask. It costs no arithmetic, but a splitting's two parts lie far apart.
struct NaturalLayout {
  static constexpr std::string_view name = "natural";

  [[nodiscard]] COALIX_HOST_DEVICE static std::uint32_t index(std::uint32_t coalition) {
    return coalition;
  }
};

}  // namespace coalix
