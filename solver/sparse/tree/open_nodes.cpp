#include "sparse/tree/open_nodes.hpp"

#include <algorithm>

namespace coalix::detail {
namespace {

constexpr double kBuckets = 256;
constexpr double kLargestBlockBytes = 0x1p28;

}  // namespace

NodeWord* NodePool::take() {
  if (free_.empty()) {
    const auto wanted = static_cast<double>(std::max(2 * device_.width(), made_ / 2));
    const auto count =
        static_cast<std::size_t>(std::clamp(kLargestBlockBytes / node_bytes(), 1.0, wanted));
    const std::size_t spacing = device_.spacing(words_);
    NodeWord* const block = blocks_.emplace_back(device_.allocate(count * spacing)).get();
    for (std::size_t i = count; i-- > 0;) free_.push_back(block + i * spacing);
    made_ += count;
  }
  NodeWord* const node = free_.back();
  free_.pop_back();
  return node;
}

OpenNodes::OpenNodes(double low, double high)
    : low_(low), buckets_per_unit_(kBuckets / std::max(1.0, high - low)) {}

void OpenNodes::queue(OpenNode node) {
  const auto index =
      static_cast<std::size_t>(std::clamp((node.bound - low_) * buckets_per_unit_, 0.0, kBuckets));
  if (index >= buckets_.size()) buckets_.resize(index + 1);
  buckets_[index].nodes.push_back(node);
  buckets_[index].bound = std::max(buckets_[index].bound, node.bound);
  ++queued_;
}

OpenNode OpenNodes::pop() {
  if (stack_.empty()) {
    stack_.push_back(buckets_.back().nodes.back());
    buckets_.back().nodes.pop_back();
    --queued_;
    while (!buckets_.empty() && buckets_.back().nodes.empty()) buckets_.pop_back();
  }
  const OpenNode node = stack_.back();
  stack_.pop_back();
  return node;
}

std::vector<OpenNode> OpenNodes::queued() const {
  std::vector<OpenNode> nodes;
  for (const Bucket& bucket : buckets_) {
    nodes.insert(nodes.end(), bucket.nodes.begin(), bucket.nodes.end());
  }
  return nodes;
}

double OpenNodes::bound() const {
  double bound = buckets_.empty() ? -kInfinity : buckets_.back().bound;
  for (const OpenNode& node : stack_) bound = std::max(bound, node.bound);
  return bound;
}

}  // namespace coalix::detail
