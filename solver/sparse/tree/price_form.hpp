// A SetProblem for the tree of prices.
//
// The root's prices drop the columns that lose more than the gap, and fix the rows that would lose
// that much by missing their favoured end. The price of a fixed row is the same in every solution,
// so it is taken off the values. What is left is of the size of the gap, whatever penalties or
// constants the values had, and fits in 32 bits.
#pragma once

#include "sparse/tree/form.hpp"

namespace coalix::detail {

class PriceForm final : public TreeForm {
 public:
  /// Whether the tree's numbers can hold it. It can have 4 million columns, a million units in a
  /// column, and 250 million in all the columns of a row.
  static bool holds(const SetProblem& problem);

  /// For the solutions that are worth more than the cutoff. With none, it is for the relaxation
  /// alone, of a problem whose rows may stay unused.
  PriceForm(const Aim& aim, const Relaxation& relaxation, std::optional<Sum> cutoff);

  [[nodiscard]] AnyTree tree() const override { return tree_; }
  [[nodiscard]] std::vector<std::size_t> taken(std::span<const NodeWord> node) const override;
  [[nodiscard]] int steps(Device device) const override;
  [[nodiscard]] double seconds_per_step() const override;
  [[nodiscard]] bool is_self_contained() const override { return false; }

  /// At a node's prices and shares.
  [[nodiscard]] Relaxation relaxation_at(std::span<const NodeWord> node) const;

 private:
  void add_columns(const Relaxation& relaxation, std::span<const std::size_t> places);
  void set_values(const Aim& aim, const Relaxation& relaxation, double depth);
  void set_steps();
  [[nodiscard]] std::vector<double> row_worths() const;

  const ScaledProblem& problem_;
  /// What is taken off the values for a unit of each row.
  std::vector<Sum> base_;
  /// Of the problem, for each of the tree's.
  std::vector<std::size_t> indices_;
  std::vector<PriceTree::Column> columns_;
  std::vector<PriceTree::Row> rows_;
  std::vector<int> members_;
  std::vector<int> counts_;
  PriceTree tree_{};
  int rounds_ = 0;
};

}  // namespace coalix::detail
