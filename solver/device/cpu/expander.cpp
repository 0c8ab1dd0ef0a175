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
      : tree_(tree), lanes_(lanes), width_(width), threads_(threads) {
    for (int i = 0; i < threads; ++i) scratch_.emplace_back(nullptr, std::free);
  }

  [[nodiscard]] std::size_t width() const override { return width_; }

  Buffer<NodeWord> allocate(std::size_t words) override { return allocate_host<NodeWord>(words); }

  void write(std::span<const NodeWord> words, std::span<NodeWord* const> nodes) override {
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      const std::size_t each = words.size() / nodes.size();
      std::copy_n(&words[k * each], each, nodes[k]);
    }
  }

  std::vector<NodeWord> read(std::span<NodeWord* const> nodes, std::size_t words) override {
    std::vector<NodeWord> all;
    for (const NodeWord* node : nodes) all.insert(all.end(), node, node + words);
    return all;
  }

  std::span<const NodeOutcome> expand(std::span<const NodeTask> tasks,
                                      const Effort& effort) override {
    outcomes_.resize(tasks.size());
    parallel_for((tasks.size() + lanes_ - 1) / lanes_, threads_, [&](std::size_t index) {
      Buffer<std::byte>& scratch = scratch_[thread_number()];
      if (!scratch) scratch = allocate_host<std::byte>(tree_.scratch_bytes(lanes_), false);
      const std::size_t first = index * lanes_;
      expand_on_cpu(tree_, tasks.subspan(first, std::min(lanes_, tasks.size() - first)), effort,
                    scratch.get(), outcomes_.data() + first);
    });
    return outcomes_;
  }

 private:
  Tree tree_;
  std::size_t lanes_;
  std::size_t width_;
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
