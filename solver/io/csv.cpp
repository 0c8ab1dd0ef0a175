// A list with a coalition and its value on each row.
#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "io/csv_columns.hpp"
#include "io/csv_records.hpp"
#include "io/csv_ticks.hpp"
#include "io/formats.hpp"
#include "io/key_syntax.hpp"
#include "io/keys.hpp"
#include "io/list_review.hpp"
#include "io/numbers.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

/// Goes through the rows that hold coalitions, and keeps their values.
class CoalitionRows {
 public:
  CoalitionRows(std::string_view text, const CsvColumns& columns, const ReadOptions& options)
      : text_(text), reader_(text, columns.delimiter), columns_(columns), options_(options) {}

  /// About how many rows to make room for.
  [[nodiscard]] std::size_t lines() const { return 1 + std::ranges::count(text_, '\n'); }

  /// As RecordReader::next.
  bool next(Record& row) {
    while (reader_.next(row)) {
      if (!holds_coalition(row)) continue;
      check_cells(row);
      values_.add(row.cell(columns_.value), row.line);
      if (values_.size() % kPollInterval == 0) options_.poll();
      return true;
    }
    if (values_.size() == 0) throw InputError("found a header, but no coalitions");
    return false;
  }

  /// Gives the list its values, and puts the notes on the rows before its own.
  void finish(ListDraft& list) {
    list.values = std::move(values_).finish(columns_.delimiter == ';', notes_);
    list.notes.insert(list.notes.begin(), notes_.begin(), notes_.end());
  }

 private:
  /// What messages call the row.
  [[nodiscard]] std::string_view key_of(const Record& row) const {
    return columns_.coalition ? row.cell(*columns_.coalition) : row.text;
  }

  bool holds_coalition(const Record& row) {
    const std::string_view key = key_of(row);
    const std::string_view value = row.cell(columns_.value);
    if (row.line < columns_.first_line && columns_.headings.empty()) {
      notes_.push_back(
          fmt::format("line {}: skipped {} as a title", row.line, quote(row.cells.front())));
    }
    const bool comment = row.cells.front().starts_with("# ");
    if (comment && is_number(value) && !std::exchange(noted_comment_, true)) {
      notes_.push_back(comment_note({key, row.line}));
    }
    const bool header = value == columns_.heading(columns_.value) &&
                        (columns_.coalition ? key == columns_.heading(*columns_.coalition)
                                            : std::ranges::equal(row.cells, columns_.headings));
    return row.line >= columns_.first_line && !comment && !header &&
           (!key.empty() || !value.empty());
  }

  void check_cells(const Record& row) const {
    columns_.check_width(row);
    if (row.cell(columns_.value).empty()) {
      KeyText{key_of(row), row.line}.fail("has no value; give it one, or remove the row");
    }
  }

  std::string_view text_;
  RecordReader reader_;
  const CsvColumns& columns_;
  const ReadOptions& options_;
  NumberColumn values_;
  std::vector<std::string> notes_;
  bool noted_comment_ = false;
};

/// A first row with a mistyped value looks like a header, except that it names agents.
void check_header(const CsvColumns& columns, std::string_view heading,
                  const std::vector<std::string>& names) {
  MemberNames members;
  split_names(unwrap_key(heading), members);
  const std::set<std::string_view> named(members.begin(), members.end());
  if (std::ranges::any_of(names, [&](const std::string& name) { return named.contains(name); })) {
    NumberColumn().add(columns.heading(columns.value), columns.first_line - 1);
  }
}

ListDraft read_keys(CoalitionRows& rows, const CsvColumns& columns, std::size_t column,
                    const ReadOptions& options) {
  std::vector<KeyText> keys;
  keys.reserve(rows.lines());
  for (Record row; rows.next(row);) keys.push_back({row.cell(column), row.line});
  ListDraft list;
  parse_keys(keys, options, list);
  if (!options.coalition_column && lower_case(columns.heading(column)) != "coalition") {
    check_header(columns, columns.heading(column), list.names);
  }
  if (list.names.empty() && keys.size() > 1) {
    throw InputError("no row names an agent; is the coalition column empty?");
  }
  review_agents(list, options);
  return list;
}

ListDraft read_ticks(CoalitionRows& rows, const CsvColumns& columns, const ReadOptions& options) {
  TickColumns ticks(columns, options);
  for (Record row; rows.next(row);) ticks.add(row);
  return std::move(ticks).finish();
}

std::string describe(const CsvColumns& columns) {
  if (columns.headings.empty()) return "CSV with no header";
  const std::string value = quote(columns.heading(columns.value));
  if (!columns.coalition) return fmt::format("CSV with a 0/1 column an agent beside {}", value);
  return fmt::format("CSV with columns {} and {}", quote(columns.heading(*columns.coalition)),
                     value);
}

}  // namespace

Reading read_csv(std::string_view text, const ReadOptions& options) {
  const CsvColumns columns = find_columns(text, options);
  CoalitionRows rows(text, columns, options);
  ListDraft list = columns.coalition ? read_keys(rows, columns, *columns.coalition, options)
                                     : read_ticks(rows, columns, options);
  rows.finish(list);
  return finish_list(std::move(list), describe(columns), options.missing.value_or(Missing::forbid));
}

}  // namespace coalix::detail
