// Which columns of a packing cannot win together, because they share a row.
#pragma once

#include <span>
#include <vector>

#include "device/tree/group_tree.hpp"
#include "model/set_problem.hpp"

namespace coalix::detail {

/// A matrix of bits. It costs a pass over a set for each entry of a column.
class Conflicts {
 public:
  /// Among these columns, which it numbers in this order.
  Conflicts(const SetProblem& problem, std::span<const std::size_t> columns);

  /// The set of the others that share a row with this one.
  [[nodiscard]] std::span<const NodeWord> of(std::size_t column) const {
    return std::span(sets_).subspan(column * words_, words_);
  }
  [[nodiscard]] std::span<const NodeWord> all() const { return sets_; }

  [[nodiscard]] int count_of(std::size_t column) const;

 private:
  std::size_t words_;
  std::vector<NodeWord> sets_;
};

/// The share of pairs of columns that conflict, from a sample.
double conflict_density(const SetProblem& problem);

/// Of the amounts of a packing's relaxation that are fractions, the share that lies in groups which
/// all conflict and yet add up to more than 1. Clique cuts forbid those. It looks at a few
/// thousand.
double overfull_share(const SetProblem& problem, std::span<const double> amounts);

}  // namespace coalix::detail
