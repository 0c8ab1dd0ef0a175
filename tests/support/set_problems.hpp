// Wide problems to test on.
#pragma once

#include <cstdint>
#include <vector>

#include "model/set_problem.hpp"

namespace coalix::test {

enum class Shape : std::uint8_t {
  packing,
  /// Rows of exactly 1, with a few partitions among the columns.
  partition,
  /// The same under a limit on the number of columns.
  counted,
  /// A packing in which a third of the rows have several units.
  units,
};

enum class Worth : std::uint8_t {
  ties,
  cents,
  tiny,
  huge,
  reals,
  /// Some columns, and leaving some rows unused, cost a million times what the others are worth.
  penalties,
};

struct ProblemRecipe {
  int rows;
  int columns;
  /// Of a column, on average.
  int size;
  Shape shape = Shape::packing;
  Worth worth = Worth::cents;
  int seed = 1;
};

detail::SetProblem random_problem(const ProblemRecipe& recipe);

/// The values of the best solutions, best first, by trying every set of columns that fit.
std::vector<double> plain_best_values(const detail::SetProblem& problem, std::size_t top);

}  // namespace coalix::test
