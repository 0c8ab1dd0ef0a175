#pragma once

#include <coalix/layouts/natural.hpp>

namespace coalix {

/// The natural order through a texture object, whose length the GPU limits.
struct TextureLayout : NaturalLayout {
  static constexpr std::string_view name = "texture";
  static constexpr Load load = Load::texture;
};

}  // namespace coalix
