// Numbers of units: alone in a cell, or beside a good's name.
#pragma once

#include <optional>

#include "io/cells/names.hpp"

namespace coalix::detail {

/// Such as 2 or 2.0.
std::optional<int> whole_in(std::string_view text);

/// One of those, from `least` up. Throws InputError for anything else.
int units_in(const KeyText& cell, int least);

struct CountedName {
  std::string_view name;
  std::string_view count;
};

/// Takes apart A:2, A=2, 2 x A, A*2 and the like, unless that is a declared name. What may be a
/// time or a ratio, such as 1:3, counts units only of a declared good.
std::optional<CountedName> split_count(std::string_view member, const NameSet& declared);

}  // namespace coalix::detail
