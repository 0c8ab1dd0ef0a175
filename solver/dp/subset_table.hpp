#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "dp/backend.hpp"

namespace coalix::detail {

/// The add+max steps of the DP.
inline double dp_steps(int agents) { return agents > 0 ? (std::pow(3.0, agents - 1) - 1) / 2 : 0; }

/// The memory of the DP: a score for half of the sets, and for a quarter of the coalitions.
template <class Score>
double dp_bytes(int agents) {
  return std::ldexp(0.75 * sizeof(Score), agents);
}

/// The dynamic program: f(S), the best score of any partition of S, for each S without the last
/// agent. Agent k's coalition is {k} plus some T, so for every S among the agents before k,
///
///   f(S + k) = max over T ⊆ S of score(T + k) + f(S − T)
///
/// which is one subset convolution from the table so far into its next half. The last agent needs
/// only one S, and `choices` covers that.
template <class Score>
class SubsetTable {
 public:
  /// Fills the table. There is at least one agent.
  SubsetTable(std::unique_ptr<DpKernels<Score>> kernels, Costs costs, int agents, Monitor& monitor)
      : kernels_(std::move(kernels)), costs_(costs), table_(kernels_->allocate(bit(agents - 1))) {
    const Buffer<Score> scores = kernels_->allocate((bit(agents) + 3) / 4);
    Score* f = table_.get();
    kernels_->fill(f, 1, 0);
    for (int k = 0; k + 1 < agents; ++k) {
      const Blocks chunks({bit(k), first_agents(k)}, costs_.chunk_bits);
      for (std::uint64_t i = 0; i < chunks.count(); ++i) {
        const std::uint64_t offset = i * chunks.block_size();
        kernels_->score(chunks[i], scores.get() + offset);
        kernels_->fill(f + bit(k) + offset, chunks.block_size(), kWorstScore<Score>);
        monitor.advance(costs_.per_value * static_cast<double>(chunks.block_size()));
      }
      kernels_->convolve(scores.get(), f, f + bit(k), k, monitor);
    }
  }

  /// The choices for the highest of these agents, a chunk at a time.
  [[nodiscard]] std::vector<Choices<Score>> choices(Mask agents) const {
    const Mask highest = std::bit_floor(agents);
    const Blocks chunks({highest, agents ^ highest}, costs_.chunk_bits);
    std::vector<Choices<Score>> choices;
    choices.reserve(chunks.count());
    for (std::uint64_t i = 0; i < chunks.count(); ++i) {
      choices.push_back({chunks[i], agents, table_.get()});
    }
    return choices;
  }

  [[nodiscard]] DpKernels<Score>& kernels() const { return *kernels_; }

  /// f, in the device's memory.
  [[nodiscard]] const Score* data() const { return table_.get(); }

 private:
  std::unique_ptr<DpKernels<Score>> kernels_;
  Costs costs_;
  Buffer<Score> table_;
};

}  // namespace coalix::detail
