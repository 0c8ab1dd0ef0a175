#pragma once

#include <coalix/layouts/natural.hpp>

namespace coalix {

/// The natural order through the read-only cache. The kernel writes the table too, but a level
/// uses only the levels before it, and the cache is emptied between launches.
struct ReadonlyLayout : NaturalLayout {
  static constexpr std::string_view name = "readonly";
  static constexpr Load load = Load::readonly;
};

}  // namespace coalix
