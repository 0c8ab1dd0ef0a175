// The spellings of a coalition in a list, and the agents whom they name.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/read.hpp"
#include "io/roster.hpp"

namespace coalix::detail {

struct ParsedKeys {
  /// As --names gives them. Otherwise in order of appearance, or of size if all are numbers.
  std::vector<std::string> names;
  /// One for each key.
  std::vector<Mask> coalitions;
};

/// Throws InputError for a key that is malformed, and for keys that could be read in two ways.
ParsedKeys parse_keys(std::span<const Key> keys, const ReadOptions& options);

}  // namespace coalix::detail
