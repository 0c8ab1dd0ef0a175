// A packing for the search by conflict groups.
#pragma once

#include "sparse/tree/conflicts.hpp"
#include "sparse/tree/form.hpp"

namespace coalix::detail {

/// Their conflicts then take 128 MB.
constexpr std::size_t kMostGroupColumns = 1 << 15;

class GroupForm final : public TreeForm {
 public:
  /// For the solutions that are worth more than the cutoff, but for that of no columns.
  GroupForm(const Aim& aim, const Relaxation& relaxation, Sum cutoff);

  [[nodiscard]] AnyTree tree() const override { return tree_; }
  [[nodiscard]] std::vector<std::size_t> taken(std::span<const NodeWord> node) const override;
  [[nodiscard]] int steps(Device device) const override;
  [[nodiscard]] double seconds_per_step() const override;
  [[nodiscard]] bool is_self_contained() const override { return true; }

 private:
  /// Of the problem, for each of the tree's.
  std::vector<std::size_t> indices_;
  Conflicts conflicts_;
  std::vector<int> values_;
  GroupTree tree_{};
};

}  // namespace coalix::detail
