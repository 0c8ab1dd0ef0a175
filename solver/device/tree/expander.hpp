// All that a search of wide problems asks of a device: to keep its nodes, and to work on many of
// them at once. Nodes are worked on in whole numbers, so every device makes the same of a node.
#pragma once

#include <coalix/solve.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "base/memory.hpp"
#include "base/numbers.hpp"
#include "device/tree/group_tree.hpp"
#include "device/tree/price_tree.hpp"

namespace coalix::detail {

/// It views arrays in main memory.
using AnyTree = std::variant<PriceTree, GroupTree>;

/// Pointers are into the device's memory.
class Expander {
 public:
  Expander() = default;
  Expander(const Expander&) = delete;
  Expander& operator=(const Expander&) = delete;
  virtual ~Expander() = default;

  /// How many tasks keep the device busy.
  [[nodiscard]] virtual std::size_t width() const = 0;

  /// Not initialised. Throws std::bad_alloc.
  virtual Buffer<NodeWord> allocate(std::size_t words) = 0;

  virtual void write(std::span<const NodeWord> words, NodeWord* node) = 0;
  virtual std::vector<NodeWord> read(const NodeWord* node, std::size_t words) = 0;

  /// An outcome for each of at most `width` tasks, valid until the next call.
  virtual std::span<const NodeOutcome> expand(std::span<const NodeTask> tasks,
                                              const Effort& effort) = 0;
};

/// Where a search keeps its nodes.
struct TreeSite {
  Device device;
  std::unique_ptr<Expander> expander;
  /// For nodes: as many bytes as it goes best first with, and as many as it keeps batches wide
  /// with.
  double ample_bytes = kInfinity;
  double most_bytes = kInfinity;
};

}  // namespace coalix::detail
