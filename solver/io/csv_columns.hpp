#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/read.hpp"

namespace coalix::detail {

/// Where a CSV file keeps its coalitions and values.
struct Columns {
  char delimiter = ',';
  std::size_t coalition = 0;
  std::size_t value = 1;
  /// A row with more cells than this has been split wrongly.
  std::size_t count = 2;
  /// Titles and the header come before this line.
  std::size_t first_line = 1;
  /// The two headings, or nothing if there is no header.
  std::string coalition_heading = {};
  std::string value_heading = {};
};

/// Takes the columns with the right headings, or the only two. Throws InputError for any other
/// file. The header must be among the first 100 rows.
Columns find_columns(std::string_view text, const ReadOptions& options);

}  // namespace coalix::detail
