// The start of a CSV file, in which its header is looked for.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_columns.hpp"
#include "io/csv_records.hpp"

namespace coalix::detail {

/// Among equally good readings the earlier wins: a;1,5 is more likely 1.5 for a than 5 for a;1.
constexpr std::string_view kDelimiters = "\t;,|";

/// The first 100 rows, as one delimiter splits them.
struct Sample {
  Sample(std::string_view text, char delimiter);

  char delimiter;
  RecordReader reader;
  std::vector<Record> rows;
  /// How many of them have a number and something else.
  std::ptrdiff_t score = 0;
};

std::size_t filled_cells(const Record& record);

bool has_number(const Record& record);

/// Case counts only if it has to.
std::optional<std::size_t> find_heading(const Record& row, std::string_view heading);

/// Throws InputError if another column has this one's heading.
void check_unique(const Record& header, std::size_t column);

CsvColumns under_header(char delimiter, const Record& header, std::optional<std::size_t> coalition,
                        std::size_t value);

/// The first few, in quotes.
std::string list_headings(const Record& header);

}  // namespace coalix::detail
