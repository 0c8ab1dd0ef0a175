// A matrix as text: perhaps titles, perhaps names above and beside it, and the weights.
#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/key_syntax.hpp"
#include "io/cells/name_review.hpp"
#include "io/cells/names.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/table.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/sheet_parts.hpp"
#include "io/matrix.hpp"
#include "model/pair_weights.hpp"

namespace coalix::detail {
namespace {

/// Whose each column and each row of the body is.
struct Owners {
  std::vector<std::string> names;
  std::vector<int> of_column;
  std::vector<int> of_row;
};

void check_rows_match(const Owners& owners, const Sheet& sheet) {
  for (std::size_t i = 0; i < sheet.body.size(); ++i) {
    const Record& row = sheet.body[i];
    if (std::ranges::count(owners.of_column, owners.of_row[i]) == 0) {
      row.key(0).fail("heads no column; spell it as in the header, or remove the row");
    }
  }
  for (const int agent : owners.of_column) {
    if (std::ranges::count(owners.of_row, agent) > 0) continue;
    throw InputError(fmt::format("{} has a column but no row; add the row, or remove the column",
                                 quote(owners.names[agent])));
  }
}

Owners named_owners(const Sheet& sheet, const ReadOptions& options) {
  NameIndex index(options.names, kMostPairAgents);
  const auto enrol = [&](std::vector<int>& agents, std::string_view name, const Record& row) {
    const int agent = index.agent(unquote(name), {row.text, row.line});
    const KeyText key{name, row.line};
    if (std::ranges::count(agents, agent) > 0) key.fail("comes twice; rename one");
    if (options.names.empty() && is_summary_label(name)) {
      key.fail("looks like totals; remove them, or if it is an agent, give " +
               option_name("names"));
    }
    agents.push_back(agent);
  };
  Owners owners;
  if (const auto& header = sheet.header) {
    for (const auto name : column_names(*header, sheet)) enrol(owners.of_column, name, *header);
  }
  if (sheet.labelled) {
    for (const Record& row : sheet.body) enrol(owners.of_row, row.cell(0), row);
  }
  if (!sheet.header) owners.of_column = owners.of_row;
  if (!sheet.labelled) owners.of_row = owners.of_column;
  if (owners.of_row.size() != sheet.body.size()) {
    throw InputError(fmt::format(
        "the header has {} above {}; give each agent a row, with a 0 if it has no weights",
        format_count(owners.of_column.size(), "name"), format_count(sheet.body.size(), "row")));
  }
  std::ignore = index.finish(owners.of_column);
  owners.names = index.finish(owners.of_row);
  check_rows_match(owners, sheet);
  return owners;
}

Owners owners_of(const Sheet& sheet, const ReadOptions& options) {
  if (sheet.header || sheet.labelled) return named_owners(sheet, options);
  Owners owners{default_names(sheet.body.size(), 0, options), {}, {}};
  for (int i = 0; std::cmp_less(i, sheet.body.size()); ++i) owners.of_row.push_back(i);
  owners.of_column = owners.of_row;
  return owners;
}

void read_weights(const Sheet& sheet, const Owners& owners, char delimiter, Matrix& matrix) {
  const std::size_t agents = owners.names.size();
  NumberColumn numbers;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < sheet.body.size(); ++i) {
    const Record& row = sheet.body[i];
    const Cells weights = weights_of(row, sheet);
    if (weights.size() > owners.of_column.size()) {
      row.fail(fmt::format("has {} weights for {}; put quotes round a cell that holds a separator",
                           weights.size(), format_count(owners.of_column.size(), "agent")));
    }
    const int a = owners.of_row[i];
    matrix.lines[a] = row.line;
    for (std::size_t column = 0; column < weights.size(); ++column) {
      const int b = owners.of_column[column];
      if (a == b ? is_filler(weights[column]) : is_blank(weights[column])) continue;
      if (is_filler(weights[column])) {
        KeyText{weights[column], row.line}.fail(fmt::format(
            "is no weight for {}; write 0 or nothing, or forbid the pair with -inf (inf when "
            "minimising)",
            format_coalition(bit(a) | bit(b), owners.names)));
      }
      numbers.add(weights[column], row.line);
      places.push_back(a * agents + b);
    }
  }
  const std::vector<double> values = std::move(numbers).finish(delimiter == ';', matrix.notes);
  for (std::size_t i = 0; i < values.size(); ++i) matrix.cells[places[i]] = values[i];
}

}  // namespace

Reading read_sheet(const Text& text, const ReadOptions& options) {
  CellTable reader(text, CellTable::Style::pairs, rate_row);
  Matrix matrix;
  matrix.may_have_margins = true;
  std::vector<Record> rows;
  for (Record row; reader.next(row, matrix.notes); options.poll()) {
    rows.push_back(row);
    if (rows.size() > CellTable::kHeadRows) check_matrix_size(rows.size() - CellTable::kHeadRows);
  }
  if (rows.empty()) throw InputError("found no weights");
  const Sheet sheet = take_apart(std::move(rows));
  for (const Record& title : sheet.titles) matrix.notes.push_back(title_note(title));

  const Owners owners = owners_of(sheet, options);
  matrix.names = owners.names;
  matrix.cells.resize(owners.names.size() * owners.names.size());
  matrix.lines.resize(owners.names.size());
  matrix.origin = sheet.header || sheet.labelled ? "with names" : "without names";
  read_weights(sheet, owners, reader.delimiter(), matrix);
  Reading reading = read_matrix(std::move(matrix), options);
  if (sheet.header && sheet.header->cells.size() > owners.of_column.size()) {
    reading.sense_in_doubt = doubt_of_sense(sheet.header->key(0));
  }
  return reading;
}

}  // namespace coalix::detail
