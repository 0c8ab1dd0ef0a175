// The spellings of a coalition in a list, and the agents whom they name.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/read.hpp"

namespace coalix::detail {

struct Key {
  std::string_view text;
  std::size_t line = 0;
};

struct ParsedKeys {
  /// As --names gives them. Otherwise in order of appearance, or of size if all are numbers.
  std::vector<std::string> names;
  /// One for each key.
  std::vector<Mask> coalitions;
};

/// Throws InputError for a key that is malformed, and for keys that could be read in two ways.
ParsedKeys parse_keys(std::span<const Key> keys, const ReadOptions& options);

}  // namespace coalix::detail
