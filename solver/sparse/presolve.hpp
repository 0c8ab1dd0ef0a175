// Presolve, which hides what no method needs to see, and puts it back into the runners-up.
//
// A column that needs more than a row has is in no solution.
// Of columns in the same rows only the best can be in an optimum, and a column that is alone in a
// single row is just a way to leave that row unused. So a list in which agents may stay alone and
// an auction in which goods may stay unsold become the same problem. These are the parallel and
// singleton columns of Achterberg, Bixby, Gu, Rothberg and Weninger (2020). It costs one sort.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/set_problem.hpp"

namespace coalix::detail {

/// A solution as some places, each with a number for what fills it.
struct Assignment {
  std::vector<std::size_t> places;
  Sum value;
};

/// The next best thing for a place, and what taking it instead loses.
struct Substitute {
  std::size_t filler = 0;
  Sum loss;
};

using NextSubstitute =
    std::function<std::optional<Substitute>(std::size_t place, std::size_t filler)>;

/// From the `top` best solutions that use no substitutes, the `top` best of all (Lawler, 1972).
std::vector<Assignment> with_substitutes(std::span<const Assignment> best, std::size_t top,
                                         const NextSubstitute& next);

class Presolved {
 public:
  /// The original must outlive it.
  explicit Presolved(const SetProblem& original);

  /// A solution of `problem` that is no worse than this one of the original.
  [[nodiscard]] Solution reduce(const Solution& solution) const;

  /// The `top` best solutions of the original, from those of `problem`.
  [[nodiscard]] std::vector<Solution> restore(std::span<const Solution> best,
                                              std::size_t top) const;

  /// It has the same rows, and prices for it hold for the original.
  SetProblem problem;

 private:
  /// A column of the original, or a row's staying unused. Those for the same rows lie together, the
  /// best first. The id of a column of `problem` is its place among these.
  struct Twin {
    double value = 0;
    std::optional<std::size_t> column;
    bool is_last = false;
  };

  void add_twins(std::span<const std::size_t> columns);

  const SetProblem& original_;
  std::vector<Twin> twins_;
  /// The rows whose slack stands for some twins, and the first of those.
  std::vector<std::pair<int, std::size_t>> folded_;
};

}  // namespace coalix::detail
