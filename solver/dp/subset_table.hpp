// Fills the table of dp.hpp, a stage for each agent. Stage k costs 3^k steps.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "dp/convolutions.hpp"

namespace coalix::detail {

/// The dynamic program: f(S), the best score of any partition of S, for each S without the last
/// agent at least. The last agent needs only one S, and `choices` covers that.
///
/// Under a limit on the number of coalitions, f has a layer for each number d that were taken
/// before S. Those held the d highest agents at least, so each layer is half the size of the last.

template <class Score>
class SubsetTable {
 public:
  /// Asked whether to go on, whenever the table has come to serve the game of so many first agents.
  using Trial = std::function<bool(const SubsetTable&, int agents)>;

  /// Fills the table. There is at least one agent. The name says how coalitions are scored.
  SubsetTable(std::unique_ptr<DpKernels<Score>> kernels, Costs costs, const DpJob& job,
              const std::string& name, Context& context, const Trial& trial = {})
      : kernels_(std::move(kernels)),
        costs_(costs),
        job_(job),
        table_(kernels_->allocate(
            bit(job.by_levels() || job.is_layered() ? job.agents : job.agents - 1))),
        convolutions_(*kernels_, costs, name, context) {
    const double seconds =
        job.by_levels() ? fill_by_levels(job, context) : fill_by_stages(job.agents, context, trial);
    if (!context.splitting_seconds && !is_abandoned_) context.splitting_seconds = seconds;
  }

  /// Whether it failed a trial, and so is of no use.
  [[nodiscard]] bool is_abandoned() const { return is_abandoned_; }

  /// The score of all agents together, if the table was filled that far.
  [[nodiscard]] std::optional<Score> total() const { return total_; }

  /// Sets that are left after so many coalitions have the same choices if this is the same.
  [[nodiscard]] int layer(int taken) const { return job_.is_layered() ? taken : 0; }

  /// The choices for the highest of these agents, a chunk at a time.
  [[nodiscard]] std::vector<Choices<Score>> choices(Mask agents, int taken = 0) const {
    const Mask highest = std::bit_floor(agents);
    const Blocks chunks({highest, agents ^ highest}, costs_.chunk_bits);
    std::vector<Choices<Score>> choices;
    choices.reserve(chunks.count());
    for (std::uint64_t i = 0; i < chunks.count(); ++i) {
      choices.push_back({chunks[i], agents, after(taken + 1)});
    }
    return choices;
  }

  [[nodiscard]] const std::string& name() const { return convolutions_.name(); }
  [[nodiscard]] DpKernels<Score>& kernels() const { return *kernels_; }

  /// f, in the device's memory.
  [[nodiscard]] const Score* data() const { return table_.get(); }

 private:
  [[nodiscard]] Score* after(int taken) const {
    return table_.get() + (job_.is_layered() ? bit(job_.agents - taken) : 0);
  }

  /// Agent k's coalition is {k} plus some T, so for every S among the agents before k,
  ///
  ///   f(S + k) = max over T ⊆ S of score(T + k) + f(S − T)
  ///
  /// which is one subset convolution from the table so far into its next half.
  double fill_by_stages(int agents, Context& context, const Trial& trial) {
    const Buffer<Score> scores = kernels_->allocate((bit(agents) + 3) / 4);
    const bool layered = job_.is_layered();
    const int layers = layered ? std::min(agents, job_.count.most) : 1;
    for (int taken = 1; taken <= layers; ++taken) {
      kernels_->fill(after(taken), 1, !layered || job_.count.holds(taken) ? 0 : kWorstScore<Score>);
    }
    double seconds = 0;
    for (int k = 0; k + 1 < agents; ++k) {
      is_abandoned_ = trial && !convolutions_.was_begun(k) && !trial(*this, k + 1);
      if (is_abandoned_) break;
      bool has_scores = false;
      const auto score_once = [&] {
        const Stopwatch watch;
        if (!std::exchange(has_scores, true)) {
          score({bit(k), first_agents(k)}, scores.get(), context);
        }
        seconds -= watch.seconds();
      };
      for (int taken = 1; taken <= layers && taken + k < agents; ++taken) {
        clear(after(taken) + bit(k), bit(k), context);
        if (layered && taken == layers) continue;
        const Stopwatch watch;
        convolutions_.run(kMaskBits * (taken - 1) + k, scores.get(), after(taken + 1),
                          after(taken) + bit(k), k, score_once);
        seconds += watch.seconds();
      }
    }
    return seconds;
  }

  double fill_by_levels(const DpJob& job, Context& context) {
    const Mask all = first_agents(job.agents);
    Score* f = table_.get();
    score({0, all}, f, context);
    kernels_->fill(f, 1, kWorstScore<Score>);
    const double seconds = kernels_->split_by_levels(f, job, context);
    kernels_->fill(f, 1, 0);
    total_ = kernels_->fetch(f + all, 1).front();
    return seconds;
  }

  /// By the chunk, because touching gigabytes for the first time would hold up a stop.
  void clear(Score* out, std::uint64_t count, Context& context) {
    const std::uint64_t chunk = std::min(count, bit(costs_.chunk_bits));
    for (std::uint64_t done = 0; done < count; done += chunk) {
      kernels_->fill(out + done, chunk, kWorstScore<Score>);
      context.poll();
    }
  }

  /// A GPU scores coalitions faster than it could be sent them.
  void score(Cube coalitions, Score* out, Context& context) {
    const Blocks chunks(coalitions, costs_.chunk_bits);
    Ranks& ranks = costs_.is_host && chunks.count() > 1 ? context.ranks() : Ranks::alone();
    std::vector<std::uint64_t> cuts = ranks.equal_cuts(chunks.count());
    context.poll_gap();
    for (std::uint64_t i = cuts[ranks.rank()]; i < cuts[ranks.rank() + 1]; ++i) {
      kernels_->score(chunks[i], out + i * chunks.block_size());
      context.advance(costs_.per_value * static_cast<double>(chunks.block_size() * ranks.size()));
    }
    for (std::uint64_t& cut : cuts) cut *= chunks.block_size();
    ranks.exchange_items(out, cuts);
  }

  std::unique_ptr<DpKernels<Score>> kernels_;
  Costs costs_;
  DpJob job_;
  Buffer<Score> table_;
  Convolutions<Score> convolutions_;
  std::optional<Score> total_;
  bool is_abandoned_ = false;
};

}  // namespace coalix::detail
