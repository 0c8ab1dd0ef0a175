// The GPU's kernel for a batch. A team of threads reads a game once, fills its table in shared
// memory and walks back. batch/team.hpp says how they share the work.
#include <algorithm>
#include <cmath>

#include "device/batch/backtrack.hpp"
#include "device/cuda/batch_kernel.hpp"
#include "device/tiling.hpp"
#include "device/value_summary.hpp"

namespace coalix::detail {
namespace {

constexpr unsigned kWholeWarp = ~0U;
constexpr unsigned kNoGame = ~0U;
constexpr int kMaxThreads = 1 << TeamShape::kMaxTeamBits;
constexpr unsigned kRow = TeamShape::kRow;
constexpr unsigned kLoads = TeamShape::kLoads;

using ScoreRow = std::array<double, kRow>;
using WarpMaxima = std::array<Argmax<double>, kMaxThreads / kWarpSize>;

/// No score of a valid game is NaN, so a comparison is cheaper than fmax.
__device__ double larger(double x, double y) { return x > y ? x : y; }

__device__ ScoreRow load_row(const double* table, unsigned row) {
  const auto* pairs = reinterpret_cast<const double2*>(table + row * TeamShape::kRowStride);
  ScoreRow values;
#pragma unroll
  for (unsigned i = 0; i < kRow / 2; ++i) {
    const double2 pair = pairs[i];
    values[2 * i] = pair.x;
    values[2 * i + 1] = pair.y;
  }
  return values;
}

__device__ void store_row(const ScoreRow& values, double* table, unsigned row) {
  auto* pairs = reinterpret_cast<double2*>(table + row * TeamShape::kRowStride);
#pragma unroll
  for (unsigned i = 0; i < kRow / 2; ++i) pairs[i] = {values[2 * i], values[2 * i + 1]};
}

/// One thread's part in solving one game. All threads of a block call each function together.
class Teammate {
 public:
  __device__ Teammate(const TeamShape& shape, const GpuGames& games, std::size_t game,
                      double* table)
      : shape_(shape),
        games_(games),
        first_value_(game << shape.agents),
        table_(table),
        rank_(threadIdx.x & (shape.team() - 1)),
        factor_(sign_of(games.sense)) {}

  /// Returns whether this thread found the game faulty.
  __device__ bool solve(const RowShare* shares, Answers answers, bool wanted) {
    Backtrack backtrack(shape_.agents);
#pragma unroll 1
    for (bool is_first = true;; is_first = false) {
      read_scores();
      fill_table(shares);
      backtrack = walk_back();
      if (__syncthreads_or(is_first && backtrack.may_have_overflowed() ? 1 : 0) == 0) break;
      if (backtrack.may_have_overflowed()) factor_ *= Backtrack::kSafeScale;
    }
    if (!wanted) return false;
    const double value = backtrack.value(factor_);
    if (rank_ == 0) *answers.values = value;
    for (int agent = static_cast<int>(rank_); agent < shape_.agents; agent += shape_.team()) {
      answers.labels[agent] = backtrack.label(agent);
    }
    return !valid_ || std::isinf(value);
  }

 private:
  /// Reads global memory. The loads are in flight together.
  template <std::size_t Count>
  __device__ std::array<double, Count> read(const std::array<unsigned, Count>& coalitions) {
    std::array<double, Count> scores;
    const auto as = [&](auto number) {
      const auto* values = static_cast<const decltype(number)*>(games_.tables) + first_value_;
#pragma unroll
      for (std::size_t i = 0; i < Count; ++i) {
        scores[i] = static_cast<double>(__ldg(values + coalitions[i]));
      }
    };
    if (games_.type.kind == NumberKind::floating) {
      games_.type.bytes == 8 ? as(double{}) : as(float{});
    } else {
      games_.type.bytes == 8 ? as(std::int64_t{}) : as(std::int32_t{});
    }
#pragma unroll
    for (std::size_t i = 0; i < Count; ++i) {
      scores[i] *= factor_;
      if (!(scores[i] <= kLargestValue) && coalitions[i] != 0) valid_ = false;
    }
    return scores;
  }

  /// Those without the last agent. A game that has less than a row of them repeats its values.
  __device__ void read_scores() {
    const unsigned all = (1U << shape_.agents) - 1;
    const unsigned team = shape_.team();
    for (unsigned first = rank_; first < kRow << shape_.stages(); first += kLoads * team) {
      std::array<unsigned, kLoads> coalitions;
#pragma unroll
      for (unsigned i = 0; i < kLoads; ++i) coalitions[i] = (first + i * team) & all;
      const std::array scores = read(coalitions);
#pragma unroll
      for (unsigned i = 0; i < kLoads; ++i) {
        table_[TeamShape::place_of_score(first + i * team)] = scores[i];
      }
    }
    __syncthreads();
  }

  __device__ void fill_table(const RowShare* shares) {
    if (rank_ == 0) fill_first_row();
    __syncthreads();
    for (int stage = 0; stage < shape_.stages(); ++stage) {
      const int end = shape_.first_share[stage + 1];
      for (int i = shape_.first_share[stage] + static_cast<int>(rank_); i < end;
           i += shape_.team()) {
        convolve(shares[i], 1U << stage);
      }
      __syncthreads();
    }
  }

  __device__ void fill_first_row() {
    const ScoreRow scores = load_row(table_, 0);
    ScoreRow best = scores;
    best[0] = 0;
#pragma unroll
    for (unsigned set = 1; set < kRow; ++set) {
#pragma unroll
      for (unsigned rest = 1; rest < kRow / 2; ++rest) {
        // The rest is within the set, and lacks its highest agent.
        if ((rest & ~set) != 0 || rest > (set ^ rest)) continue;
        best[set] = larger(scores[set ^ rest] + best[rest], best[set]);
      }
    }
    store_row(best, table_, 0);
  }

  /// A share of the stage that reads `rows` rows of the table, and fills the next as many.
  __device__ void convolve(RowShare share, unsigned rows) {
    ScoreRow best;
#pragma unroll
    for (double& score : best) score = kForbidden;
    unsigned part = 0;
    do {
      const unsigned first = share.fixed | part;
      const ScoreRow a = load_row(table_, 2 * rows + first);
      const ScoreRow b = load_row(table_, share.output ^ first);
      constexpr auto order = register_order<TeamShape::kRowBits>();
#pragma unroll
      for (const Splitting splitting : order) {
        double& score = best[splitting.both()];
        score = larger(a[splitting.first] + b[splitting.second], score);
      }
      part = next_subset<unsigned>(part, share.free);
    } while (part != 0);

    const int lanes = share.lanes;
    for (int step = 1; __any_sync(kWholeWarp, step < lanes ? 1 : 0) != 0; step *= 2) {
#pragma unroll
      for (double& score : best) {
        const double other = __shfl_xor_sync(kWholeWarp, score, step);
        score = step < lanes && other > score ? other : score;
      }
    }
    if (share.fixed == 0 && lanes != 0) store_row(best, table_, rows + share.output);
  }

  __device__ Backtrack walk_back() {
    Backtrack backtrack(shape_.agents);
    while (__syncthreads_or(static_cast<int>(backtrack.left())) != 0) {
      const auto coalition = static_cast<unsigned>(best_of_team(best_choice(backtrack.left())));
      if (coalition != 0) backtrack.take(coalition, read<1>({coalition})[0]);
    }
    return backtrack;
  }

  /// Of this thread's share of the highest agent's coalitions.
  __device__ Argmax<double> best_choice(unsigned agents) {
    const unsigned highest = TeamShape::highest_member(agents);
    unsigned own = highest;
    unsigned free = agents ^ highest;
    for (int i = 0; i < shape_.team_bits; ++i, free &= free - 1) {
      if ((rank_ >> i & 1) != 0) own |= free & -free;
    }
    return 1U << size_of(free) >= kLoads ? best_of<kLoads>(agents, own, free)
                                         : best_of<2>(agents, own, free);
  }

  /// Of the coalitions that hold `own` and any part of `free`. To come round again does no harm.
  template <std::size_t Loads>
  __device__ Argmax<double> best_of(unsigned agents, unsigned own, unsigned free) {
    double best = kForbidden;
    unsigned chosen = own;
    unsigned part = 0;
    do {
      std::array<unsigned, Loads> coalitions;
#pragma unroll
      for (std::size_t i = 0; i < Loads; ++i, part = next_subset(part, free)) {
        coalitions[i] = own | part;
      }
      const std::array scores = read(coalitions);
#pragma unroll
      for (std::size_t i = 0; i < Loads; ++i) {
        const double sum = scores[i] + table_[TeamShape::place_of_best(agents ^ coalitions[i])];
        chosen = sum > best ? coalitions[i] : chosen;
        best = larger(sum, best);
      }
    } while (part != 0);
    return {best, chosen};
  }

  __device__ Mask best_of_team(Argmax<double> peak) const {
    const auto merge_lanes = [&](int lanes) {
      for (int step = 1; step < lanes; step *= 2) {
        peak.merge({__shfl_xor_sync(kWholeWarp, peak.score, step),
                    __shfl_xor_sync(kWholeWarp, static_cast<unsigned>(peak.coalition), step)});
      }
    };
    merge_lanes(min(shape_.team(), kWarpSize));
    if (const int warps = shape_.team() / kWarpSize; warps > 1) {
      __shared__ __align__(alignof(WarpMaxima)) std::array<std::byte, sizeof(WarpMaxima)> bytes;
      auto& of_warp = *reinterpret_cast<WarpMaxima*>(bytes.data());
      if (rank_ % kWarpSize == 0) of_warp[rank_ / kWarpSize] = peak;
      __syncthreads();
      peak = of_warp[rank_ & (warps - 1)];
      merge_lanes(warps);
    }
    return peak.coalition;
  }

  const TeamShape& shape_;
  const GpuGames& games_;
  std::size_t first_value_;
  double* table_;
  unsigned rank_;
  /// Scores are the values times this.
  double factor_;
  bool valid_ = true;
};

/// Teams beyond the last game solve it again, so that none misses a barrier.
template <bool InSharedMemory>
__global__ __launch_bounds__(kMaxThreads,
                             1) void batch_kernel(const __grid_constant__ TeamShape shape,
                                                  const __grid_constant__ GpuGames games,
                                                  const RowShare* __restrict__ shares,
                                                  double* workspace, unsigned* faulty) {
  extern __shared__ double2 shared[];  // NOLINT(*-c-arrays, *-global-variables): CUDA's syntax
  const unsigned team = threadIdx.x >> shape.team_bits;
  const std::size_t teams = shape.teams();
  double* table = InSharedMemory ? reinterpret_cast<double*>(shared) + team * shape.room()
                                 : workspace + (blockIdx.x * teams + team) * shape.room();
  for (std::size_t first = blockIdx.x * teams; first < games.count; first += gridDim.x * teams) {
    const bool wanted = first + team < games.count;
    const std::size_t game = wanted ? first + team : games.count - 1;
    if (Teammate(shape, games, game, table)
            .solve(shares, games.answers.from(game, shape.agents), wanted)) {
      atomicMin(faulty, static_cast<unsigned>(game));
    }
  }
}

auto kernel_for(std::size_t shared_bytes) {
  return shared_bytes > 0 ? batch_kernel<true> : batch_kernel<false>;
}

}  // namespace

BatchKernel::BatchKernel(int agents, std::size_t most_games, const Stream& stream)
    : stream_(stream) {
  const TeamPlan plan = plan_teams(agents);
  shape_ = plan.shape;
  if (!plan.shares.empty()) {
    shares_ = allocate_gpu<RowShare>(plan.shares.size());
    stream.send(std::span(plan.shares), shares_.get());
  }

  // The limit is the same on every call, since other threads may be launching the kernel too.
  const std::size_t limit =
      gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - sizeof(WarpMaxima);
  check(cudaFuncSetAttribute(batch_kernel<true>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(limit)));
  const std::size_t teams = shape_.teams();
  const std::size_t room = teams * shape_.room();
  if (room * sizeof(double) <= limit) shared_bytes_ = room * sizeof(double);

  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel_for(shared_bytes_),
                                                      shape_.threads(), shared_bytes_));
  const std::size_t multiprocessors = gpu_attribute(cudaDevAttrMultiProcessorCount);
  blocks_ = std::min(resident * multiprocessors, most_games / teams + 1);
  if (shared_bytes_ == 0) workspace_ = allocate_gpu<double>(blocks_ * room);
}

std::optional<std::size_t> BatchKernel::solve(const GpuGames& games) {
  check(cudaMemsetAsync(faulty_.get(), 0xff, sizeof kNoGame, stream_.get()));
  kernel_for(shared_bytes_)<<<blocks_, shape_.threads(), shared_bytes_, stream_.get()>>>(
      shape_, games, shares_.get(), workspace_.get(), faulty_.get());
  check_launch();
  const unsigned faulty = stream_.fetch(faulty_.get(), 1).front();
  return faulty == kNoGame ? std::nullopt : std::optional<std::size_t>(faulty);
}

}  // namespace coalix::detail
