#include "io/edge_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <coalix/error.hpp>
#include <string>
#include <utility>
#include <vector>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/name_index.hpp"
#include "io/numbers.hpp"
#include "io/pair_rows.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

/// 3 for two names and a weight, 2 for two names, and otherwise 0.
std::size_t edge_width(const Record& row) {
  const auto cells = std::span(row.cells).subspan(indent_of(row));
  if (cells.size() == 2) return 2;
  return cells.size() == 3 && !cells[1].empty() && is_number(weight_text(cells[2])) ? 3 : 0;
}

/// Whether there is a number, and room for two names beside it.
bool has_weight(const Record& row) {
  return row.cells.size() >= indent_of(row) + 3 && std::ranges::any_of(row.cells, is_number);
}

/// "Node 1" and "node_1" are both "node1".
std::string plain_heading(std::string_view heading) {
  std::string plain = lower_case(heading);
  std::erase_if(plain, [](char c) { return has(" _.", c); });
  return plain;
}

std::optional<std::size_t> find_plain_heading(const Record& row, std::string_view heading) {
  const auto found = std::ranges::find(row.cells, plain_heading(heading), plain_heading);
  if (found == row.cells.end()) return std::nullopt;
  return found - row.cells.begin();
}

std::optional<std::size_t> find_weight_heading(const Record& row) {
  for (const std::string_view heading : {"weight", "weights", "value", "score", "cost", "w"}) {
    if (const auto column = find_plain_heading(row, heading)) return column;
  }
  return std::nullopt;
}

/// Whether a cell of the row comes again in another, where it would be an agent's name.
bool recurs(const Record& row, std::size_t column, std::span<const Record> rows) {
  return std::ranges::any_of(rows, [&](const Record& other) {
    return other.cells != row.cells && std::ranges::count(other.cells, row.cell(column)) > 0;
  });
}

EdgeColumns under_header(const Record& header, std::size_t source, std::size_t target,
                         const ReadOptions& options) {
  EdgeColumns columns{source, target, {}, header.cells.size(), header.line + 1, header};
  if (options.value_column) {
    columns.weight = find_plain_heading(header, *options.value_column);
    if (columns.weight && columns.weight != source && columns.weight != target) return columns;
    KeyText{header.text, header.line}.fail(
        fmt::format("has no column of weights headed {}", quote(*options.value_column)));
  }
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (i != source && i != target && !header.cells[i].empty()) others.push_back(i);
  }
  columns.weight = others.size() == 1 ? others.front() : find_weight_heading(header);
  if (others.size() > 1 && std::ranges::count(others, columns.weight) == 0) {
    KeyText{header.text, header.line}.fail(
        fmt::format("has no column headed weight; choose one with {}, or remove the others",
                    option_name("value_column")));
  }
  return columns;
}

std::optional<EdgeColumns> by_headings(std::span<const Record> rows, const ReadOptions& options) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kEnds{
      {{"source", "target"},
       {"from", "to"},
       {"src", "dst"},
       {"source", "destination"},
       {"origin", "destination"},
       {"node1", "node2"},
       {"agent1", "agent2"},
       {"name1", "name2"}}};
  for (const Record& row : rows) {
    if (row.cells.size() > 2 && std::ranges::any_of(row.cells, is_number)) continue;
    for (const auto& [from, to] : kEnds) {
      const auto source = find_plain_heading(row, from);
      const auto target = find_plain_heading(row, to);
      if (!source || !target || recurs(row, *source, rows) || recurs(row, *target, rows)) continue;
      // A title, too, may speak of going from one place to another.
      const auto as_wide = [&](const Record& other) {
        return other.cells.size() == row.cells.size();
      };
      const bool adjacent = *target == *source + 1 || *source == *target + 1;
      if (adjacent || std::ranges::count_if(rows, as_wide) > 1) {
        return under_header(row, *source, *target, options);
      }
    }
  }
  return std::nullopt;
}

/// Words above the weights, unless they name agents: then a weight has been mistyped.
std::optional<EdgeColumns> by_header_of_weights(std::span<const Record> rows,
                                                const ReadOptions& options) {
  const auto first = std::ranges::find_if(rows, has_weight);
  if (first == rows.begin() || first == rows.end()) return std::nullopt;
  const Record& header = *(first - 1);
  const std::size_t indent = indent_of(header);
  if (header.cells.size() != first->cells.size() || header.cells.size() < indent + 3) {
    return std::nullopt;
  }
  const std::optional<std::size_t> weight = find_weight_heading(header);
  const std::size_t source = weight == indent ? indent + 1 : indent;
  const bool names_agents = recurs(header, source, rows) || recurs(header, source + 1, rows);
  if (names_agents && !options.value_column && weight != indent && weight < source + 2) {
    return std::nullopt;
  }
  return under_header(header, source, source + 1, options);
}

/// Two words above nothing but numbers.
bool heads_numbers(const Record& row, std::span<const Record> below) {
  const auto numbered = [](const Record& edge) {
    return edge_width(edge) == 2 && is_digits(edge.cells.back()) &&
           is_digits(edge.cell(indent_of(edge)));
  };
  return edge_width(row) == 2 && std::ranges::none_of(row.cells, is_number) && !below.empty() &&
         std::ranges::all_of(below, numbered);
}

EdgeColumns by_position(std::span<const Record> rows, const ReadOptions& options) {
  auto first = std::ranges::find_if(rows, edge_width);
  if (first == rows.end()) {
    KeyText{rows.back().text, rows.back().line}.fail(
        "is not two names and perhaps a weight; put quotes round a name with spaces, or head the "
        "columns source, target and weight");
  }
  const std::size_t source = indent_of(*first);
  if (heads_numbers(*first, {first + 1, rows.end()})) {
    return under_header(*first, source, source + 1, options);
  }
  if (options.value_column) {
    throw InputError(option_name("value_column") + " needs a header, and none was found");
  }

  // A row above that names agents is no title, but an edge with a fault.
  const auto faulty = std::ranges::find_if(rows.begin(), first, [&](const Record& row) {
    return row.cells.size() <= source + 3
               ? recurs(row, source, rows) || recurs(row, source + 1, rows)
               : recurs(row, source, rows) && recurs(row, source + 1, rows);
  });
  EdgeColumns columns{source, source + 1, {}, first->cells.size(), faulty->line};
  if (edge_width(*first) == 3) columns.weight = source + 2;
  return columns;
}

}  // namespace

int rate_edge(const Record& row) {
  const std::size_t width = edge_width(row);
  if (width == 0) return has_weight(row) ? 2 : 0;  // with more columns, which a header may explain
  // "a b 1,5" has a weight, but "Agent 1,Agent 2" has none.
  const bool plain_names =
      std::ranges::none_of(std::span(row.cells).subspan(indent_of(row), 2),
                           [](auto name) { return name.find_first_of(",;|") != name.npos; });
  return (width == 3 ? 2 : 1) + (plain_names ? 2 : 0);
}

std::string_view weight_text(std::string_view cell) {
  if (!cell.starts_with('{') || !cell.ends_with('}')) return cell;
  constexpr std::string_view kKey = "'weight':";
  const std::size_t key = cell.find(kKey);
  if (key == std::string_view::npos) return cell == "{}" ? "1" : cell;
  cell.remove_prefix(key + kKey.size());
  return trim(take_until(cell, [](char c) { return c == ',' || c == '}'; }));
}

EdgeColumns find_edge_columns(std::span<const Record> rows, const ReadOptions& options) {
  if (rows.empty()) return {};
  if (auto columns = by_headings(rows, options)) return *columns;
  if (auto columns = by_header_of_weights(rows, options)) return *columns;
  return by_position(rows, options);
}

}  // namespace coalix::detail
