#include <cub/block/block_reduce.cuh>
#include <functional>

#include "device/cuda/convolve.hpp"
#include "device/cuda/feed.hpp"
#include "device/cuda/gpu.hpp"
#include "device/cuda/grid.cuh"
#include "device/cuda/levels.hpp"
#include "device/cuda/pricing_pass.hpp"

namespace coalix::detail {
namespace {

/// Merges the threads' states, and writes the block's.
template <class State>
__device__ void merge_block(const State& own, State* of_block) {
  using Reduce = cub::BlockReduce<State, kScanThreads>;
  __shared__ typename Reduce::TempStorage storage;
  const State merged = Reduce(storage).Reduce(own, [](State a, const State& b) {
    a.merge(b);
    return a;
  });
  if (threadIdx.x == 0) of_block[blockIdx.x] = merged;
}

template <class State>
State merge_blocks(const Stream& stream, const State* of_block, int blocks) {
  const std::vector<State> states = stream.fetch(of_block, blocks);
  State merged = states.front();
  for (const State& state : states) merged.merge(state);
  return merged;
}

__global__ void summary_kernel(Cube cube, const double* values,
                               const __grid_constant__ Prices prices, ValueSummary* of_block) {
  ValueSummary summary;
  scan(cube, prices, [&](std::uint64_t i, Mask coalition, double price) {
    summary.observe(coalition, values[i], price);
  });
  merge_block(summary, of_block);
}

template <class Score>
__global__ void fill_kernel(Score* out, std::uint64_t count, Score score) {
  for (std::uint64_t i = thread_index(); i < count; i += gridDim.x * blockDim.x) out[i] = score;
}

template <class Scoring, class Score>
__global__ void score_kernel(Cube cube, const double* values,
                             const __grid_constant__ Scoring scoring, Score* out) {
  scan(cube, scoring.prices,
       [&](std::uint64_t i, Mask, double price) { out[i] = scoring.score(values[i], price); });
}

template <class Scoring, class Score>
__global__ void best_choice_kernel(Choices<Score> choices, const double* values,
                                   const __grid_constant__ Scoring scoring,
                                   Argmax<Score>* of_block) {
  Argmax<Score> best{kWorstScore<Score>};
  scan(choices.coalitions, scoring.prices, [&](std::uint64_t i, Mask coalition, double price) {
    best.merge(choices.rate(coalition, scoring.score(values[i], price)));
  });
  merge_block(best, of_block);
}

/// Counts what beats a bar, and keeps as much of it as there is room for.
template <class Score>
struct PeakBuffer {
  Argmax<Score> bar;
  std::span<Argmax<Score>> found;
  std::uint64_t* count;

  __device__ void offer(const Argmax<Score>& peak) const {
    if (!peak.beats(bar)) return;
    const std::uint64_t slot = take_slot(*count);
    if (slot < found.size()) found[slot] = peak;
  }
};

template <class Scoring, class Score>
__global__ void choices_kernel(Choices<Score> choices, const double* values,
                               const __grid_constant__ Scoring scoring, PeakBuffer<Score> buffer) {
  scan(choices.coalitions, scoring.prices, [&](std::uint64_t i, Mask coalition, double price) {
    buffer.offer(choices.rate(coalition, scoring.score(values[i], price)));
  });
}

template <class Score>
__global__ void splittings_kernel(Splittings<Score> splittings, const __grid_constant__ Prices none,
                                  PeakBuffer<Score> buffer) {
  scan(splittings.parts, none,
       [&](std::uint64_t, Mask part, double) { buffer.offer(splittings.rate(part)); });
}

/// A thread takes a set without the agent and the same set with her, so threads do not meet.
template <class Score>
__global__ void leave_out_kernel(const Score* scores, Score* out, int agents, int agent,
                                 Score alone) {
  const Mask index = thread_index();
  const Mask low = index & first_agents(agent);
  const Mask without = (index ^ low) << 1 | low;
  for (const Mask set : {without, without | bit(agent)}) {
    if (set < bit(agents)) out[set] = with_left_out(scores, set, agent, alone);
  }
}

template <class Scoring, class Score = typename Scoring::Score>
class GpuKernels final : public DpKernels<Score> {
 public:
  GpuKernels(Feed& feed, const Stream& stream, const Scoring& scoring)
      : feed_(feed), stream_(stream), scoring_(scoring) {}

  Buffer<Score> allocate(std::uint64_t count) override { return allocate_gpu<Score>(count); }

  void fill(Score* out, std::uint64_t count, Score score) override {
    fill_kernel<<<scan_blocks(count), kScanThreads, 0, stream_.get()>>>(out, count, score);
    check_launch();
  }

  void copy(const Score* from, std::uint64_t count, Score* to) override {
    stream_.copy(from, count, to);
  }

  Buffer<Score> allocate_staging(std::uint64_t count) override {
    return allocate_pinned<Score>(count);
  }

  void score(Cube coalitions, Score* out) override {
    const double* values = feed_.read(coalitions);
    score_kernel<<<scan_blocks(coalitions.size()), kScanThreads, 0, stream_.get()>>>(
        coalitions, values, scoring_, out);
    check_launch();
  }

  void convolve(const Score* a, const Score* b, Score* out, Stretch sets,
                Context& context) override {
    convolve_on_gpu(a, b, out, sets, stream_, second_stream_, context);
  }

  double split_by_levels(Score* table, const DpJob& job, Context& context) override {
    if constexpr (kIsShort<Score>) {
      throw std::logic_error("layouts have no code for 16-bit scores");
    } else {
      return split_by_levels_on_gpu(table, job, stream_, context);
    }
  }

  Argmax<Score> best_choice(const Choices<Score>& choices) override {
    const double* values = feed_.read(choices.coalitions);
    const int blocks = scan_blocks(choices.coalitions.size());
    Argmax<Score>* of_block = peaks_.reserve(kLeastRoom + 1);
    best_choice_kernel<<<blocks, kScanThreads, 0, stream_.get()>>>(choices, values, scoring_,
                                                                   of_block);
    check_launch();
    return merge_blocks(stream_, of_block, blocks);
  }

  TopChoices<Score> best_choices(const Choices<Score>& choices, TopChoices<Score> top) override {
    const double* values = feed_.read(choices.coalitions);
    return find_top(std::move(top), [&](const PeakBuffer<Score>& buffer) {
      choices_kernel<<<scan_blocks(choices.coalitions.size()), kScanThreads, 0, stream_.get()>>>(
          choices, values, scoring_, buffer);
    });
  }

  TopChoices<Score> best_splittings(const Splittings<Score>& splittings,
                                    TopChoices<Score> top) override {
    return find_top(std::move(top), [&](const PeakBuffer<Score>& buffer) {
      splittings_kernel<<<scan_blocks(splittings.parts.size()), kScanThreads, 0, stream_.get()>>>(
          splittings, Prices{}, buffer);
    });
  }

  void leave_out(const Score* scores, Score* out, int agents, int agent, Score alone) override {
    leave_out_kernel<<<blocks_for(bit(agents) / 2), kScanThreads, 0, stream_.get()>>>(
        scores, out, agents, agent, alone);
    check_launch();
  }

 private:
  static constexpr std::size_t kLeastRoom = 4096;
  static_assert(kLeastRoom >= kMaxScanBlocks);

  /// Whatever part of too many peaks fits still shows how far the bar can rise for the next try.
  TopChoices<Score> find_top(TopChoices<Score> top,
                             const std::function<void(const PeakBuffer<Score>&)>& launch) {
    constexpr std::size_t kUsualPeaks = 63;
    const std::size_t room = std::max(kLeastRoom, 16 * top.count);
    // The count takes the place of a first peak's coalition, so that one copy mostly fetches all.
    Argmax<Score>* head = peaks_.reserve(room + 1);
    for (std::size_t count = room + 1; count > room;) {
      check(cudaMemsetAsync(head, 0, (kUsualPeaks + 1) * sizeof *head, stream_.get()));
      launch({top.bar, std::span(head + 1, room), &head->coalition});
      check_launch();
      const std::vector<Argmax<Score>> first = stream_.fetch(head, kUsualPeaks + 1);
      count = first.front().coalition;
      top.peaks = count <= kUsualPeaks ? std::vector(first.begin() + 1, first.begin() + 1 + count)
                                       : stream_.fetch(head + 1, std::min(count, room));
      top.trim();
    }
    return top;
  }

  Feed& feed_;
  const Stream& stream_;
  Stream second_stream_;
  Scoring scoring_;
  GpuScratch<Argmax<Score>> peaks_;
};

class GpuBackend final : public Backend {
 public:
  GpuBackend(const Source& source, Sense sense, int threads)
      : current_(source.gpu()), feed_(source, sense, threads, stream_) {}

  /// An H100 does 15,000 steps a nanosecond. In that time it rates 150 coalitions or is sent 3,
  /// and a launch with its wait takes 20,000 nanoseconds.
  [[nodiscard]] Costs costs() const override {
    return {.chunk_bits = feed_.chunk_bits(),
            .per_value = feed_.uploads() ? 5000.0 : 100.0,
            .per_call = 3e8,
            .has_short_steps = has_short_steps_,
            .is_host = false};
  }

  [[nodiscard]] std::string memory_name() const override { return "the " + gpu_info().name; }

  [[nodiscard]] double free_bytes() const override { return free_gpu_bytes(); }

  [[nodiscard]] std::optional<std::uint64_t> gpu_id() const override { return id_; }

  [[nodiscard]] std::uint64_t most_entries(Load load) const override {
    return load == Load::texture ? most_texture_entries() : Backend::most_entries(load);
  }

  [[nodiscard]] double upload_seconds() const override { return feed_.upload_seconds(); }

  double value(Mask coalition) override { return feed_.value(coalition); }

  std::vector<double> gather(std::span<const Mask> coalitions) override {
    return feed_.gather(coalitions);
  }

  Shortlist price_columns(const PricingRequest& request, Context& context) override {
    return pricing_.price_columns(request, context);
  }

  ValueSummary summarise(Cube coalitions, const Prices& prices) override {
    const double* values = feed_.read(coalitions);
    const int blocks = scan_blocks(coalitions.size());
    summary_kernel<<<blocks, kScanThreads, 0, stream_.get()>>>(coalitions, values, prices,
                                                               summaries_.get());
    check_launch();
    return merge_blocks(stream_, summaries_.get(), blocks);
  }

  std::unique_ptr<DpKernels<std::int16_t>> dp_kernels(
      const Quantiser<std::int16_t>& scoring) override {
    return kernels_for(scoring);
  }

  std::unique_ptr<DpKernels<std::int32_t>> dp_kernels(
      const Quantiser<std::int32_t>& scoring) override {
    return kernels_for(scoring);
  }

  std::unique_ptr<DpKernels<double>> dp_kernels(const Verbatim& scoring) override {
    return kernels_for(scoring);
  }

 private:
  /// Pricing is over once the DP starts, which may need its memory.
  template <class Scoring>
  std::unique_ptr<DpKernels<typename Scoring::Score>> kernels_for(const Scoring& scoring) {
    pricing_.forget();
    return std::make_unique<GpuKernels<Scoring>>(feed_, stream_, scoring);
  }

  CurrentGpu current_;
  Stream stream_;
  Feed feed_;
  GpuPricingPass pricing_{feed_, stream_};
  std::uint64_t id_ = current_gpu_id();
  bool has_short_steps_ = gpu_has_short_steps();
  Buffer<ValueSummary> summaries_ = allocate_gpu<ValueSummary>(kMaxScanBlocks);
};

}  // namespace

std::unique_ptr<Backend> gpu_backend(const Source& source, Sense sense, int threads) {
  return std::make_unique<GpuBackend>(source, sense, threads);
}

}  // namespace coalix::detail
