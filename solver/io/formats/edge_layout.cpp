#include "io/formats/edge_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"

namespace coalix::detail {
namespace {

/// 3 for two names and a weight, 2 for two names, and otherwise 0.
std::size_t edge_width(const Record& row) {
  const auto cells = std::span(row.cells).subspan(row.indent());
  if (cells.size() == 2) return 2;
  return cells.size() == 3 && !cells[1].empty() &&
                 (is_number(cells[2]) || holds_attributes(cells[2]))
             ? 3
             : 0;
}

/// Whether there is a number, and room for two names beside it.
bool has_weight(const Record& row) {
  return row.cells.size() >= row.indent() + 3 && std::ranges::any_of(row.cells, is_number);
}

/// Whether a cell of the row comes again in another, where it would be an agent's name.
bool recurs(const Record& row, std::size_t column, Records rows) {
  return std::ranges::any_of(rows, [&](const Record& other) {
    return other.cells != row.cells && std::ranges::count(other.cells, row.cell(column)) > 0;
  });
}

std::optional<std::size_t> find_weights(const Record& header) {
  if (const auto weight = column_named(header, "weight")) return weight;
  std::vector<std::size_t> columns = columns_with(header, {Role::value, Role::score});
  for (const std::size_t other : columns_with(header, {Role::none, Role::ask})) {
    if (is_cost(header.cells[other])) columns.push_back(other);
  }
  if (columns.size() > 1) ask_between(header, columns[0], columns[1], "weights", "value_column");
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

EdgeLayout edges_under(const Record& header, std::size_t source, std::size_t target,
                       const ReadOptions& options) {
  EdgeLayout layout{source, target, {}, header.cells.size(), header.line + 1, header};
  layout.weight =
      options.value_column ? column_named(header, *options.value_column) : find_weights(header);
  if (layout.weight == source || layout.weight == target) layout.weight.reset();
  if (layout.weight) return layout;
  if (options.value_column) {
    header.fail(fmt::format("has no column of weights headed {}", quote(*options.value_column)));
  }
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const Role role = role_of(header.cells[i]);
    if (i == source || i == target || header.cells[i].empty() || role == Role::id ||
        role == Role::remark) {
      continue;
    }
    if (std::exchange(layout.weight, i)) {
      header.fail(
          fmt::format("has no column headed weight; choose one with {}, or remove the others",
                      option_name("value_column")));
    }
  }
  return layout;
}

/// Words above the weights, unless they name agents: then a weight has been mistyped.
std::optional<EdgeLayout> by_header_of_weights(Records rows, const ReadOptions& options) {
  const auto first = std::ranges::find_if(rows, has_weight);
  if (first == rows.begin() || first == rows.end()) return std::nullopt;
  const Record& header = *(first - 1);
  const std::size_t indent = header.indent();
  if (header.cells.size() != first->cells.size() || header.cells.size() < indent + 3) {
    return std::nullopt;
  }
  const std::optional<std::size_t> weight =
      options.value_column ? column_named(header, *options.value_column) : find_weights(header);
  const std::size_t source = weight == indent ? indent + 1 : indent;
  const bool names_agents = recurs(header, source, rows) || recurs(header, source + 1, rows);
  if (names_agents && !options.value_column && weight != indent && weight < source + 2) {
    return std::nullopt;
  }
  return edges_under(header, source, source + 1, options);
}

/// Two words above nothing but numbers.
bool heads_numbers(const Record& row, Records below) {
  const auto numbered = [](const Record& edge) {
    return edge_width(edge) == 2 && is_digits(edge.cells.back()) &&
           is_digits(edge.cell(edge.indent()));
  };
  return edge_width(row) == 2 && std::ranges::none_of(row.cells, is_number) && !below.empty() &&
         std::ranges::all_of(below, numbered);
}

EdgeLayout edges_by_position(Records rows, const ReadOptions& options) {
  const auto first = std::ranges::find_if(rows, edge_width);
  if (first == rows.end()) {
    rows.back().fail(
        "is not two names and perhaps a weight; put quotes round a name with spaces, or head the "
        "columns source, target and weight");
  }
  const std::size_t source = first->indent();
  if (heads_numbers(*first, {first + 1, rows.end()})) {
    return edges_under(*first, source, source + 1, options);
  }
  if (options.value_column && !holds_attributes(first->cells.back())) {
    throw InputError(option_name("value_column") + " needs a header, and none was found");
  }
  // A row above that names agents is no title, but an edge with a fault.
  const auto faulty = std::ranges::find_if(rows.begin(), first, [&](const Record& row) {
    return row.cells.size() <= source + 3
               ? recurs(row, source, rows) || recurs(row, source + 1, rows)
               : recurs(row, source, rows) && recurs(row, source + 1, rows);
  });
  EdgeLayout layout{source, source + 1, {}, first->cells.size(), faulty->line};
  if (edge_width(*first) == 3) layout.weight = source + 2;
  return layout;
}

}  // namespace

int rate_edge(const Record& row) {
  const std::size_t width = edge_width(row);
  // With more columns, which a header may explain.
  if (width == 0) {
    return has_weight(row) || columns_with(row, {Role::source, Role::target}).size() == 2 ? 2 : 0;
  }
  // "a b 1,5" has a weight, but "Agent 1,Agent 2" has none.
  const bool plain_names = std::ranges::none_of(std::span(row.cells).subspan(row.indent(), 2),
                                                [](auto name) { return has_any(name, ",;|"); });
  return (width == 3 ? 2 : 1) + (plain_names ? 2 : 0);
}

const Record* find_edge_header(Records rows) {
  for (const Record& row : rows) {
    if (row.cells.size() > 2 && std::ranges::any_of(row.cells, is_number)) continue;
    const auto source = column_with(row, Role::source);
    const auto target = column_with(row, Role::target);
    if (!source || !target || recurs(row, *source, rows) || recurs(row, *target, rows)) continue;
    // A title, too, may speak of going from one place to another.
    const auto as_wide = [&](const Record& other) {
      return other.cells.size() == row.cells.size();
    };
    if (*target == *source + 1 || *source == *target + 1 ||
        std::ranges::count_if(rows, as_wide) > 1) {
      return &row;
    }
  }
  return nullptr;
}

EdgeLayout find_edge_layout(Records rows, const ReadOptions& options) {
  if (rows.empty()) return {};
  if (const Record* header = find_edge_header(rows)) {
    return edges_under(*header, column_with(*header, Role::source).value_or(0),
                       column_with(*header, Role::target).value_or(1), options);
  }
  if (auto layout = by_header_of_weights(rows, options)) return *layout;
  return edges_by_position(rows, options);
}

}  // namespace coalix::detail
