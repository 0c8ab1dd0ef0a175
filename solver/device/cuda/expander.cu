// The steps of both trees on the GPU. Tasks and outcomes stay in pinned memory, which the kernels
// read and write across the bus, so a step is one launch and one wait.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>
#include <climits>

#include "device/cuda/gpu.hpp"
#include "device/cuda/grid.cuh"
#include "device/cuda/runtime.hpp"
#include "device/cuda/warp.cuh"

#define COALIX_DEVICE __device__ __forceinline__

namespace coalix::detail {
namespace {

#include "device/tree/group_step.hpp"
#include "device/tree/price_step.hpp"

/// As many warps as a block can have, since a launch takes as long as one block does.
constexpr int kPriceWarps = 32;

/// Small blocks, which end soon after their last warp.
constexpr int kGroupWarps = 2;

/// About as many of those warps as a multiprocessor holds, twice over, since many end early.
constexpr int kGroupTasksPerProcessor = 64;

/// A block. Each lane has a node, and the warps deal out its columns and rows.
struct BlockTeam {
  using Ints = int;
  using Floats = float;
  using Doubles = double;

  /// The lanes' numbers lie side by side, so that no two meet in a bank.
  template <class T>
  struct Array {
    Array() = default;
    __device__ explicit Array(T* all) : own(all + lane_index()) {}
    __device__ T& operator[](int i) const { return own[i * kWarpSize]; }
    T* own;
  };

  static constexpr int kLanes = kWarpSize;

  __device__ static int rank() { return warp_index(); }
  __device__ static int size() { return kPriceWarps; }
  __device__ static void sync() { __syncthreads(); }
  __device__ static void add(int& total, int x) { atomicAdd(&total, x); }
  __device__ static bool any(bool condition) {
    return __any_sync(kAllLanes, condition ? 1 : 0) != 0;
  }
  __device__ static int lead(double x, double bar) { return lead_over(x, bar); }
  __device__ static int ints(auto x) { return static_cast<int>(x); }
  __device__ static float floats(int x) { return static_cast<float>(x); }
  __device__ static double doubles(auto x) { return x; }

  __device__ double sum(double x) const {
    return combine(x, [](double a, double b) { return a + b; });
  }
  __device__ double most(double x) const {
    return combine(x, [](double a, double b) { return fmax(a, b); });
  }

  template <class Operation>
  __device__ double combine(double x, Operation operation) const {
    parts[rank()] = x;
    sync();
    x = parts[0];
    for (int warp = 1; warp < kPriceWarps; ++warp) x = operation(x, parts[warp]);
    sync();
    return x;
  }

  Array<double> parts;
};

/// Calls visit(place, words) for this warp's share of some words of the lanes' nodes, 4 at a time.
template <class Visit>
__device__ void for_each_quad(const PriceTree& tree, const PriceScratch<BlockTeam>& at,
                              Visit visit) {
  for (int i = 4 * warp_index(); i < tree.first_price(); i += 4 * kPriceWarps) {
    visit(i, at.shares, i);
  }
  for (int i = 4 * warp_index(); i < padded(tree.row_count()); i += 4 * kPriceWarps) {
    visit(tree.first_price() + i, at.prices, i);
  }
}

/// If `IsShared`, the prices and the loads are in shared memory.
template <bool IsShared>
__global__ void __launch_bounds__(kPriceWarps* kWarpSize)
    price_kernel(const __grid_constant__ PriceTree tree, std::span<const NodeTask> tasks,
                 Effort effort, std::byte* scratch, NodeOutcome* outcomes) {
  using Words = BlockTeam::Array<int>;
  __shared__ double parts[kPriceWarps * kWarpSize];  // NOLINT(*-avoid-c-arrays)
  auto at =
      PriceScratch<BlockTeam>::within(tree, scratch + blockIdx.x * tree.scratch_bytes(kWarpSize));
  if constexpr (IsShared) {
    int* const rows = reinterpret_cast<int*>(shared_memory());
    at.prices = Words(rows);
    at.loads = Words(rows + padded(tree.row_count()) * kWarpSize);
  }
  const std::size_t first = std::size_t{blockIdx.x} * kWarpSize;
  const bool has_task = first + lane_index() < tasks.size();
  const NodeTask task = tasks[first + (has_task ? lane_index() : 0)];
  for_each_quad(tree, at, [&](int place, Words words, int i) {
    const int4 quad = *reinterpret_cast<const int4*>(task.node + place);
    words[i] = quad.x, words[i + 1] = quad.y, words[i + 2] = quad.z, words[i + 3] = quad.w;
  });

  BlockTeam team{BlockTeam::Array<double>(parts)};
  PriceStep<BlockTeam>::Verdicts own{};
  PriceStep<BlockTeam>(tree, at, team).run(effort, own);
  const PriceVerdict verdict{own.bound, own.value, own.column, own.gain};

  if (has_task && verdict.column >= 0) {
    for_each_quad(tree, at, [&](int place, Words words, int i) {
      const int4 quad{words[i], words[i + 1], words[i + 2], words[i + 3]};
      *reinterpret_cast<int4*>(task.node + place) = quad;
      if (task.spare != nullptr) *reinterpret_cast<int4*>(task.spare + place) = quad;
    });
  }
  __syncthreads();
  if (has_task && warp_index() == 0) {
    verdict.branch(task);
    outcomes[first + lane_index()] = verdict.outcome(task);
  }
}

/// A warp, whose lanes deal out the words of a set.
struct WarpTeam {
  using Word = std::uint32_t;

  __device__ static int rank() { return lane_index(); }
  __device__ static int size() { return kWarpSize; }
  __device__ static void sync() { __syncwarp(); }
  __device__ static int lowest(Word word) { return __ffs(static_cast<int>(word)) - 1; }
  __device__ static int highest(Word word) { return 31 - __clz(static_cast<int>(word)); }

  __device__ static int least(int x) {
    namespace cg = cooperative_groups;
    return cg::reduce(cg::tiled_partition<kWarpSize>(cg::this_thread_block()), x, cg::less<int>());
  }

  __device__ static int narrow(const Word* set, const Word* other, Word* out, int words) {
    int first = INT_MAX;
#pragma unroll 1
    for (int w = rank(); w < words; w += kWarpSize) {
      const Word both = out[w] = set[w] & other[w];
      if (both != 0) first = min(first, 32 * w + lowest(both));
    }
    return least(first);
  }
};

/// If `IsShared`, so is the scratch.
template <bool IsShared>
__global__ void __launch_bounds__(kGroupWarps* kWarpSize)
    group_kernel(const __grid_constant__ GroupTree tree, std::span<const NodeTask> tasks,
                 Effort effort, std::byte* scratch, NodeOutcome* outcomes) {
  const std::size_t index = std::size_t{blockIdx.x} * kGroupWarps + warp_index();
  if (index >= tasks.size()) return;
  const std::size_t bytes = tree.scratch_bytes(1);
  scratch = IsShared ? shared_memory() + warp_index() * bytes : scratch + index * bytes;
  const NodeTask task = tasks[index];
  WarpTeam team;
  const NodeOutcome outcome =
      GroupStep<WarpTeam>(tree, GroupScratch<WarpTeam>::within(tree, scratch), team, task.node)
          .run(effort, task.spare);
  if (lane_index() == 0) outcomes[index] = outcome;
}

/// A block copies a node to its place among nodes that lie end to end, or back.
template <bool Packs>
__global__ void copy_kernel(NodeWord* const* nodes, std::size_t words, NodeWord* packed) {
  NodeWord* const node = nodes[blockIdx.x];
  NodeWord* const place = packed + blockIdx.x * words;
  for (std::size_t i = threadIdx.x; i < words; i += blockDim.x) {
    (Packs ? place : node)[i] = (Packs ? node : place)[i];
  }
}

/// How a tree's tasks spread over the GPU.
template <class Tree>
struct Launch {
  using Kernel = void (*)(Tree, std::span<const NodeTask>, Effort, std::byte*, NodeOutcome*);

  Kernel in_shared;
  Kernel in_global;
  int threads;
  /// For each block.
  std::size_t tasks;
  std::size_t shared_bytes;
  std::size_t scratch_bytes;
  int blocks_per_processor;
};

Launch<PriceTree> launch_of(const PriceTree& tree) {
  return {.in_shared = price_kernel<true>,
          .in_global = price_kernel<false>,
          .threads = kPriceWarps * kWarpSize,
          .tasks = kWarpSize,
          .shared_bytes = 2 * sizeof(int) * kWarpSize * padded(tree.row_count()),
          .scratch_bytes = tree.scratch_bytes(kWarpSize),
          .blocks_per_processor = 1};
}

Launch<GroupTree> launch_of(const GroupTree& tree) {
  return {.in_shared = group_kernel<true>,
          .in_global = group_kernel<false>,
          .threads = kGroupWarps * kWarpSize,
          .tasks = kGroupWarps,
          .shared_bytes = kGroupWarps * tree.scratch_bytes(1),
          .scratch_bytes = kGroupWarps * tree.scratch_bytes(1),
          .blocks_per_processor = kGroupTasksPerProcessor / kGroupWarps};
}

template <class Tree>
class GpuExpander final : public Expander {
 public:
  GpuExpander(const Tree& tree, double scratch_bytes)
      : tree_(tree),
        launch_(launch_of(tree)),
        blocks_(count_blocks(scratch_bytes)),
        scratch_(allocate_gpu<std::byte>(blocks_ * launch_.scratch_bytes)),
        tasks_(allocate_pinned<NodeTask>(width())),
        outcomes_(allocate_pinned<NodeOutcome>(width())) {
    tree_.for_each_array([this](auto& array) { arrays_.move_over(array, stream_); });
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, launch_.in_shared));
    const int room = gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                     static_cast<int>(attributes.sharedSizeBytes);
    check(
        cudaFuncSetAttribute(launch_.in_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, room));
    is_shared_ = std::cmp_less_equal(launch_.shared_bytes, room);
  }

  [[nodiscard]] std::size_t width() const override { return blocks_ * launch_.tasks; }

  Buffer<NodeWord> allocate(std::size_t words) override { return allocate_gpu<NodeWord>(words); }

  void write(std::span<const NodeWord> words, std::span<NodeWord* const> nodes) override {
    if (nodes.empty()) return;
    stream_.send(words, packed_.reserve(words.size()));
    copy<false>(nodes, words.size() / nodes.size());
  }

  std::vector<NodeWord> read(std::span<NodeWord* const> nodes, std::size_t words) override {
    if (nodes.empty()) return {};
    copy<true>(nodes, words);
    return stream_.fetch(packed_.reserve(nodes.size() * words), nodes.size() * words);
  }

  std::span<const NodeOutcome> expand(std::span<const NodeTask> tasks,
                                      const Effort& effort) override {
    if (tasks.size() <= width()) return launch(tasks, effort);
    all_outcomes_.clear();
    for (std::size_t first = 0; first < tasks.size(); first += width()) {
      const auto some =
          launch(tasks.subspan(first, std::min(width(), tasks.size() - first)), effort);
      all_outcomes_.insert(all_outcomes_.end(), some.begin(), some.end());
    }
    return all_outcomes_;
  }

 private:
  template <bool Packs>
  void copy(std::span<NodeWord* const> nodes, std::size_t words) {
    NodeWord** const places = places_.reserve(nodes.size());
    stream_.send(nodes, places);
    copy_kernel<Packs><<<static_cast<unsigned>(nodes.size()), kScanThreads, 0, stream_.get()>>>(
        places, words, packed_.reserve(nodes.size() * words));
    check_launch();
  }

  std::span<const NodeOutcome> launch(std::span<const NodeTask> tasks, const Effort& effort) {
    if (tasks.empty()) return {};
    std::ranges::copy(tasks, tasks_.get());
    const auto kernel = is_shared_ ? launch_.in_shared : launch_.in_global;
    const auto blocks = static_cast<unsigned>((tasks.size() + launch_.tasks - 1) / launch_.tasks);
    kernel<<<blocks, launch_.threads, is_shared_ ? launch_.shared_bytes : 0, stream_.get()>>>(
        tree_, {tasks_.get(), tasks.size()}, effort, scratch_.get(), outcomes_.get());
    check_launch();
    stream_.wait();
    return {outcomes_.get(), tasks.size()};
  }

  /// Enough to fill the GPU, unless their scratch would take more than this.
  [[nodiscard]] std::size_t count_blocks(double bytes) const {
    const double affordable = bytes / static_cast<double>(launch_.scratch_bytes);
    const int filling =
        gpu_attribute(cudaDevAttrMultiProcessorCount) * launch_.blocks_per_processor;
    return static_cast<std::size_t>(std::clamp<double>(affordable, 1, filling));
  }

  CurrentGpu current_{std::nullopt};
  Stream stream_;
  Tree tree_;
  Launch<Tree> launch_;
  std::size_t blocks_;
  bool is_shared_ = false;
  GpuCopies arrays_;
  Buffer<std::byte> scratch_;
  Buffer<NodeTask> tasks_;
  Buffer<NodeOutcome> outcomes_;
  std::vector<NodeOutcome> all_outcomes_;
  GpuScratch<NodeWord*> places_;
  GpuScratch<NodeWord> packed_;
};

}  // namespace

std::unique_ptr<Expander> gpu_expander(const AnyTree& tree, double scratch_bytes) {
  if (const auto* prices = std::get_if<PriceTree>(&tree)) {
    return std::make_unique<GpuExpander<PriceTree>>(*prices, scratch_bytes);
  }
  return std::make_unique<GpuExpander<GroupTree>>(std::get<GroupTree>(tree), scratch_bytes);
}

}  // namespace coalix::detail
