#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_records.hpp"
#include "io/read.hpp"

namespace coalix::detail {

/// Where a CSV file keeps its coalitions and values.
struct CsvColumns {
  char delimiter = ',';
  /// Without it, each agent has a column.
  std::optional<std::size_t> coalition = {};
  std::size_t value = 1;
  /// A row with more cells than this has been split wrongly.
  std::size_t count = 2;
  /// Titles and the header come before this line.
  std::size_t first_line = 1;
  /// Empty if there is no header.
  std::vector<std::string> headings = {};

  [[nodiscard]] std::string_view heading(std::size_t column) const {
    return column < headings.size() ? headings[column] : std::string_view{};
  }

  /// Throws InputError for a row with too many cells.
  void check_width(const Record& row) const;
};

/// Takes the columns with the right headings, or the only two, or one for each agent beside the
/// values. Throws InputError for any other file. The header must be among the first 100 rows.
CsvColumns find_columns(std::string_view text, const ReadOptions& options);

}  // namespace coalix::detail
