#include "io/pair_game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <memory>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "model/pair_weights.hpp"

namespace coalix::detail {
namespace {

[[noreturn]] void refuse(const Edge& edge, const std::vector<std::string>& names,
                         std::string_view why) {
  throw InputError(fmt::format(
      "{}the weight of {} is {}{}", edge.line > 0 ? fmt::format("line {}: ", edge.line) : "",
      format_coalition(bit(edge.a) | bit(edge.b), names), edge.weight, why));
}

/// Whichever way the game is solved, one of the two would be a value that nothing could beat.
void check_one_infinity(const EdgeList& graph) {
  const auto plus = std::ranges::find(graph.edges, kInfinity, &Edge::weight);
  const auto minus = std::ranges::find(graph.edges, -kInfinity, &Edge::weight);
  if (plus == graph.edges.end() || minus == graph.edges.end()) return;
  refuse(*std::max(plus, minus), graph.names,
         ", and another is the opposite; forbid pairs with -inf, or with inf when minimising");
}

/// A loop would add the same to every partition.
void drop_loops(EdgeList& graph) {
  const auto is_loop = [](const Edge& edge) { return edge.a == edge.b; };
  const auto loop = std::ranges::find_if(
      graph.edges, [&](const Edge& edge) { return is_loop(edge) && edge.weight != 0; });
  if (loop != graph.edges.end()) {
    graph.notes.push_back(fmt::format("line {}: {} is paired with itself; such rows were ignored",
                                      loop->line, quote(graph.names[loop->a])));
  }
  std::erase_if(graph.edges, is_loop);
}

std::shared_ptr<const Source> sum_of_weights(const EdgeList& graph) {
  const int agents = static_cast<int>(graph.names.size());
  std::vector<double> weights(graph.names.size() * agents);
  for (const Edge& edge : graph.edges) {
    weights[edge.a * agents + edge.b] = weights[edge.b * agents + edge.a] = edge.weight;
  }
  return std::make_shared<PairWeights>(agents, std::move(weights));
}

/// Newman's Q is the sum of (2m·A[a][b] − k[a]·k[b]) / (2m)² over the ordered pairs within each
/// coalition, where k are the degrees and 2m is their sum. A loop adds twice to its agent's degree.
std::shared_ptr<const Source> modularity(const EdgeList& graph) {
  double total = 0;
  for (const Edge& edge : graph.edges) total += 2 * edge.weight;
  if (total == 0) {
    throw InputError(option_name("modularity") + " needs an edge with a weight above 0");
  }
  // Q does not depend on the unit, so take another where squares would leave a double's range.
  const int shift = std::abs(std::ilogb(total)) > 100 ? -std::ilogb(total) : 0;
  total = std::ldexp(total, shift);

  const int agents = static_cast<int>(graph.names.size());
  std::vector<double> degrees(agents);
  std::vector<double> terms(degrees.size() * agents);
  for (const Edge& edge : graph.edges) {
    const double weight = std::ldexp(edge.weight, shift);
    degrees[edge.a] += weight;
    degrees[edge.b] += weight;
    terms[edge.a * agents + edge.b] = terms[edge.b * agents + edge.a] = 2 * total * weight;
  }
  for (int a = 0; a < agents; ++a) {
    for (int b = 0; b < agents; ++b) {
      terms[a * agents + b] -= (a == b ? 1 : 2) * (degrees[a] * degrees[b]);
    }
  }
  return std::make_shared<PairWeights>(agents, std::move(terms), total * total);
}

}  // namespace

void check_weight(const Edge& edge, const std::vector<std::string>& names,
                  const ReadOptions& options) {
  if (std::isnan(edge.weight)) {
    refuse(edge, names, "; give a number, or forbid the pair with -inf (inf when minimising)");
  }
  if (options.modularity && (edge.weight < 0 || std::isinf(edge.weight))) {
    refuse(edge, names,
           fmt::format(", but {} needs finite weights of 0 or more", option_name("modularity")));
  }
  if (std::isfinite(edge.weight) && std::abs(edge.weight) > kLargestWeight) {
    refuse(edge, names,
           fmt::format(", and sums of weights beyond {} can overflow; scale the weights down, or "
                       "forbid the pair with -inf (inf when minimising)",
                       kLargestWeight));
  }
}

Reading read_graph(EdgeList graph, const ReadOptions& options) {
  if (!options.modularity) drop_loops(graph);
  for (const Edge& edge : graph.edges) check_weight(edge, graph.names, options);
  check_one_infinity(graph);
  auto source = options.modularity ? modularity(graph) : sum_of_weights(graph);
  return {GameAccess::make(std::move(source), std::move(graph.names)),
          graph.description + (options.modularity ? ", for modularity" : ""),
          std::move(graph.notes)};
}

}  // namespace coalix::detail
