#include "io/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <map>
#include <numeric>
#include <set>

#include "base/decimal.hpp"
#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/text.hpp"
#include "model/pair_weights.hpp"

namespace coalix::detail {
namespace {

std::string spell_pair(const Edge& edge, const std::vector<std::string>& names) {
  const std::set ends{edge.a, edge.b};
  return format_some_agents(std::vector(ends.begin(), ends.end()), names);
}

[[noreturn]] void refuse_weight(const Edge& edge, const std::vector<std::string>& names,
                                std::string_view why) {
  throw InputError(fmt::format("{}the weight of {} is {}{}",
                               edge.line > 0 ? fmt::format("line {}: ", edge.line) : "",
                               spell_pair(edge, names), edge.weight, why));
}

/// Whichever way the game is solved, one of the two would be a value that nothing could beat.
void check_one_infinity(const WeightedGraph& graph) {
  const auto plus = std::ranges::find(graph.edges, kInfinity, &Edge::weight);
  const auto minus = std::ranges::find(graph.edges, -kInfinity, &Edge::weight);
  if (plus == graph.edges.end() || minus == graph.edges.end()) return;
  refuse_weight(
      *std::max(plus, minus), graph.names,
      ", and another is the opposite; forbid pairs with -inf, or with inf when minimising");
}

/// A loop would add the same to every partition.
void drop_loops(WeightedGraph& graph) {
  const auto is_loop = [](const Edge& edge) { return edge.a == edge.b; };
  const auto loop = std::ranges::find_if(
      graph.edges, [&](const Edge& edge) { return is_loop(edge) && edge.weight != 0; });
  if (loop != graph.edges.end()) {
    graph.notes.push_back(fmt::format("line {}: {} is paired with itself; such rows were ignored",
                                      loop->line, quote(graph.names[loop->a])));
  }
  std::erase_if(graph.edges, is_loop);
}

/// A symmetric matrix, with the loops on its diagonal.
std::vector<double> weights_of(const WeightedGraph& graph) {
  const std::size_t agents = graph.names.size();
  std::vector<double> weights(agents * agents);
  std::map<std::pair<std::size_t, std::size_t>, Total> repeated;
  for (const Edge& edge : graph.edges) {
    double& weight = weights[edge.a * agents + edge.b];
    if (weight == 0 && !repeated.contains(std::minmax(edge.a, edge.b))) {
      weight = edge.weight;
    } else {
      Total& total = repeated.try_emplace(std::minmax(edge.a, edge.b), weight).first->second;
      weight = (total += edge.weight).rounded();
    }
    weights[edge.b * agents + edge.a] = weight;
  }
  return weights;
}

/// Newman's Q is the sum of (2m·A[a][b] − R·k[a]·k[b]) / (2m)² over the ordered pairs within each
/// coalition, where k are the degrees, 2m is their sum and R the resolution. A loop adds twice to
/// its agent's degree.
std::shared_ptr<const Source> modularity(int agents, std::vector<double> terms, double resolution) {
  std::vector<double> degrees(agents);
  for (int i = 0; i < agents * agents; ++i) {
    degrees[i / agents] += (i / agents == i % agents ? 2 : 1) * terms[i];
  }
  double total = std::reduce(degrees.begin(), degrees.end());
  if (total == 0) {
    throw InputError(option_name("modularity") + " needs an edge with a weight above 0");
  }
  // Q does not depend on the unit, so take another where squares would leave a double's range.
  const int shift = std::abs(std::ilogb(total)) > 100 ? -std::ilogb(total) : 0;
  total = std::ldexp(total, shift);
  for (double& degree : degrees) degree = std::ldexp(degree, shift);
  // Whole terms keep sums exact.
  DecimalUnits decimal;
  decimal.add(resolution);
  const double scale = decimal.is_exact() ? decimal.scale() : 1;
  const double scaled = decimal.is_exact() ? std::rint(resolution * scale) : resolution;
  for (int i = 0; i < agents * agents; ++i) {
    const double chance =
        (i / agents == i % agents ? 1 : 2) * (degrees[i / agents] * degrees[i % agents]);
    terms[i] = scale * (2 * total * std::ldexp(terms[i], shift)) - scaled * chance;
  }
  for (double& degree : degrees) degree *= std::sqrt(2 * scaled);
  return std::make_shared<PairWeights>(agents, std::move(terms), scale * total * total,
                                       std::move(degrees));
}

}  // namespace

void WeightedGraph::name_by(const NameIndex& index) {
  std::vector<int> place(index.names().size());
  std::iota(place.begin(), place.end(), 0);
  names = index.finish(place);
  for (Edge& edge : edges) std::tie(edge.a, edge.b) = std::pair(place[edge.a], place[edge.b]);
}

void WeightedGraph::drop_repeats(bool parallel) {
  const auto key_of = [](const Edge& edge) {
    const bool is_turned = !edge.is_arc && edge.a > edge.b;
    return std::tuple(is_turned ? edge.b : edge.a, is_turned ? edge.a : edge.b, edge.is_arc);
  };
  boost::unordered_flat_map<std::tuple<int, int, bool>, std::pair<Edge, int>> listings;
  for (const Edge& edge : edges) ++listings.try_emplace(key_of(edge), edge, 0).first->second.second;
  // Where every pair comes twice, that is the file's way of listing them.
  const bool is_doubled =
      listings.size() > 1 &&
      std::ranges::all_of(listings, [](const auto& pair) { return pair.second.second == 2; });
  std::optional<Edge> repeat;
  const std::size_t repeats = std::erase_if(edges, [&](const Edge& edge) {
    auto& [first, count] = listings.at(key_of(edge));
    if (std::exchange(count, 0) > 0) return false;
    if (first.weight != edge.weight || (parallel && !is_doubled && first.a == edge.a)) {
      throw InputError(fmt::format(
          "line {}: {} has the weight {}, {} {} on line {}; give each pair one weight{}", edge.line,
          spell_pair(edge, names), edge.weight, first.weight != edge.weight ? "but" : "and",
          first.weight, first.line,
          first.a == edge.a ? "" : ", or add the two directions with " + option_name("directed")));
    }
    if (!repeat) repeat = edge;
    return true;
  });
  if (!repeat) return;
  notes.push_back(fmt::format("line {}: {} is listed again ({} in all); a pair counts once",
                              repeat->line, spell_pair(*repeat, names),
                              format_count(repeats, "repeat")));
}

void name_nodes(WeightedGraph& graph, std::span<const KeyText> ids,
                std::span<const std::string> labels, NameIndex& index) {
  std::set<std::string> distinct{""};
  const bool by_labels = std::ranges::all_of(
      labels, [&](const std::string& label) { return distinct.insert(canonical(label)).second; });
  if (!by_labels && distinct.size() > 1) {
    graph.notes.emplace_back("not every node has a label of its own, so they go by their ids");
  }
  std::vector<int> agents;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const KeyText name{by_labels ? labels[i] : ids[i].text, ids[i].line};
    agents.push_back(index.agent(name.text, name));
  }
  for (Edge& edge : graph.edges) {
    std::tie(edge.a, edge.b) = std::pair(agents[edge.a], agents[edge.b]);
  }
  graph.name_by(index);
}

std::string_view weight_among(std::span<const std::pair<KeyText, std::string_view>> attributes,
                              const ReadOptions& options) {
  const std::string wanted = options.value_column.value_or("weight");
  const auto named = std::ranges::find(attributes, lower_case(wanted), [](auto& attribute) {
    return lower_case(attribute.first.text);
  });
  if (named != attributes.end()) return named->second;
  if (wanted != "weight" && !attributes.empty()) {
    attributes.front().first.fail(
        fmt::format("starts an edge that has no {}; give each one", quote(wanted)));
  }
  for (const auto& [name, value] : attributes) {
    const Role role = role_of(name.text);
    if (options.value_column || !is_number(value) || role == Role::id || role == Role::remark ||
        role == Role::source || role == Role::target) {
      continue;
    }
    name.fail(fmt::format("could hold the weights; give {} if it does, or else {}",
                          option_with("value_column", name.text),
                          option_with("value_column", "weight")));
  }
  return "1";
}

void check_weight(const Edge& edge, const std::vector<std::string>& names,
                  const ReadOptions& options) {
  if (std::isnan(edge.weight)) {
    refuse_weight(edge, names,
                  "; give a number, or forbid the pair with -inf (inf when minimising)");
  }
  if (options.modularity && (edge.weight < 0 || std::isinf(edge.weight))) {
    refuse_weight(
        edge, names,
        fmt::format(", but {} needs finite weights of 0 or more", option_name("modularity")));
  }
  if (std::isfinite(edge.weight) && std::abs(edge.weight) > kLargestWeight) {
    refuse_weight(
        edge, names,
        fmt::format(", and sums of weights beyond {} can overflow; scale the weights down, or "
                    "forbid the pair with -inf (inf when minimising)",
                    kLargestWeight));
  }
}

Reading graph_game(WeightedGraph graph, const ReadOptions& options) {
  if (!options.modularity) drop_loops(graph);
  for (const Edge& edge : graph.edges) check_weight(edge, graph.names, options);
  check_one_infinity(graph);
  const int agents = static_cast<int>(graph.names.size());
  auto source = options.modularity
                    ? modularity(agents, weights_of(graph), options.resolution.value_or(1))
                    : std::make_shared<PairWeights>(agents, weights_of(graph));
  if (std::ranges::any_of(graph.edges, &Edge::is_arc)) {
    graph.description += ", whose directions add";
  }
  if (options.modularity) graph.description += ", for modularity";
  if (options.resolution) {
    graph.description += fmt::format(" at resolution {}", *options.resolution);
  }
  return {GameAccess::make(std::move(source), std::move(graph.names)),
          std::move(graph.description),
          std::move(graph.notes),
          {},
          options.modularity ? std::nullopt : std::move(graph.sense_in_doubt)};
}

}  // namespace coalix::detail
