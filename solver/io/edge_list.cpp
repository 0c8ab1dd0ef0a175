#include "io/edge_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <coalix/error.hpp>
#include <set>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/edge_columns.hpp"
#include "io/key_syntax.hpp"
#include "io/list_review.hpp"
#include "io/name_index.hpp"
#include "io/numbers.hpp"
#include "io/pair_rows.hpp"

namespace coalix::detail {
namespace {

void check_cells(const Record& row, const EdgeColumns& columns) {
  const KeyText key{row.text, row.line};
  if (row.cell(columns.source).empty() || row.cell(columns.target).empty()) {
    key.fail("is not two names; remove the row, and declare an agent without edges with " +
             option_name("names"));
  }
  if (row.cells.size() > columns.count) {
    key.fail(fmt::format(
        "has {} cells in {} columns; give every edge a weight or none, put quotes round a name "
        "that holds a separator, and start a title with #",
        row.cells.size(), columns.count));
  }
  if (columns.weight && row.cell(*columns.weight).empty()) {
    key.fail("has no weight; give every edge a weight or none");
  }
}

void merge_repeats(EdgeList& list) {
  boost::unordered_flat_map<std::pair<int, int>, const Edge*> first_of;
  std::vector<Edge> different;
  const Edge* repeat = nullptr;
  const auto pair_of = [&](const Edge& edge) {
    const std::set ends{edge.a, edge.b};
    return format_some_agents(std::vector(ends.begin(), ends.end()), list.names);
  };
  for (const Edge& edge : list.edges) {
    const Edge*& first = first_of[std::minmax(edge.a, edge.b)];
    if (first == nullptr) {
      first = &edge;
      different.push_back(edge);
    } else if (first->weight != edge.weight) {
      throw InputError(fmt::format(
          "line {}: {} has the weight {}, but {} on line {}; give each pair one weight, such as "
          "their sum",
          edge.line, pair_of(edge), edge.weight, first->weight, first->line));
    } else if (repeat == nullptr) {
      repeat = &edge;
    }
  }
  if (repeat != nullptr) {
    list.notes.push_back(fmt::format("line {}: {} is listed again ({} in all); a pair counts once",
                                     repeat->line, pair_of(*repeat),
                                     format_count(list.edges.size() - different.size(), "repeat")));
  }
  list.edges = std::move(different);
}

/// A header in unknown words looks like an edge that touches no other.
void review_first_edge(EdgeList& list) {
  if (list.edges.size() < 3) return;
  const Edge& first = list.edges.front();
  const Mask ends = bit(first.a) | bit(first.b);
  const auto touches = [&](const Edge& edge) {
    return contains(ends, edge.a) || contains(ends, edge.b);
  };
  if (std::ranges::count_if(list.edges, touches) > 1) return;
  list.notes.push_back(fmt::format(
      "line {}: {} was read as an edge, though it touches no other; if it is a header or a title, "
      "start it with #",
      first.line, format_coalition(ends, list.names)));
}

std::string describe(const EdgeColumns& columns, std::size_t edges) {
  const std::string list = "a list of " + format_count(edges, "edge");
  if (!columns.weight) return list + " of weight 1";
  if (!columns.header) return list + " with weights";
  return fmt::format("{} with weights in column {}", list,
                     quote(columns.header->cell(*columns.weight)));
}

EdgeList parse(std::string_view text, NameIndex roster, const ReadOptions& options) {
  PairRows rows(text, rate_edge);
  const EdgeColumns columns = find_edge_columns(rows.sample(), options);
  EdgeList list;
  list.weighted = columns.weight.has_value();
  NumberColumn weights;
  for (Record row; rows.next(row, list.notes);) {
    if (columns.header && row.cells == columns.header->cells) continue;
    if (row.line < columns.first_line) {
      list.notes.push_back(title_note(row));
      continue;
    }
    check_cells(row, columns);
    const auto agent_in = [&](std::size_t column) {
      return roster.agent(unquote(row.cell(column)), {row.text, row.line});
    };
    list.edges.push_back({agent_in(columns.source), agent_in(columns.target), 1, row.line});
    weights.add(columns.weight ? weight_text(row.cell(*columns.weight)) : "1", row.line);
    if (list.edges.size() % kPollInterval == 0) options.poll();
  }
  if (list.edges.empty() && options.names.empty()) throw InputError("found no edges");

  const std::vector<double> values = std::move(weights).finish(rows.delimiter() == ';', list.notes);
  auto [names, place] = roster.finish();
  list.names = std::move(names);
  for (std::size_t i = 0; Edge& edge : list.edges) {
    edge = {place[edge.a], place[edge.b], values[i++], edge.line};
  }
  merge_repeats(list);
  if (options.names.empty()) {
    note_alike_names(list.names, list.notes);
    if (!columns.header) review_first_edge(list);
  }
  list.description = describe(columns, list.edges.size());
  return list;
}

}  // namespace

EdgeList parse_edges(std::string_view text, const ReadOptions& options) {
  return parse(text, NameIndex(options.names, kMaskBits), options);
}

EdgeList parse_edges_among(const std::vector<std::string>& names, std::string_view text,
                           const std::function<void()>& poll) {
  return parse(text, NameIndex::of_game(names), {.names = names, .poll = poll});
}

}  // namespace coalix::detail
