// A SetProblem as one of the two trees, with the way back.
#pragma once

#include <memory>
#include <vector>

#include "device/tree/expander.hpp"
#include "sparse/tree/value_grid.hpp"

namespace coalix::detail {

class TreeForm {
 public:
  TreeForm() = default;
  TreeForm(const TreeForm&) = delete;
  TreeForm& operator=(const TreeForm&) = delete;
  virtual ~TreeForm() = default;

  [[nodiscard]] virtual AnyTree tree() const = 0;

  /// The problem's columns that a node has taken, once it has come to a solution.
  [[nodiscard]] virtual std::vector<std::size_t> taken(std::span<const NodeWord> node) const = 0;

  /// A task's length, on the CPU or the GPU, and what that many take on one core of the model
  /// machine.
  [[nodiscard]] virtual int steps(Device device) const = 0;
  [[nodiscard]] virtual double seconds_per_step() const = 0;

  /// Whether a node can go on by itself, so that it need be split only to keep the device busy.
  [[nodiscard]] virtual bool is_self_contained() const = 0;

  ValueGrid grid;
  std::vector<NodeWord> root;
};

}  // namespace coalix::detail
