#pragma once

#include <array>
#include <cstdint>

#include "base/parallel.hpp"
#include "model/prices.hpp"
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
  static constexpr int kBlockBits = 10;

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
    ValueBuffer inner_prices;  // NOLINT(*-member-init): only the entries that are written are read
    prices.of_subsets(blocks.inner(), inner_prices.data());
    struct ScanState {
      State state;
      ValueBuffer scratch;
    };
    State total = start;
    parallel_for(
        blocks.count(), threads_, kBlocksPerClaim,
        [&] {
          ScanState worker;  // NOLINT(*-member-init): scratch is written before it is read
          worker.state = start;
          return worker;
        },
        [&](std::uint64_t i, ScanState& worker) {
          const Cube block = blocks[i];
          visit(ScannedBlock{block, i * blocks.block_size(),
                             source_.read(block, sense_, worker.scratch.data()),
                             inner_prices.data(), prices.of(block.fixed)},
                worker.state);
        },
        [&](const ScanState& worker) { total.merge(worker.state); });
    return total;
  }

  /// Source::gather.
  void gather(std::span<const Mask> coalitions, double* out) const {
    constexpr std::size_t kPiece = bit(kBlockBits);
    parallel_for((coalitions.size() + kPiece - 1) / kPiece, threads_, [&](std::uint64_t piece) {
      const std::span<const Mask> rest = coalitions.subspan(piece * kPiece);
      source_.gather(rest.first(std::min(rest.size(), kPiece)), sense_, out + piece * kPiece);
    });
  }

 private:
  static constexpr std::uint64_t kBlocksPerClaim = 8;

  using ValueBuffer = std::array<double, bit(kBlockBits)>;

  struct Nothing {
    void merge(Nothing /*other*/) {}
  };

  const Source& source_;
  Sense sense_;
  int threads_;
};

}  // namespace coalix::detail
