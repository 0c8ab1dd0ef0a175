// A seller's sweep: a stencil. A block takes a tile, and each thread keeps a few of its states in
// registers while it goes through the events. Those are in order of their offsets, so that events
// which differ only in the last goods read what is already in the first cache.
#include <array>
#include <coalix/layouts/atomic_max.cuh>

#include "device/cuda/gpu.hpp"
#include "device/cuda/runtime.hpp"
#include "device/cuda/warp.cuh"

namespace coalix::detail {
namespace {

constexpr int kSweepThreads = 256;
/// On one multiprocessor. With a fourth, its registers are too few to keep all loads in flight.
constexpr int kSweepBlocks = 3;
constexpr int kStatesPerThread = kStockTileSize / kSweepThreads;

/// What the kernel needs of StockStates, in GPU memory.
struct SweptStates {
  std::span<const StockTile> tiles;
  std::span<const PackedUnits> within_tile;
  PackedUnits full;
  PackedUnits borders;
};

/// A thread's states, which lie a block's width apart. Those past its tile's end are never stored.
struct ThreadStates {
  const double* later;
  std::array<TileUnits, kStatesPerThread> units;
  std::array<double, kStatesPerThread> own;
  std::array<double, kStatesPerThread> sum;

  /// No state of the tile has more units than `most`. One that an event does not fit reads a
  /// neighbour or the margin, which is faster than asking first.
  __device__ void add(std::span<const StockEvent> events, PackedUnits most, PackedUnits borders,
                      double discount, double least_gain) {
    for (const StockEvent event : events) {
      if (!holds(most, event.units, borders)) continue;
      const double* after = later + event.offset;
#pragma unroll
      for (int i = 0; i < kStatesPerThread; ++i) {
        const bool fits = holds<TileUnits>(units[i], event.units, borders);
        const double change = __ldg(after + i * kSweepThreads) - own[i];
        const double gain = fma(discount, change, event.value);
        if (fits && gain > least_gain) sum[i] = fma(event.chance, gain, sum[i]);
      }
    }
  }
};

/// Few warps find a new extreme, so few need the atomic.
__device__ void raise_extreme(double& extreme, double own) {
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    own = fmax(own, __shfl_xor_sync(kAllLanes, own, step));
  }
  if (lane_index() == 0 && own > __ldcg(&extreme)) atomic_max(&extreme, own);
}

__global__ __launch_bounds__(kSweepThreads,
                             kSweepBlocks) void sweep_kernel(SweptStates states,
                                                             PeriodEvents period,
                                                             const double* later, double* now,
                                                             SweepExtremes* extremes) {
  const StockTile tile = states.tiles[blockIdx.x];
  const int thread = static_cast<int>(threadIdx.x);
  ThreadStates mine{later + tile.first + thread, {}, {}, {}};
#pragma unroll
  for (int i = 0; i < kStatesPerThread; ++i) {
    mine.units[i] = tile.stock + states.within_tile[thread + i * kSweepThreads];
    mine.own[i] = __ldg(mine.later + i * kSweepThreads);
  }

  const PackedUnits most = tile.stock + states.within_tile[tile.size - 1];
  mine.add(period.sales, most, states.borders, period.discount, period.least_gain);
#pragma unroll
  for (TileUnits& units : mine.units) units = states.full - units;
  mine.add(period.returns, states.full - tile.stock, states.borders, period.discount, -kInfinity);

  SweepExtremes seen;
#pragma unroll
  for (int i = 0; i < kStatesPerThread; ++i) {
    if (thread + i * kSweepThreads >= tile.size) break;
    const double value = fma(period.discount, mine.own[i], mine.sum[i]);
    now[tile.first + thread + i * kSweepThreads] = value;
    seen.merge({value - mine.own[i], mine.own[i] - value, fabs(value)});
  }
  raise_extreme(extremes->rise, seen.rise);
  raise_extreme(extremes->fall, seen.fall);
  raise_extreme(extremes->size, seen.size);
}

class GpuSweeper final : public Sweeper {
 public:
  explicit GpuSweeper(const StockStates& states)
      : states_{states.tiles, states.within_tile, states.full, states.borders} {
    copies_.move_over(states_.tiles, stream_);
    copies_.move_over(states_.within_tile, stream_);
  }

  Buffer<double> allocate(std::uint64_t count) override { return allocate_gpu<double>(count); }

  void clear(double* entries, std::uint64_t count) override {
    check(cudaMemsetAsync(entries, 0, count * sizeof(double), stream_.get()));
  }

  void copy(const double* from, std::uint64_t count, double* to) override {
    stream_.copy(from, count, to);
  }

  [[nodiscard]] double events_at_once() const override { return 4e10; }

  SweepExtremes sweep(const PeriodEvents& period, const double* later, double* now,
                      std::size_t first, std::size_t count) override {
    const PeriodEvents sent{send(period.sales, sales_), send(period.returns, returns_),
                            period.discount, period.least_gain};
    const SweepExtremes none;
    SweepExtremes* extremes = send<SweepExtremes>({&none, 1}, extremes_).data();
    SweptStates some = states_;
    some.tiles = some.tiles.subspan(first, count);
    sweep_kernel<<<static_cast<unsigned>(count), kSweepThreads, 0, stream_.get()>>>(
        some, sent, later, now, extremes);
    check_launch();
    return stream_.fetch(extremes, 1).front();
  }

 private:
  template <class T>
  std::span<T> send(std::span<const T> array, GpuScratch<T>& scratch) {
    if (array.empty()) return {};
    T* copy = scratch.reserve(array.size());
    stream_.send(array, copy);
    return {copy, array.size()};
  }

  CurrentGpu current_{std::nullopt};
  Stream stream_;
  GpuCopies copies_;
  SweptStates states_;
  GpuScratch<StockEvent> sales_;
  GpuScratch<StockEvent> returns_;
  GpuScratch<SweepExtremes> extremes_;
};

}  // namespace

std::unique_ptr<Sweeper> gpu_sweeper(const StockStates& states) {
  return std::make_unique<GpuSweeper>(states);
}

}  // namespace coalix::detail
