#include "io/matrix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <numeric>
#include <optional>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/graph.hpp"
#include "model/pair_weights.hpp"

namespace coalix::detail {
namespace {

/// The two cells of a pair: `there` is in the row of the first agent.
struct Mirrored {
  Edge there;
  Edge back;
};

void for_each_pair(const Matrix& matrix, const ReadOptions& options, auto visit) {
  const int agents = static_cast<int>(matrix.names.size());
  const auto cell = [&](int a, int b) {
    return Edge{a, b, matrix.cells[a * agents + b], matrix.lines[a]};
  };
  for (int a = 0; a < agents; ++a) {
    options.poll();
    for (int b = a + 1; b < agents; ++b) visit(Mirrored{cell(a, b), cell(b, a)});
  }
}

/// How the two directions of the pairs compare.
struct Symmetry {
  static constexpr std::size_t kMostNamed = 5;

  std::size_t weighted = 0;
  std::size_t uneven = 0;
  std::vector<Mirrored> first_uneven;
  bool is_one_way = true;
};

bool agree(double x, double y, double rounding) {
  if (x == std::floor(x) && y == std::floor(y)) return x == y;
  return std::abs(x - y) <= rounding * std::min(std::abs(x), std::abs(y));
}

/// For modularity it holds the loops.
std::vector<Edge> read_diagonal(Matrix& matrix, const ReadOptions& options) {
  std::vector<Edge> loops;
  for (int a = 0; a < std::ssize(matrix.names); ++a) {
    const double own = matrix.cells[a * matrix.names.size() + a];
    if (std::abs(own) > 0) loops.push_back({a, a, own, matrix.lines[a]});
  }
  if (options.modularity || loops.empty()) return loops;
  matrix.notes.push_back(fmt::format("the diagonal was ignored, such as the {} of {}",
                                     loops[0].weight, quote(matrix.names[loops[0].a])));
  return {};
}

/// A last agent whose weights are the sums of all others' is a margin, whatever its name.
void check_no_margin(const Matrix& matrix) {
  const std::size_t last = matrix.names.size() - 1;
  std::size_t sums = 0;
  for (std::size_t a = 0; a < last && last > 2; ++a) {
    const auto row = std::span(matrix.cells).subspan(a * (last + 1), last + 1);
    const double sum = std::reduce(row.begin(), row.end() - 1);
    if (!agree(sum, row.back(), 1e-9)) return;
    sums += std::ranges::count(row, 0) + 2 < std::ssize(row) ? 1 : 0;
  }
  if (sums < 2) return;
  throw InputError(
      fmt::format("line {}: the weights of {} are the sums of the others; remove that row and "
                  "column, or if it is an agent, give {}",
                  matrix.lines[last], quote(matrix.names[last]), option_name("names")));
}

/// Where most pairs agree, the others are more likely slips than directions.
void review_asymmetry(Matrix& matrix, const Symmetry& symmetry) {
  std::vector<std::string> examples;
  examples.reserve(symmetry.first_uneven.size());
  for (const auto& [there, back] : symmetry.first_uneven) {
    examples.push_back(fmt::format("{} gives {} {} and gets {}", quote(matrix.names[there.a]),
                                   quote(matrix.names[there.b]), there.weight, back.weight));
  }
  if (4 * symmetry.uneven > symmetry.weighted) {
    matrix.notes.push_back(
        "the matrix is not symmetric, so both directions of each pair were added: " +
        examples.front());
    return;
  }
  const std::size_t line = symmetry.first_uneven.front().there.line;
  throw InputError(fmt::format(
      "{}the matrix is symmetric but for {}: {}; make them agree, or add the two directions of "
      "every pair with {}",
      line > 0 ? fmt::format("line {}: ", line) : "", format_count(symmetry.uneven, "pair"),
      fmt::join(examples, ", "), option_name("directed")));
}

}  // namespace

void check_matrix_size(std::size_t rows) {
  if (rows > kMostPairAgents) {
    throw InputError(
        fmt::format("the matrix has more than {} agents, which is the limit", kMostPairAgents));
  }
}

Reading read_matrix(Matrix matrix, const ReadOptions& options) {
  Symmetry symmetry;
  for_each_pair(matrix, options, [&](const Mirrored& pair) {
    const auto& [there, back] = pair;
    check_weight(there, matrix.names, options);
    check_weight(back, matrix.names, options);
    symmetry.weighted += there.weight != 0 || back.weight != 0 ? 1 : 0;
    symmetry.is_one_way = symmetry.is_one_way && (there.weight == 0 || back.weight == 0);
    if (!agree(there.weight, back.weight, matrix.rounding) &&
        symmetry.uneven++ < Symmetry::kMostNamed) {
      symmetry.first_uneven.push_back(pair);
    }
  });
  if (options.names.empty() && matrix.may_have_margins) check_no_margin(matrix);
  WeightedGraph graph{.edges = read_diagonal(matrix, options)};
  const bool is_even = symmetry.uneven == 0;
  if (!is_even && !symmetry.is_one_way && !options.directed) review_asymmetry(matrix, symmetry);
  graph.edges.reserve(graph.edges.size() + symmetry.weighted + 1);
  for_each_pair(matrix, options, [&](Mirrored pair) {
    if (is_even && !options.directed) pair.back.weight = 0;
    pair.there.is_arc = pair.back.is_arc = options.directed;
    for (const Edge& edge : {pair.there, pair.back}) {
      if (edge.weight != 0) graph.edges.push_back(edge);
    }
  });
  matrix.cells = std::vector<double>();
  const std::string_view kind = symmetry.is_one_way ? "a triangular" : "an asymmetric";
  graph.description = fmt::format("{} matrix {}", is_even ? "a symmetric" : kind, matrix.origin);
  graph.names = std::move(matrix.names);
  graph.notes = std::move(matrix.notes);
  return graph_game(std::move(graph), options);
}

}  // namespace coalix::detail
