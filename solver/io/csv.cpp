// A list with a coalition and its value on each row.
#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <memory>

#include "io/csv_columns.hpp"
#include "io/csv_records.hpp"
#include "io/formats.hpp"
#include "io/key_syntax.hpp"
#include "io/keys.hpp"
#include "io/list_review.hpp"
#include "io/numbers.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

constexpr std::size_t kPollInterval = 1 << 14;

struct Rows {
  std::vector<Key> keys;
  NumberColumn values;
};

Rows read_rows(RecordReader& reader, const Columns& columns, const ReadOptions& options,
               std::vector<std::string>& notes) {
  Rows rows;
  std::size_t comments = 0;
  for (Record record; reader.next(record);) {
    const std::string_view key = record.cell(columns.coalition);
    const std::string_view value = record.cell(columns.value);
    if (record.line < columns.first_line && columns.value_heading.empty()) {
      notes.push_back(
          fmt::format("line {}: skipped {} as a title", record.line, quote(record.cells.front())));
    }
    const bool comment = record.cells.front().starts_with("# ");
    if (comment && is_number(value) && comments++ == 0) {
      notes.push_back(
          fmt::format("line {}: skipped {} as a comment, like every row that starts with '# '",
                      record.line, quote(key)));
    }
    const bool header = key == columns.coalition_heading && value == columns.value_heading;
    if (record.line < columns.first_line || comment || header || (key.empty() && value.empty())) {
      continue;
    }
    if (record.cells.size() > columns.count) {
      throw InputError(fmt::format(
          "line {}: found {} cells in {} columns; put quotes round a cell that holds {}",
          record.line, record.cells.size(), columns.count, quote({&columns.delimiter, 1})));
    }
    if (value.empty()) {
      throw InputError(fmt::format("line {}: {} has no value; give it one, or remove the row",
                                   record.line, quote(key)));
    }
    rows.keys.push_back({key, record.line});
    rows.values.add(value, record.line);
    if (rows.keys.size() % kPollInterval == 0) options.poll();
  }
  if (rows.keys.empty()) throw InputError("found a header, but no coalitions");
  return rows;
}

/// A first row with a mistyped value looks like a header, except that it names agents.
void check_header(const Columns& columns, const std::vector<std::string>& names) {
  Members members;
  split_names(unwrap_key(columns.coalition_heading), members);
  if (std::ranges::any_of(members,
                          [&](auto name) { return std::ranges::count(names, name) > 0; })) {
    NumberColumn().add(columns.value_heading, columns.first_line - 1);
  }
}

std::string describe(const Columns& columns, std::uint64_t listed, int agents, Missing missing) {
  const std::string headings =
      columns.value_heading.empty()
          ? "no header"
          : fmt::format("columns {} and {}", quote(columns.coalition_heading),
                        quote(columns.value_heading));
  if (listed == first_agents(agents)) {
    return fmt::format("CSV with {}, all {} listed", headings, format_count(listed, "coalition"));
  }
  return fmt::format("CSV with {}, {} of {} coalitions listed and the rest {}", headings, listed,
                     first_agents(agents), missing == Missing::zero ? "worth 0" : "forbidden");
}

}  // namespace

Reading read_csv(std::string_view text, const ReadOptions& options) {
  const Columns columns = find_columns(text, options);
  RecordReader reader(text, columns.delimiter);
  std::vector<std::string> notes;
  Rows rows = read_rows(reader, columns, options, notes);
  ParsedKeys parsed = parse_keys(rows.keys, options);
  if (!options.coalition_column && lower_case(columns.coalition_heading) != "coalition") {
    check_header(columns, parsed.names);
  }
  if (parsed.names.empty() && rows.keys.size() > 1) {
    throw InputError("no row names an agent; is the coalition column empty?");
  }

  const std::vector<double> values = std::move(rows.values).finish(columns.delimiter == ';', notes);
  std::vector<Listing> listings(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    listings[i] = {parsed.coalitions[i], values[i], rows.keys[i].line};
  }
  const int agents = static_cast<int>(parsed.names.size());
  const Missing missing = options.missing.value_or(Missing::forbid);
  const auto list = std::make_shared<ListSource>(agents, std::move(listings), missing);
  if (options.names.empty() && !options.keys) check_no_compound(list->listings(), parsed.names);
  if (options.names.empty()) review_agents(list->listings(), parsed.names, notes);
  const std::uint64_t listed = review_coalitions(list->listings(), parsed.names, notes);
  return {GameAccess::make(list, std::move(parsed.names)),
          describe(columns, listed, agents, missing), std::move(notes)};
}

}  // namespace coalix::detail
