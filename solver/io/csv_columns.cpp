#include "io/csv_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <deque>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/csv_records.hpp"
#include "io/csv_sample.hpp"
#include "io/csv_ticks.hpp"
#include "io/numbers.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

/// The other heading, in a header of two.
std::optional<std::size_t> other_heading(const Record& row, std::size_t column) {
  if (filled_cells(row) != 2 || has_number(row)) return std::nullopt;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (i != column && !row.cells[i].empty()) return i;
  }
  return std::nullopt;
}

std::optional<CsvColumns> by_headings(const Sample& sample, const ReadOptions& options) {
  for (const Record& row : sample.rows) {
    auto coalition = find_heading(row, options.coalition_column.value_or("coalition"));
    auto value = find_heading(row, options.value_column.value_or("value"));
    if (coalition && !value && !options.value_column) value = other_heading(row, *coalition);
    if (value && !coalition && !options.coalition_column) coalition = other_heading(row, *value);
    if (!coalition || !value || coalition == value) continue;
    check_unique(row, *coalition);
    check_unique(row, *value);
    return under_header(sample.delimiter, row, coalition, *value);
  }
  return std::nullopt;
}

std::optional<CsvColumns> by_ticks(const Sample& sample, const ReadOptions& options) {
  if (options.coalition_column || options.keys) return std::nullopt;
  for (auto row = sample.rows.begin(); row != sample.rows.end(); ++row) {
    const auto value = find_heading(*row, options.value_column.value_or("value"));
    if (!value || !has_tick_columns(*row, *value, {row + 1, sample.rows.end()}, options)) continue;
    check_unique(*row, *value);
    return under_header(sample.delimiter, *row, std::nullopt, *value);
  }
  return std::nullopt;
}

std::optional<CsvColumns> by_position(const Sample& sample) {
  const std::span data(std::ranges::find_if(sample.rows, has_number), sample.rows.end());
  std::set<std::size_t> used;
  for (const Record& row : data) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (!row.cells[i].empty()) used.insert(i);
    }
  }
  if (used.size() != 2) return std::nullopt;
  std::size_t coalition = *used.begin();
  std::size_t value = *used.rbegin();
  const auto numbers_in = [&](std::size_t column) {
    return std::ranges::count_if(data,
                                 [&](const Record& row) { return is_number(row.cell(column)); });
  };
  if (numbers_in(coalition) > 2 * numbers_in(value)) std::swap(coalition, value);

  // A title has one cell. The first row with more is the header, unless it has a value.
  const Record& first =
      *std::ranges::find_if(sample.rows, [](auto& row) { return row.cells.size() > 1; });
  if (!is_number(first.cell(value))) return under_header(sample.delimiter, first, coalition, value);
  return CsvColumns{sample.delimiter, coalition, value, *used.rbegin() + 1, first.line};
}

[[noreturn]] void ask_for_columns(const Sample& sample, const ReadOptions& options) {
  const auto header =
      std::ranges::find_if(sample.rows, [](auto& row) { return filled_cells(row) > 1; });
  if (header == sample.rows.end()) {
    throw InputError(
        "found no columns of coalitions and values, split by commas, semicolons or "
        "tabs; for a bare vector of values give " +
        option_with("format", "text"));
  }
  if (has_number(*header) && !options.coalition_column && !options.value_column) {
    throw InputError(
        "the rows are not two cells each, a coalition and its value; put quotes round "
        "coalitions that hold commas, add a header, or for a bare vector of values "
        "give " +
        option_with("format", "text"));
  }
  throw InputError(fmt::format(
      "line {0}: looked for columns headed {1} and {2}, and found {3}; choose with {4} and {5}, or "
      "with a 0/1 column for each agent give {5} and {6}, or for pair weights give {7} or {8}",
      header->line, quote(options.coalition_column.value_or("coalition")),
      quote(options.value_column.value_or("value")), list_headings(*header),
      option_name("coalition_column"), option_name("value_column"), option_name("names"),
      option_with("format", "edges"), option_with("format", "matrix")));
}

}  // namespace

void CsvColumns::check_width(const Record& row) const {
  if (row.cells.size() <= count) return;
  throw InputError(
      fmt::format("line {}: found {} cells in {} columns; put quotes round a cell that holds {}",
                  row.line, row.cells.size(), count, quote({&delimiter, 1})));
}

CsvColumns find_columns(std::string_view text, const ReadOptions& options) {
  std::deque<Sample> samples;
  for (const char delimiter : kDelimiters) {
    if (auto columns = by_headings(samples.emplace_back(text, delimiter), options)) return *columns;
  }
  for (const Sample& sample : samples) {
    if (auto columns = by_ticks(sample, options)) return *columns;
  }
  const Sample& best = *std::ranges::max_element(samples, {}, &Sample::score);
  if (!options.coalition_column && !options.value_column) {
    if (auto columns = by_position(best)) return *columns;
  }
  ask_for_columns(best, options);
}

}  // namespace coalix::detail
