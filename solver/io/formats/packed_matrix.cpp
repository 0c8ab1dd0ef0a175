// Matrices that are stored as a stream of numbers. Their agents count from 1.
#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <limits>
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/words.hpp"
#include "io/formats/formats.hpp"
#include "io/matrix.hpp"

namespace coalix::detail {
namespace {

Matrix blank_matrix(WordReader& words, std::string origin, const ReadOptions& options) {
  const int side = words.take("the number of agents", 1, std::numeric_limits<int>::max());
  check_matrix_size(side);
  const auto count = static_cast<std::size_t>(side);
  return {default_names(count, 1, options), std::vector<double>(count * count),
          std::vector<std::size_t>(count), std::move(origin)};
}

double take_weight(WordReader& words) { return words.take("a weight", -kInfinity, kInfinity); }

void check_end(WordReader& words) {
  if (!words.done()) words.take("").fail("follows the weights that the file announces");
}

}  // namespace

// CP-Lib's: n, then the weights above the diagonal, row by row. Other collections include the
// diagonal. Lines of 1, 2, 3 and so on weights are the triangle below it.
Reading read_triangle(const Text& text, const ReadOptions& options) {
  WordReader words(text.chars);
  Matrix matrix = blank_matrix(words, "of pair weights", options);
  const std::size_t side = matrix.names.size();
  std::size_t count = 0;
  std::map<std::size_t, std::size_t> on_line;
  for (WordReader ahead = words; !ahead.done() && count <= side * side; ++count) {
    ++on_line[ahead.line()];
    take_weight(ahead);
  }
  const bool is_lower = std::ranges::equal(on_line | std::views::values,
                                           std::views::iota(std::size_t{1}, on_line.size() + 1));
  const bool has_diagonal = count == side * (side + 1) / 2;
  for (std::size_t a = 0; a < side; ++a) {
    matrix.lines[a] = words.line();
    for (std::size_t b = 0; b < side; ++b) {
      if (a == b ? has_diagonal : (b < a) == is_lower) {
        matrix.cells[a * side + b] = take_weight(words);
      }
    }
    if (matrix.cells[a * side + a] != 0 && !options.modularity) {
      throw InputError(
          fmt::format("line {}: there are weights for a triangle with its diagonal, but that is "
                      "not 0; mend the number of agents, or leave the diagonal out",
                      matrix.lines[a]));
    }
  }
  check_end(words);
  return read_matrix(std::move(matrix), options);
}

// A banner, the sizes, and then either a row, a column and a weight for each entry, or every
// weight, column by column. Of a symmetric matrix only one triangle is stored.
Reading read_matrix_market(const Text& text, const ReadOptions& options) {
  const std::string_view first_line = text.chars.substr(0, text.chars.find_first_of("\r\n"));
  const std::vector<std::string> banner = words_in(lower_case(first_line));
  if (banner.size() != 5 || banner[0] != "matrixmarket" ||
      !is_among(banner[2], "|coordinate|array|") ||
      !is_among(banner[3], "|real|double|integer|pattern|") ||
      !is_among(banner[4], "|general|symmetric|")) {
    KeyText{first_line, 1}.fail(
        "is not like '%%MatrixMarket matrix coordinate real symmetric'; it may also be array, "
        "integer, pattern or general");
  }
  WordReader words(text.chars);
  Matrix matrix = blank_matrix(words, "in Matrix Market's format", options);
  const int side = static_cast<int>(matrix.names.size());
  words.take("as many columns as rows", side, side);
  const bool is_symmetric = banner[4] == "symmetric";
  const auto add = [&](std::size_t line, int a, int b) {
    matrix.lines[a] = line;
    double& cell = matrix.cells[a * side + b];
    const double weight = banner[3] == "pattern" ? 1 : take_weight(words);
    if (cell != 0) {
      throw InputError(
          fmt::format("line {}: row {} and column {} have an entry already; give each pair one",
                      line, a + 1, b + 1));
    }
    cell = weight;
    if (is_symmetric) matrix.cells[b * side + a] = weight;
  };
  for (int i = 0; banner[2] == "array" && i < side * side; ++i) {
    if (!is_symmetric || i % side >= i / side) add(words.line(), i % side, i / side);
  }
  for (int left = banner[2] == "array" ? 0
                                       : words.take("the number of entries", 0, 4 * side * side);
       left > 0; --left) {
    const std::size_t line = words.line();
    const int row = words.take("a row", 1, side);
    add(line, row - 1, words.take("a column", 1, side) - 1);
  }
  check_end(words);
  return read_matrix(std::move(matrix), options);
}

}  // namespace coalix::detail
