#include "io/formats/list_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/names.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/table.hpp"
#include "io/cells/ticks.hpp"

namespace coalix::detail {
namespace {

constexpr Headings kProbabilities{"probability",
                                  "|probability|probabilities|prob|chance|arrivalprobability|"};
constexpr Headings kPeriods{"period", "|period|timeperiod|periodno|periodnumber|"};

ListLayout layout_under(const Record& header, std::optional<std::size_t> members,
                        std::size_t value) {
  return {header, header.line, members, value};
}

/// Whether some cell of the column plainly lists several members.
bool lists_several(Records rows, std::size_t column) {
  return std::ranges::any_of(rows,
                             [&](const Record& row) { return has_any(row.cell(column), ",;+|"); });
}

/// Throws InputError for members that are spread over columns such as "item" and "item2".
void check_one_cell(const Record& header, Records rows, std::size_t members) {
  const std::string heading = plain_heading(header.cells[members]);
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const std::string other = plain_heading(header.cells[i]);
    if (!other.starts_with(heading) || !is_digits(other.substr(heading.size())) ||
        tick_votes(rows, i) > 0) {
      continue;
    }
    throw InputError(fmt::format(
        "line {}: both {} and {} have members; put them in one cell, with commas between",
        header.line, quote(header.cells[members]), quote(header.cells[i])));
  }
}

/// The other heading, in a header of two.
std::optional<std::size_t> other_heading(const Record& row, std::size_t column) {
  if (row.filled() != 2 || has_number(row)) return std::nullopt;
  return column == row.indent() ? row.cells.size() - 1 : row.indent();
}

std::optional<ListLayout> by_names(const Record& header, Records /*rows*/,
                                   const ReadOptions& options) {
  auto members = column_named(header, options.coalition_column.value_or("coalition"));
  auto value = column_named(header, options.value_column.value_or("value"));
  if (members && !value && !options.value_column) value = other_heading(header, *members);
  if (value && !members && !options.coalition_column) members = other_heading(header, *value);
  if (!members || !value || members == value) return std::nullopt;
  return layout_under(header, members, *value);
}

bool heads_values(std::string_view heading) {
  const auto is_value = [](std::string_view word) {
    return role_of(word) == Role::value || role_of(word) == Role::score;
  };
  return is_value(heading) || is_cost(heading) || std::ranges::any_of(words_in(heading), is_value);
}

/// Those that may hold a game's values.
std::vector<std::size_t> value_columns(const Record& header, const ReadOptions& options) {
  if (const auto named = column_named(header, options.value_column.value_or("value"))) {
    return {*named};
  }
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < header.cells.size() && !options.value_column; ++i) {
    if (heads_values(header.cells[i])) columns.push_back(i);
  }
  return columns;
}

bool has_tick_columns(const Record& header, std::size_t value, Records rows,
                      const ReadOptions& options) {
  const NameIndex declared(options.names, kMaxListedAgents);
  int agents = 0;
  int others = 0;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (i == value || header.cells[i].empty()) continue;
    const int votes = tick_votes(rows, i);
    const Role role = role_of(header.cells[i]);
    if (!options.names.empty()) {
      agents += declared.find(header.cells[i]) ? 1 : 0;
    } else if (votes < 0 &&
               (role == Role::coalition || role == Role::bundle || lists_several(rows, i)) &&
               role != Role::remark && !is_number(rows.front().cell(i))) {
      return false;  // beside such a column, those of 0 and 1 may well be remarks on the coalitions
    } else if (votes != 0) {
      ++(votes > 0 ? agents : others);
    }
  }
  return agents >= 2 && agents >= others;
}

std::optional<ListLayout> by_roles(const Record& header, Records rows, const ReadOptions& options) {
  std::vector<std::size_t> values =
      header.filled() > 2 ? value_columns(header, options) : std::vector<std::size_t>();
  if (values.empty()) return std::nullopt;
  if (!options.coalition_column && column_with(header, Role::bidder)) {
    throw InputError(fmt::format(
        "line {}: a column has bidders; read bids with {}, or choose the coalitions with {}",
        header.line, options_are_keywords() ? "read_auction" : "coalix auction",
        option_name("coalition_column")));
  }
  std::optional<std::size_t> members =
      column_named(header, options.coalition_column.value_or("coalition"));
  if (!members && !options.coalition_column) {
    std::vector<std::size_t> lists = columns_with(header, {Role::coalition, Role::bundle});
    std::erase_if(lists, [&](std::size_t column) { return !lists_several(rows, column); });
    if (lists.size() > 1) ask_between(header, lists[0], lists[1], "coalitions", "coalition_column");
    if (!lists.empty()) members = lists.front();
  }
  if (!members && values.size() > 1) {  // an agent may be called "weight"
    std::ranges::stable_partition(
        values, [&](std::size_t column) { return tick_votes(rows, column) <= 0; });
    while (values.size() > 1 && tick_votes(rows, values.back()) > 0) values.pop_back();
  }
  if (members == values.front() ||
      (!members && (options.coalition_column || options.keys ||
                    !has_tick_columns(header, values.front(), rows, options)))) {
    return std::nullopt;
  }
  if (values.size() > 1) ask_between(header, values[0], values[1], "values", "value_column");
  if (members) check_one_cell(header, rows, *members);
  return layout_under(header, members, values.front());
}

std::optional<ListLayout> by_position(Records rows) {
  const Records data(std::ranges::find_if(rows, has_number), rows.end());
  std::set<std::size_t> used;
  for (const Record& row : data) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (!row.cells[i].empty()) used.insert(i);
    }
  }
  if (used.size() != 2) return std::nullopt;
  std::size_t members = *used.begin();
  std::size_t value = *used.rbegin();
  const auto numbers_in = [&](std::size_t column) {
    return std::ranges::count_if(data,
                                 [&](const Record& row) { return is_number(row.cell(column)); });
  };
  // A title has one cell. The first row with more is the header, unless it has a value.
  const Record& first = *std::ranges::find_if(rows, [](auto& row) { return row.cells.size() > 1; });
  if (numbers_in(members) > 2 * numbers_in(value) ||
      (heads_values(first.cell(members)) && !heads_values(first.cell(value)) &&
       numbers_in(members) == std::ssize(data))) {
    std::swap(members, value);
  }
  const bool has_header =
      !is_number(first.cell(value)) || plain_heading(first.cell(members)).starts_with("coalition");
  return !has_header ? ListLayout{{}, first.line, members, value}
                     : layout_under(first, members, value);
}

/// Whether a column plainly holds no amounts: it has words, or numbers that count up by one, for
/// the file or for each bidder.
bool holds_ids(Records rows, std::size_t column) {
  std::size_t words = 0;
  std::int64_t highest = -1;
  bool counts = true;
  for (const Record& row : rows) {
    const std::string_view cell = row.cell(column);
    if (!is_number(cell)) {
      words += !cell.empty() && (is_upper(cell.front()) || is_lower(cell.front())) ? 1 : 0;
      continue;
    }
    const std::int64_t number = parse_whole<int>(cell).value_or(-1);
    counts = counts && number >= 0 && number <= std::max<std::int64_t>(highest + 1, 1);
    highest = std::max(highest, number);
  }
  return rows.empty() || 2 * words > rows.size() || (counts && highest >= 0);
}

/// "Bid" is the amount in some files and the id in others.
std::optional<std::size_t> find_bid_values(const Record& header, Records rows, bool of_suppliers) {
  std::vector<std::size_t> columns = columns_with(header, {Role::value});
  const std::optional<std::size_t> bid = column_with(header, Role::bid);
  if (of_suppliers || (columns.empty() && (!bid || holds_ids(rows, *bid)))) {
    columns = columns_with(header, {Role::value, Role::ask});
  }
  if (bid) {
    const bool is_alone = columns.empty();
    const bool has_ids = holds_ids(rows, *bid);
    if (is_alone || !has_ids) columns.push_back(*bid);
    for (const std::size_t other : columns_with(header, {Role::none, Role::score})) {
      const auto has_amount = [&](const Record& row) { return is_number(row.cell(other)); };
      const std::vector<std::string> words = words_in(header.cells[other]);
      const bool is_likely = has_ids || (!words.empty() && role_of(words.front()) == Role::value);
      if (is_alone && is_likely && std::ranges::any_of(rows, has_amount) &&
          tick_votes(rows, other) <= 0) {
        columns.push_back(other);
      }
    }
  }
  if (columns.size() > 1) ask_between(header, columns[0], columns[1], "values", "value_column");
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

/// A column headed "items" or "lot" may hold a count or a label, beside a column for each good.
std::optional<std::size_t> find_bundles(const ListLayout& layout, Records rows,
                                        const ReadOptions& options) {
  const Record& header = layout.header;
  std::optional<std::size_t> bundle = column_with(header, Role::bundle);
  if (const auto lane = bundle ? std::nullopt : column_with(header, Role::lane);
      lane && std::ranges::any_of(rows, [&](const Record& row) {
        return !row.cell(*lane).empty() && !tick_in(row.cell(*lane));
      })) {
    bundle = lane;
  }
  if (!bundle) return std::nullopt;
  check_one_cell(header, rows, *bundle);
  int ticks = 0;
  for (const std::size_t column : columns_with(header, {Role::none})) {
    if (std::ranges::count(options.names, header.cells[column]) > 0) return std::nullopt;
    ticks += !layout.is_beside_members(column) && tick_votes(rows, column) > 0 ? 1 : 0;
  }
  if (ticks < 2 || !options.names.empty() || lists_several(rows, *bundle)) return bundle;
  throw InputError(fmt::format(
      "line {}: both {} and the columns of 0 and 1 could hold the bundles; name the goods with {}",
      header.line, quote(header.cells[*bundle]), option_name("names")));
}

/// Beside a table of goods, its headings serve for a good and its units too.
void find_lots(ListLayout& layout, Records rows, const ReadOptions& options) {
  const Record& header = layout.header;
  for (std::size_t i = 0; i < header.cells.size() && !rows.empty(); ++i) {
    const std::string_view cell = rows.front().cell(i);
    const bool is_taken = layout.is_beside_members(i) || header.cells[i].empty() ||
                          std::ranges::count(options.names, header.cells[i]) > 0;
    if (is_taken || i == layout.members) continue;
    if (!layout.units && is_number(cell) && kQuantityHeadings.has(header.cells[i])) {
      layout.units = i;
    }
    const bool counts_lots = layout.members &&
                             kQuantityHeadings.has(header.cells[*layout.members]) &&
                             is_number(rows.front().cell(*layout.members));
    if (kGoodHeadings.has(header.cells[i]) && std::ranges::count(options.names, cell) > 0 &&
        (!layout.members || counts_lots)) {
      if (counts_lots && !layout.units) layout.units = layout.members;
      layout.members = i;
    }
  }
}

std::optional<ListLayout> by_bidders(const Record& header, Records rows,
                                     const ReadOptions& options) {
  std::optional<std::size_t> bidder = column_with(header, Role::bidder);
  const bool of_suppliers =
      !bidder || (options.procure && plain_heading(header.cells[*bidder]) == "buyer" &&
                  column_with(header, Role::supplier));
  if (of_suppliers) bidder = column_with(header, Role::supplier);
  const auto probability = options.requests ? column_headed(header, kProbabilities) : std::nullopt;
  if (options.requests ? !probability : !bidder) return std::nullopt;
  const auto value =
      options.value_column
          ? column_named(header, *options.value_column)
          : find_bid_values(header, rows, (of_suppliers && bidder) || options.procure);
  if (!value || value == bidder || value == probability) return std::nullopt;
  ListLayout layout = layout_under(header, std::nullopt, *value);
  layout.probability = probability;
  if (probability) layout.period = column_headed(header, kPeriods);
  layout.members = find_bundles(layout, rows, options);
  layout.bidder = bidder;
  layout.units = column_with(header, Role::units);
  if (options.stock) find_lots(layout, rows, options);
  layout.id = column_with(header, Role::id);
  // Beside values that were chosen by name, "bid" may be a second column of amounts.
  if (const auto bid = column_with(header, Role::bid); bid && !layout.id) {
    std::set<std::string_view> seen;
    const auto is_new = [&](const Record& row) {
      return is_digits(row.cell(*bid)) && seen.insert(row.cell(*bid)).second;
    };
    if (holds_ids(rows, *bid) || std::ranges::all_of(rows, is_new)) layout.id = bid;
  }
  if (layout.id == value) layout.id.reset();
  return layout;
}

[[noreturn]] void ask_for_columns(Records rows, const ReadOptions& options) {
  const auto header = std::ranges::find_if(rows, [](auto& row) { return row.filled() > 1; });
  const std::string or_vector =
      options.goods ? "" : "; for a bare vector of values give " + option_with("format", "text");
  if (header == rows.end()) {
    throw InputError("found no columns, split by commas, semicolons or tabs" + or_vector);
  }
  if (options.goods) {
    throw InputError(fmt::format(
        "line {}: looked for columns headed {} and {}, and found {}; add or mend the header, "
        "or choose the bids' values with {}",
        header->line, options.requests ? "'probability'" : "'bidder'",
        options.value_column ? quote(*options.value_column) : "'bid' or 'value'",
        list_headings(*header), option_name("value_column")));
  }
  if (has_number(*header) && !options.coalition_column && !options.value_column) {
    throw InputError(fmt::format(
        "line {}: the rows are not two cells each, a coalition and its value; put quotes round "
        "coalitions that hold commas, or add a header, or for pair weights give {} or {}",
        header->line, option_with("format", "edges"), option_with("format", "matrix")));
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

int rate_list_row(const Record& row) {
  if (row.cells.size() < 2) return 0;
  const auto headings = columns_with(row, {Role::coalition, Role::bundle, Role::value, Role::bid,
                                           Role::bidder, Role::supplier, Role::lane});
  return 2 * static_cast<int>(headings.size()) + (has_number(row) ? 1 : 0);
}

ListLayout find_list_layout(Records rows, const ReadOptions& options) {
  for (const auto find :
       options.goods ? std::vector{by_bidders} : std::vector{by_names, by_roles}) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (auto layout = find(rows[i], rows.subspan(i + 1), options)) return *layout;
    }
  }
  if (!options.goods && !options.coalition_column && !options.value_column) {
    if (auto layout = by_position(rows)) return *layout;
  }
  ask_for_columns(rows, options);
}

}  // namespace coalix::detail
