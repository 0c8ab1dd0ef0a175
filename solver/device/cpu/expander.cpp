#include <algorithm>

#include "base/parallel.hpp"
#include "device/cpu/cpu.hpp"
#include "device/cpu/tree_kernel.hpp"

namespace coalix::detail {
namespace {

template <class Tree>
class CpuExpander final : public Expander {
 public:
  CpuExpander(const Tree& tree, std::size_t lanes, std::size_t width, int threads)
      : tree_(tree), lanes_(lanes), threads_(threads), outcomes_(width) {
    for (int i = 0; i < threads; ++i) scratch_.emplace_back(nullptr, std::free);
  }

  [[nodiscard]] std::size_t width() const override { return outcomes_.size(); }

  Buffer<NodeWord> allocate(std::size_t words) override { return allocate_host<NodeWord>(words); }

  void write(std::span<const NodeWord> words, NodeWord* node) override {
    std::ranges::copy(words, node);
  }

  std::vector<NodeWord> read(const NodeWord* node, std::size_t words) override {
    return {node, node + words};
  }

  std::span<const NodeOutcome> expand(std::span<const NodeTask> tasks,
                                      const Effort& effort) override {
    parallel_for((tasks.size() + lanes_ - 1) / lanes_, threads_, [&](std::size_t index) {
      Buffer<std::byte>& scratch = scratch_[thread_number()];
      if (!scratch) scratch = allocate_host<std::byte>(tree_.scratch_bytes(lanes_), false);
      const std::size_t first = index * lanes_;
      expand_on_cpu(tree_, tasks.subspan(first, std::min(lanes_, tasks.size() - first)), effort,
                    scratch.get(), outcomes_.data() + first);
    });
    return {outcomes_.data(), tasks.size()};
  }

 private:
  Tree tree_;
  std::size_t lanes_;
  int threads_;
  std::vector<NodeOutcome> outcomes_;
  /// For each thread that has come.
  std::vector<Buffer<std::byte>> scratch_;
};

}  // namespace

std::unique_ptr<Expander> cpu_expander(const AnyTree& tree, std::size_t width, int threads) {
  const std::size_t lanes = std::holds_alternative<PriceTree>(tree) ? price_lanes() : 1;
  return std::visit(
      [&]<class Tree>(const Tree& own) -> std::unique_ptr<Expander> {
        return std::make_unique<CpuExpander<Tree>>(own, lanes, width, threads);
      },
      tree);
}

}  // namespace coalix::detail
