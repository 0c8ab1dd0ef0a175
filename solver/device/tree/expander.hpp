// All that a search of wide problems asks of a device: to keep its nodes, and to work on many of
// them at once. Nodes are worked on in whole numbers, so every device makes the same of a node.
#pragma once

#include <algorithm>
#include <coalix/solve.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "base/bytes.hpp"
#include "base/memory.hpp"
#include "base/numbers.hpp"
#include "device/tree/group_tree.hpp"
#include "device/tree/price_tree.hpp"

namespace coalix::detail {

/// It views arrays in main memory.
using AnyTree = std::variant<PriceTree, GroupTree>;

inline Digest digest_of_tree(AnyTree tree) {
  return digest_by([&](Writer& writer) {
    std::visit([&](auto& any) { any.for_each_array(std::ref(writer)); }, tree);
  });
}

/// Calls `visit` with as many of them at a time as make up a few megabytes of nodes.
template <class T>
void for_each_block_of(std::span<T> items, std::size_t node_words, auto visit) {
  const std::size_t block = 1 + (1 << 20) / node_words;
  for (std::size_t first = 0; first < items.size(); first += block) {
    visit(items.subspan(first, std::min(block, items.size() - first)));
  }
}

/// Pointers are into the device's memory.
class Expander {
 public:
  Expander() = default;
  Expander(const Expander&) = delete;
  Expander& operator=(const Expander&) = delete;
  virtual ~Expander() = default;

  /// How many tasks keep the device busy.
  [[nodiscard]] virtual std::size_t width() const = 0;

  /// How far apart in its memory nodes of so many words lie.
  [[nodiscard]] virtual std::size_t spacing(std::size_t words) const { return words; }

  /// Not initialised. Throws std::bad_alloc.
  virtual Buffer<NodeWord> allocate(std::size_t words) = 0;

  /// Between nodes and main memory, where their words lie end to end.
  virtual void write(std::span<const NodeWord> words, std::span<NodeWord* const> nodes) = 0;
  virtual std::vector<NodeWord> read(std::span<NodeWord* const> nodes, std::size_t words) = 0;

  /// For a checkpoint, at any poll between two calls of `expand`. Throws SaveLater.
  virtual void save(std::span<NodeWord* const> nodes, std::size_t words, Writer& writer) {
    for_each_block_of(nodes, words, [&](std::span<NodeWord* const> some) {
      writer.array(read(some, words).data(), some.size() * words);
    });
  }

  /// An outcome for each task, valid until the next call.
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
