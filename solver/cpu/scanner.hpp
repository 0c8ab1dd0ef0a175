#pragma once

#include <omp.h>

#include <array>
#include <cstdint>
#include <mutex>

#include "dp/prices.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// Some consecutive coalitions of a cube, with their values and prices.
struct ScannedBlock {
  Cube coalitions;
  std::uint64_t offset;  ///< of the first, within the whole cube
  const double* values;
  const double* inner_prices;
  double fixed_price;

  [[nodiscard]] double price(std::uint64_t index) const {
    return fixed_price + inner_prices[index];
  }
};

/// Reads a game's values on many threads, in blocks that stay in the L1 cache.
class Scanner {
 public:
  Scanner(const Source& source, Sense sense, int threads)
      : source_(source), sense_(sense), threads_(threads) {}

  /// Calls visit(ScannedBlock) for each block of the cube, on many threads at once.
  template <class Visit>
  void for_each_block(Cube cube, const Prices& prices, Visit visit) const {
    reduce(cube, prices, Nothing{}, [&](const ScannedBlock& block, Nothing&) { visit(block); });
  }

  /// Calls visit(ScannedBlock, State&) with each thread's own copy of `start`, and merges those.
  template <class State, class Visit>
  State reduce(Cube cube, const Prices& prices, const State& start, Visit visit) const {
    const Blocks blocks(cube, kBlockBits);
    const Values inner_prices = subset_prices(blocks.inner(), prices);
    const bool shared = blocks.count() >= kLeastBlocksToShare;
    State total = start;
    std::mutex merging;
#pragma omp parallel num_threads(threads_) if (shared)
    {
      State state = start;
      Values scratch;  // NOLINT(*-member-init): written before it is read
#pragma omp for schedule(monotonic : dynamic, kLeastBlocksToShare / 2) nowait
      for (std::uint64_t i = 0; i < blocks.count(); ++i) {
        const Cube block = blocks[i];
        visit(ScannedBlock{block, i * blocks.block_size(),
                           source_.read(block, sense_, scratch.data()), inner_prices.data(),
                           prices.of(block.fixed)},
              state);
      }
      const std::scoped_lock lock(merging);
      total.merge(state);
    }
    return total;
  }

 private:
  static constexpr int kBlockBits = 10;
  static constexpr std::uint64_t kLeastBlocksToShare = 16;

  using Values = std::array<double, bit(kBlockBits)>;

  struct Nothing {
    void merge(Nothing /*other*/) {}
  };

  /// The price of each subset of `agents`, in order.
  static Values subset_prices(Mask agents, const Prices& prices) {
    Values sums;  // NOLINT(*-member-init): only the entries that are written are read
    sums[0] = 0;
    for (std::size_t count = 1; agents != 0; agents &= agents - 1, count *= 2) {
      const double price = prices.of_agent[lowest_agent(agents)];
      for (std::size_t i = 0; i < count; ++i) sums[count + i] = sums[i] + price;
    }
    return sums;
  }

  const Source& source_;
  Sense sense_;
  int threads_;
};

}  // namespace coalix::detail
