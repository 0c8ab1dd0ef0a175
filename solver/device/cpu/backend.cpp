#include <algorithm>
#include <array>

#include "base/memory.hpp"
#include "device/cpu/convolve.hpp"
#include "device/cpu/cpu.hpp"
#include "device/cpu/levels.hpp"
#include "device/cpu/pricing_pass.hpp"
#include "device/cpu/scan_kernel.hpp"

namespace coalix::detail {
namespace {

/// Fewer scores than this are not worth a thread's while.
constexpr int kPieceBits = 14;

template <class Scoring, class Score = typename Scoring::Score>
class CpuKernels final : public DpKernels<Score> {
 public:
  CpuKernels(const Scanner& scanner, const Scoring& scoring, int threads, bool huge_pages)
      : scanner_(scanner), scoring_(scoring), threads_(threads), huge_pages_(huge_pages) {}

  Buffer<Score> allocate(std::uint64_t count) override {
    return allocate_host<Score>(count, huge_pages_);
  }

  void fill(Score* out, std::uint64_t count, Score score) override {
    std::fill_n(out, count, score);
  }

  void copy(const Score* from, std::uint64_t count, Score* to) override {
    std::copy_n(from, count, to);
  }

  Buffer<Score> allocate_staging(std::uint64_t count) override { return allocate(count); }

  void score(Cube coalitions, Score* out) override {
    scanner_.for_each_block(coalitions, scoring_.prices, [&](const ScannedBlock& block) {
      score_block(scoring_, block, out + block.offset);
    });
  }

  void convolve(const Score* a, const Score* b, Score* out, Stretch sets,
                Context& context) override {
    convolve_on_cpu(a, b, out, sets, threads_, context);
  }

  double split_by_levels(Score* table, const DpJob& job, Context& context) override {
    if constexpr (kIsShort<Score>) {
      throw std::logic_error("layouts have no code for 16-bit scores");
    } else {
      return split_by_levels_on_cpu(table, allocate(bit(job.agents)).get(), job, threads_, context);
    }
  }

  Argmax<Score> best_choice(const Choices<Score>& choices) override {
    return scanner_.reduce(choices.coalitions, scoring_.prices, Argmax<Score>{kWorstScore<Score>},
                           [&](const ScannedBlock& block, Argmax<Score>& best) {
                             for_each_choice(choices, block, best.score,
                                             [&](auto choice) { best.merge(choice); });
                           });
  }

  TopChoices<Score> best_choices(const Choices<Score>& choices, TopChoices<Score> top) override {
    return scanner_.reduce(choices.coalitions, scoring_.prices, top,
                           [&](const ScannedBlock& block, TopChoices<Score>& own) {
                             for_each_choice(choices, block, own.bar.score,
                                             [&](auto choice) { own.add(choice); });
                           });
  }

  TopChoices<Score> best_splittings(const Splittings<Score>& splittings,
                                    TopChoices<Score> top) override {
    const Blocks blocks(splittings.parts, kPieceBits);
    const TopChoices<Score> empty = top;
    parallel_for(
        blocks.count(), threads_, 1, [&] { return TopChoices<Score>(empty); },
        [&](std::uint64_t i, TopChoices<Score>& own) {
          for_each_coalition(blocks[i],
                             [&](std::uint64_t, Mask part) { own.add(splittings.rate(part)); });
        },
        [&](const TopChoices<Score>& own) { top.merge(own); });
    return top;
  }

  void leave_out(const Score* scores, Score* out, int agents, int agent, Score alone) override {
    // A piece holds the sets without the agent beside those with her, so threads do not meet.
    const Blocks blocks({0, first_agents(agents) & ~bit(agent)}, kPieceBits);
    parallel_for(blocks.count(), threads_, [&](std::uint64_t i) {
      const Cube piece{blocks[i].fixed, blocks.inner() | (first_agents(agents) & bit(agent))};
      for_each_coalition(piece, [&](std::uint64_t, Mask set) {
        out[set] = with_left_out(scores, set, agent, alone);
      });
    });
  }

 private:
  /// Skips the block if all its choices score below the bar.
  template <class Visit>
  void for_each_choice(const Choices<Score>& choices, const ScannedBlock& block, Score bar,
                       Visit visit) const {
    std::array<Score, bit(Scanner::kBlockBits)> own;  // NOLINT(*-member-init): it is written next
    score_block(scoring_, block, own.data());
    if (block.coalitions.is_run()) {  // then the rests are a run too, and this loop vectorises
      const Score* rests = choices.table + (choices.agents ^ block.coalitions.fixed);
      const auto count = static_cast<std::ptrdiff_t>(block.coalitions.size());
      int reaching = 0;
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        reaching += add_scores(own[i], rests[-i]) >= bar ? 1 : 0;
      }
      if (reaching == 0) return;
    }
    for_each_coalition(block.coalitions, [&](std::uint64_t i, Mask coalition) {
      visit(choices.rate(coalition, own[i]));
    });
  }

  Scanner scanner_;
  Scoring scoring_;
  int threads_;
  bool huge_pages_;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Source& source, Sense sense, int threads, bool huge_pages)
      : source_(source),
        sense_(sense),
        threads_(threads),
        huge_pages_(huge_pages),
        scanner_(source, sense, threads),
        pricing_(source, sense, threads) {}

  /// A core does some 25 steps a nanosecond, rates a coalition in 2, and sets up a scan in 400.
  [[nodiscard]] Costs costs() const override {
    return {.chunk_bits = 20, .per_value = 50, .per_call = 1e4};
  }

  [[nodiscard]] std::string memory_name() const override { return "main memory"; }
  [[nodiscard]] double free_bytes() const override { return free_host_bytes(); }

  double value(Mask coalition) override { return source_.value(coalition, sense_); }

  std::vector<double> gather(std::span<const Mask> coalitions) override {
    std::vector<double> values(coalitions.size());
    scanner_.gather(coalitions, values.data());
    return values;
  }

  Shortlist price_columns(const PricingRequest& request, Context& context) override {
    return pricing_.price_columns(request, context);
  }

  ValueSummary summarise(Cube coalitions, const Prices& prices) override {
    return scanner_.reduce(
        coalitions, prices, ValueSummary{}, [](const ScannedBlock& block, ValueSummary& total) {
          if (!may_change(total, block)) return;
          ValueSummary summary = total;  // a copy, which can stay in registers
          for_each_coalition(block.coalitions, [&](std::uint64_t i, Mask coalition) {
            summary.observe(coalition, block.values[i], block.price(i));
          });
          total = summary;
        });
  }

  std::unique_ptr<DpKernels<std::int16_t>> dp_kernels(
      const Quantiser<std::int16_t>& scoring) override {
    return std::make_unique<CpuKernels<Quantiser<std::int16_t>>>(scanner_, scoring, threads_,
                                                                 huge_pages_);
  }

  std::unique_ptr<DpKernels<std::int32_t>> dp_kernels(
      const Quantiser<std::int32_t>& scoring) override {
    return std::make_unique<CpuKernels<Quantiser<std::int32_t>>>(scanner_, scoring, threads_,
                                                                 huge_pages_);
  }

  std::unique_ptr<DpKernels<double>> dp_kernels(const Verbatim& scoring) override {
    return std::make_unique<CpuKernels<Verbatim>>(scanner_, scoring, threads_, huge_pages_);
  }

 private:
  const Source& source_;
  Sense sense_;
  int threads_;
  bool huge_pages_;
  Scanner scanner_;
  CpuPricingPass pricing_;
};

}  // namespace

std::unique_ptr<Backend> cpu_backend(const Source& source, Sense sense, int threads,
                                     bool huge_pages) {
  return std::make_unique<CpuBackend>(source, sense, threads, huge_pages);
}

}  // namespace coalix::detail
