#include "io/csv_sample.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <coalix/error.hpp>

#include "base/text.hpp"
#include "io/numbers.hpp"
#include "io/strings.hpp"

namespace coalix::detail {

Sample::Sample(std::string_view text, char delimiter)
    : delimiter(delimiter), reader(text, delimiter) {
  constexpr std::size_t kSampleRows = 100;
  try {
    for (Record record; rows.size() < kSampleRows && reader.next(record);) rows.push_back(record);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // If this is the right delimiter, reading the whole file meets the fault again.
  }
  score = std::ranges::count_if(rows, has_number);
}

std::size_t filled_cells(const Record& record) {
  return record.cells.size() - std::ranges::count(record.cells, std::string_view{});
}

bool has_number(const Record& record) {
  return record.cells.size() >= 2 && std::ranges::any_of(record.cells, is_number);
}

std::optional<std::size_t> find_heading(const Record& row, std::string_view heading) {
  auto found = std::ranges::find(row.cells, trim(heading));
  if (found == row.cells.end()) {
    found = std::ranges::find(row.cells, lower_case(trim(heading)), lower_case);
  }
  return found != row.cells.end() ? std::optional<std::size_t>(found - row.cells.begin())
                                  : std::nullopt;
}

CsvColumns under_header(char delimiter, const Record& header, std::optional<std::size_t> coalition,
                        std::size_t value) {
  return {delimiter,       coalition,
          value,           std::max({header.cells.size(), coalition.value_or(0) + 1, value + 1}),
          header.line + 1, {header.cells.begin(), header.cells.end()}};
}

void check_unique(const Record& header, std::size_t column) {
  if (std::ranges::count(header.cells, header.cells[column]) > 1) {
    throw InputError(fmt::format("line {}: two columns are headed {}; rename one", header.line,
                                 quote(header.cells[column])));
  }
}

std::string list_headings(const Record& header) {
  constexpr std::size_t kMostListed = 20;
  std::vector<std::string> headings;
  for (const std::string_view cell : header.cells) {
    if (headings.size() < kMostListed) headings.push_back(quote(cell));
  }
  return fmt::to_string(fmt::join(headings, ", "));
}

}  // namespace coalix::detail
