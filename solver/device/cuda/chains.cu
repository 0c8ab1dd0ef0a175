// Evolution's searches on the GPU. A block is one warp, so that shared memory alone limits how many
// a multiprocessor holds. Chains that are too large for it work in global memory.
#include <algorithm>
#include <array>

#include "device/chain/chain.hpp"
#include "device/cuda/gpu.hpp"
#include "device/cuda/runtime.hpp"
#include "device/cuda/warp.cuh"

namespace coalix::detail {
namespace {

/// More would wait for the L2 cache, from which the weights come.
constexpr int kMostChainsPerProcessor = 8;

/// A lane has so many loads of a row under way at once.
constexpr int kLoadsInFlight = 8;

/// A lane's part of a row: every 32nd load from the first, up to the end.
struct LaneShare {
  using Values = std::array<float4, kLoadsInFlight>;

  int first;
  int end;

  __device__ Values load(const float* array) const {
    Values values{};
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      const int place = first + i * kWarpSize;
      if (place < end) values[i] = reinterpret_cast<const float4*>(array)[place];
    }
    return values;
  }

  /// Writes a + sign · b.
  __device__ void store(float* array, const Values& a, const Values& b, float sign) const {
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      const int place = first + i * kWarpSize;
      const float4 sum{a[i].x + sign * b[i].x, a[i].y + sign * b[i].y, a[i].z + sign * b[i].z,
                       a[i].w + sign * b[i].w};
      if (place < end) reinterpret_cast<float4*>(array)[place] = sum;
    }
  }
};

struct ChainWarp {
  static constexpr int kLanes = kWarpSize;

  __device__ static float log(float x) { return __logf(x); }

  __device__ static void each(int count, auto visit) {
    for (int i = lane_index(); i < count; i += kLanes) visit(i);
    __syncwarp();
  }

  __device__ static double sum(int count, auto term) {
    double total = 0;
    each(count, [&](int i) { total += term(i); });
    for (int step = kLanes / 2; step > 0; step /= 2) {
      total += __shfl_xor_sync(kAllLanes, total, step);
    }
    return total;
  }

  __device__ static ChainMove first(auto propose) {
    const ChainMove own = propose(lane_index());
    __syncwarp();
    const auto willing = static_cast<int>(__ballot_sync(kAllLanes, own.unit != kNobody ? 1 : 0));
    const int lane = max(0, __ffs(willing) - 1);
    return {__shfl_sync(kAllLanes, own.unit, lane), __shfl_sync(kAllLanes, own.slot, lane)};
  }

  // All loads come before any store, so that they overlap.
  __device__ static void shift(const float* row, int count, float* from, float* to) {
    const int loads = count / kWeightsPerLoad;
    for (int first = lane_index(); first < loads; first += kLoadsInFlight * kLanes) {
      const LaneShare share{first, loads};
      const LaneShare::Values weights = share.load(row);
      const LaneShare::Values more = share.load(to);
      if (from != nullptr) share.store(from, share.load(from), weights, -1);
      share.store(to, more, weights, 1);
    }
    __syncwarp();
  }
};

template <bool kIsShared>
__global__ void __launch_bounds__(kWarpSize)
    chain_kernel(const __grid_constant__ ChainGraph graph, ChainBatch batch, std::byte* scratch) {
  std::byte* memory =
      kIsShared ? shared_memory() : scratch + blockIdx.x * graph.chain_bytes(batch.slots);
  for (std::size_t i = blockIdx.x; i < batch.tasks.size(); i += gridDim.x) {
    const ChainTask task = batch.tasks[i];
    const ChainOutcome outcome =
        AnnealingChain<ChainWarp>(graph, batch.slots, memory).run(task, batch.parents_of(i));
    if (lane_index() == 0) batch.outcomes[i] = outcome;
  }
}

class GpuChains final : public Chains {
 public:
  GpuChains(const ChainGraph& graph, double scratch_bytes)
      : graph_(graph), scratch_bytes_(scratch_bytes) {
    arrays_.move_over(graph_.weights, stream_);
    arrays_.move_over(graph_.shapes.ranges, stream_);
    arrays_.move_over(graph_.shapes.unit_loads, stream_);
    check(cudaFuncSetAttribute(chain_kernel<true>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               shared_bytes_));
  }

  [[nodiscard]] std::size_t width(int slots) const override {
    const std::size_t bytes = graph_.chain_bytes(slots);
    const int processors = gpu_attribute(cudaDevAttrMultiProcessorCount);
    if (!is_shared(slots)) return std::min<std::size_t>(processors, affordable(slots));
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, chain_kernel<true>, kWarpSize,
                                                        bytes));
    return std::size_t{1} * processors * std::clamp(resident, 1, kMostChainsPerProcessor);
  }

  void run(const ChainBatch& batch) override {
    const ChainBatch copy{batch.slots, send(batch.tasks, tasks_), send(batch.labels, labels_),
                          send(batch.outcomes, outcomes_)};
    const auto blocks = static_cast<unsigned>(batch.tasks.size());
    const std::size_t bytes = graph_.chain_bytes(batch.slots);
    if (is_shared(batch.slots)) {
      chain_kernel<true><<<blocks, kWarpSize, bytes, stream_.get()>>>(graph_, copy, nullptr);
    } else {
      const auto paid =
          static_cast<unsigned>(std::min<std::size_t>(blocks, affordable(batch.slots)));
      chain_kernel<false>
          <<<paid, kWarpSize, 0, stream_.get()>>>(graph_, copy, scratch_.reserve(paid * bytes));
    }
    check_launch();
    std::ranges::copy(stream_.fetch(copy.labels.data(), copy.labels.size()), batch.labels.begin());
    std::ranges::copy(stream_.fetch(copy.outcomes.data(), blocks), batch.outcomes.begin());
  }

 private:
  [[nodiscard]] bool is_shared(int slots) const {
    return std::cmp_less_equal(graph_.chain_bytes(slots), shared_bytes_);
  }

  [[nodiscard]] std::size_t affordable(int slots) const {
    return 1 + static_cast<std::size_t>(scratch_bytes_) / graph_.chain_bytes(slots);
  }

  template <class T>
  std::span<T> send(std::span<T> array, GpuScratch<T>& room) const {
    const std::span copy(room.reserve(array.size()), array.size());
    stream_.send<T>(array, copy.data());
    return copy;
  }

  CurrentGpu current_{std::nullopt};
  Stream stream_;
  ChainGraph graph_;
  double scratch_bytes_;
  int shared_bytes_ = gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  GpuCopies arrays_;
  GpuScratch<ChainTask> tasks_;
  GpuScratch<Slot> labels_;
  GpuScratch<ChainOutcome> outcomes_;
  GpuScratch<std::byte> scratch_;
};

}  // namespace

std::unique_ptr<Chains> gpu_chains(const ChainGraph& graph, double scratch_bytes) {
  return std::make_unique<GpuChains>(graph, scratch_bytes);
}

}  // namespace coalix::detail
