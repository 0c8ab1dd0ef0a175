#include "sparse/tree/group_form.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coalix::detail {
namespace {

/// A batch takes as long as its longest task, and a warp is slow by itself.
constexpr int kStepsOnGpu = 8;
constexpr int kStepsOnCpu = 64;

/// Groups form from the front, and branches are taken from the back. That is for columns which are
/// dear and fit with few others, so that their subtrees are small.
std::vector<std::size_t> in_branching_order(const ScaledProblem& problem,
                                            std::vector<std::size_t> columns) {
  const Conflicts conflicts(problem.original, columns);
  std::vector<double> keys(problem.original.columns.size());
  for (std::size_t k = 0; const std::size_t j : columns) {
    const auto others = static_cast<double>(std::ssize(columns) - conflicts.count_of(k++));
    keys[j] = problem.gain(j) / (others * others);
  }
  std::ranges::stable_sort(columns, {}, [&](std::size_t j) { return keys[j]; });
  return columns;
}

/// No more of these columns fit in the rows.
int most_winners(const SetProblem& problem, std::span<const std::size_t> columns) {
  std::vector<std::size_t> sizes;
  for (const std::size_t j : columns) sizes.push_back(problem.columns[j].members.size());
  std::ranges::sort(sizes);
  std::partial_sum(sizes.begin(), sizes.end(), sizes.begin());
  return static_cast<int>(std::ranges::upper_bound(sizes, problem.rows.size()) - sizes.begin());
}

}  // namespace

GroupForm::GroupForm(const Aim& aim, const Relaxation& relaxation, Sum cutoff)
    : indices_(in_branching_order(aim.problem, relaxation.within(relaxation.gap_to(cutoff)))),
      conflicts_(aim.problem.original, indices_) {
  const int levels = most_winners(aim.problem.original, indices_) + 1;
  double largest = 0;
  for (const std::size_t j : indices_) largest = std::max(largest, std::abs(aim.problem.gain(j)));
  Sum origin;
  for (const Row& row : relaxation.rows) origin += row.spare;
  grid = ValueGrid(aim, origin, relaxation.error, largest, 0x1p29 / levels);
  for (const std::size_t j : indices_) values_.push_back(grid.above(aim.problem.gain(j)));
  tree_ = {values_, conflicts_.all(), levels};

  root.assign(tree_.node_words(), 0);
  root[0] = 1;
  for (int j = 0; j < tree_.column_count(); ++j) {
    root[tree_.fitting_at(0) + j / 32] |= static_cast<NodeWord>(1U << j % 32);
  }
  std::copy_n(root.begin() + tree_.fitting_at(0), tree_.words(),
              root.begin() + tree_.branches_at(0));
}

std::vector<std::size_t> GroupForm::taken(std::span<const NodeWord> node) const {
  std::vector<std::size_t> taken;
  for (int depth = 0; depth + 1 < node[0]; ++depth) {
    const auto* level = reinterpret_cast<const GroupLevel*>(&node[tree_.level_at(depth)]);
    taken.push_back(indices_[level->column]);
  }
  return taken;
}

int GroupForm::steps(Device device) const {
  return device == Device::gpu ? kStepsOnGpu : kStepsOnCpu;
}

double GroupForm::seconds_per_step() const { return 8e-8 * tree_.words(); }

}  // namespace coalix::detail
