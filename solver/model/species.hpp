#pragma once

#include <array>
#include <cstdint>

namespace coalix::detail {

/// The kinds of search that make a child partition from one or two parents.
enum class Species : std::uint8_t {
  reheat,   ///< Moves single agents, and swaps them.
  regroup,  ///< Splits some coalitions, and joins the pieces anew.
  cross,    ///< Takes from a mate.
};

inline constexpr std::array kSpecies{Species::reheat, Species::regroup, Species::cross};

}  // namespace coalix::detail
