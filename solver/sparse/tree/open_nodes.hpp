// The nodes that a search has yet to visit, and the memory for them.
#pragma once

#include <vector>

#include "device/tree/expander.hpp"

namespace coalix::detail {

struct OpenNode {
  NodeWord* words;
  double bound;
};

/// Hands out room for nodes, which it takes from a device in growing blocks.
class NodePool {
 public:
  NodePool(Expander& device, std::size_t words) : device_(device), words_(words) {}

  /// Throws std::bad_alloc.
  NodeWord* take();
  void give_back(NodeWord* node) { free_.push_back(node); }

  [[nodiscard]] std::size_t in_use() const { return made_ - free_.size(); }
  [[nodiscard]] double node_bytes() const { return static_cast<double>(words_ * sizeof(NodeWord)); }

 private:
  Expander& device_;
  std::size_t words_;
  std::size_t made_ = 0;
  std::vector<Buffer<NodeWord>> blocks_;
  std::vector<NodeWord*> free_;
};

/// A stack of nodes that go first, and behind it the others by their bounds, best first. Those lie
/// in buckets, so that each call takes constant time.
class OpenNodes {
 public:
  /// Most bounds lie between these.
  OpenNodes(double low, double high);

  void stack(OpenNode node) { stack_.push_back(node); }
  void queue(OpenNode node);

  [[nodiscard]] std::size_t size() const { return stack_.size() + queued_; }
  OpenNode pop();

  /// In the order in which to stack and to queue them again.
  [[nodiscard]] const std::vector<OpenNode>& stacked() const { return stack_; }
  [[nodiscard]] std::vector<OpenNode> queued() const;

  /// Of all of them. It costs a pass over the stack.
  [[nodiscard]] double bound() const;

 private:
  struct Bucket {
    std::vector<OpenNode> nodes;
    /// Of all that it ever held.
    double bound = -kInfinity;
  };

  double low_;
  double buckets_per_unit_;
  std::vector<OpenNode> stack_;
  /// The last is not empty.
  std::vector<Bucket> buckets_;
  std::size_t queued_ = 0;
};

}  // namespace coalix::detail
