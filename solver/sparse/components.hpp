// Splits a problem into parts that share no row, by union and find (Tarjan, 1975), in nearly
// linear time.
#pragma once

#include <span>
#include <vector>

#include "model/set_problem.hpp"

namespace coalix::detail {

/// The smallest comes first, and those of one size by their lowest rows. Each is made when it is
/// asked for, since a list may have a million.
class Components {
 public:
  /// The whole must outlive them.
  explicit Components(const SetProblem& whole);

  [[nodiscard]] std::size_t size() const { return row_starts_.size() - 1; }

  /// Its columns keep their ids.
  [[nodiscard]] SetProblem operator[](std::size_t index) const;

  /// Its rows in the whole, in order.
  [[nodiscard]] std::span<const std::size_t> rows_of(std::size_t index) const {
    return {rows_.data() + row_starts_[index], rows_.data() + row_starts_[index + 1]};
  }

  /// The share of all columns that the components before it hold.
  [[nodiscard]] double share_before(std::size_t index) const {
    return static_cast<double>(column_starts_[index]) / static_cast<double>(columns_.size() + 1);
  }

 private:
  const SetProblem& whole_;
  /// Of the whole, by component.
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> row_starts_;
  std::vector<std::size_t> columns_;
  std::vector<std::size_t> column_starts_;
  /// Of each row within its component.
  std::vector<int> places_;
};

}  // namespace coalix::detail
