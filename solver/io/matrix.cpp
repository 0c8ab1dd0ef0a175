#include "io/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <optional>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/pair_game.hpp"

namespace coalix::detail {
namespace {

/// The two cells of a pair: `there` is in the row of the first agent.
struct Mirrored {
  Edge there;
  Edge back;
};

std::vector<Mirrored> pairs_of(const Matrix& matrix) {
  const int agents = static_cast<int>(matrix.names.size());
  const auto cell = [&](int a, int b) {
    return Edge{a, b, matrix.cells[a * agents + b], matrix.lines[a]};
  };
  std::vector<Mirrored> pairs;
  for (int a = 0; a < agents; ++a) {
    for (int b = a + 1; b < agents; ++b) pairs.push_back({cell(a, b), cell(b, a)});
  }
  return pairs;
}

bool agree(double x, double y, double rounding) {
  if (x == std::floor(x) && y == std::floor(y)) return x == y;
  return std::abs(x - y) <= rounding * std::min(std::abs(x), std::abs(y));
}

void review_diagonal(Matrix& matrix) {
  for (std::size_t a = 0; a < matrix.names.size(); ++a) {
    if (const double own = matrix.cells[a * matrix.names.size() + a]; std::abs(own) > 0) {
      matrix.notes.push_back(fmt::format("the diagonal was ignored, such as the {} of {}", own,
                                         quote(matrix.names[a])));
      return;
    }
  }
}

}  // namespace

void check_matrix_size(std::size_t rows) {
  if (rows > kMaskBits) {
    throw InputError(
        fmt::format("the matrix has more than {} agents, which is the limit", kMaskBits));
  }
}

std::vector<std::string> default_names(std::size_t rows, const ReadOptions& options) {
  if (!options.names.empty() && options.names.size() != rows) {
    throw InputError(fmt::format("the matrix has {}, but {} has {}", format_count(rows, "row"),
                                 option_name("names"),
                                 format_count(options.names.size(), "agent")));
  }
  std::vector<std::string> names = options.names;
  while (names.size() < rows) names.push_back(std::to_string(names.size()));
  return names;
}

Reading read_matrix(Matrix matrix, const ReadOptions& options) {
  review_diagonal(matrix);
  const std::vector<Mirrored> pairs = pairs_of(matrix);
  const auto uneven = std::ranges::find_if(pairs, [&](const Mirrored& pair) {
    return !agree(pair.there.weight, pair.back.weight, matrix.rounding);
  });
  const bool symmetric = uneven == pairs.end();
  const bool one_way = std::ranges::all_of(
      pairs, [](const Mirrored& pair) { return pair.there.weight == 0 || pair.back.weight == 0; });

  std::string_view kind = one_way ? "a triangular" : "an asymmetric";
  if (symmetric) {
    kind = "a symmetric";
  } else if (!one_way) {
    matrix.notes.push_back(fmt::format(
        "the matrix is not symmetric, so both directions of each pair were added: {} gives {} {}, "
        "and gets {}",
        quote(matrix.names[uneven->there.a]), quote(matrix.names[uneven->there.b]),
        uneven->there.weight, uneven->back.weight));
  }
  std::vector<Edge> edges;
  for (const auto& [there, back] : pairs) {
    check_weight(there, matrix.names, options);
    check_weight(back, matrix.names, options);
    edges.push_back(there.weight != 0 ? there : back);
    if (!symmetric) edges.back().weight = there.weight + back.weight;
  }
  return read_graph({std::move(matrix.names), std::move(edges),
                     fmt::format("{} matrix {}", kind, matrix.origin), std::move(matrix.notes)},
                    options);
}

}  // namespace coalix::detail
