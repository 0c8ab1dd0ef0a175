// Draws up a shortlist on the GPU. A kernel appends whatever clears the bars to a list. Whenever
// the list fills, CUB sorts it, the bars fall to each size's quota, and CUB selects what still
// clears them.
#pragma once

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_select.cuh>

#include "device/cuda/grid.cuh"
#include "device/pricing.hpp"

namespace coalix::detail {

/// Chunks that overflow the list are read again under lower bars. With this much room beyond twice
/// the capacity, the first chunk of a pass needs two or three tries.
constexpr std::uint64_t kSpareRoom = bit(17);

struct Counters {
  std::uint64_t count = 0;
  unsigned long long invalid = kNoCoalition;  // NOLINT(google-runtime-int): what atomicMin takes
  unsigned fractional = 0;
};

/// What one thread has met.
struct Finder {
  Inspection inspection;
  /// Whether it found the list full. Then all that is being read will be read again.
  bool overflowed = false;
};

/// Where threads put what they find.
struct Findings {
  Thresholds bars;
  Prices prices;
  Candidate* list;
  std::uint64_t room;
  Counters* counters;

  /// `losses` is a copy of the bars'. Returns the loss, or infinity if it cannot be a candidate.
  __device__ double offer(Mask coalition, double value, double price, const BySize<double>& losses,
                          Finder& finder) const {
    if (!finder.inspection.observe(coalition, value)) return kInfinity;
    const double loss = loss_of(price, value);
    if (loss <= losses[size_of(coalition)] && bars.admit(coalition, loss)) {
      const std::uint64_t slot = take_slot(counters->count);
      finder.overflowed = slot >= room;
      if (slot < room) list[slot] = {coalition, value, loss};
    }
    return loss;
  }

  __device__ void report(const Inspection& inspection) const {
    if (inspection.invalid != kNoCoalition) atomicMin(&counters->invalid, inspection.invalid);
    if (__syncthreads_or(inspection.integral ? 0 : 1) != 0 && threadIdx.x == 0) {
      atomicOr(&counters->fractional, 1);
    }
  }
};

/// Threads of a warp look up different sizes, which shared memory serves at once.
__device__ inline void share(const BySize<double>& numbers, BySize<double>& shared) {
  if (threadIdx.x < shared.size()) shared[threadIdx.x] = numbers[threadIdx.x];
  __syncthreads();
}

/// Takes coalitions that lie anywhere, with a thread for each.
template <class Valued>
__global__ void offer_kernel(Valued valued, const __grid_constant__ Findings net) {
  __shared__ BySize<double> losses;
  share(net.bars.losses, losses);
  Finder finder;
  if (const std::uint64_t i = thread_index(); i < valued.size()) {
    const Candidate own = valued[i];
    net.offer(own.coalition, own.value, net.prices.of(own.coalition), losses, finder);
  }
  net.report(finder.inspection);
}

/// The first of a sorted list that has at least this size.
__device__ inline std::size_t first_of_size(std::span<const Candidate> sorted, int size) {
  std::size_t low = 0;
  for (std::size_t high = sorted.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (size_of(sorted[middle].coalition) < size) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Writes the first candidate of each size that is over its quota, or an empty one. It takes one
/// block, with a thread for each size.
static __global__ void quota_kernel(std::span<const Candidate> sorted, std::size_t capacity,
                                    Candidate* first_over) {
  __shared__ BySize<std::size_t> counts;
  const int size = static_cast<int>(threadIdx.x);
  const std::size_t first = first_of_size(sorted, size);
  counts[size] = first_of_size(sorted, size + 1) - first;
  __syncthreads();
  const std::size_t quota = quota_for(counts, capacity);
  first_over[size] = counts[size] > quota ? sorted[first + quota] : Candidate{};
}

struct Admitted {
  const Thresholds* bars;

  __device__ bool operator()(const Candidate& candidate) const {
    return bars->admit(candidate.coalition, candidate.loss);
  }
};

class GpuCollector {
 public:
  /// For passes over so many coalitions.
  GpuCollector(const Stream& stream, int agents, std::uint64_t length)
      : stream_(stream), all_(first_agents(agents)), length_(length) {}

  /// Begins a pass. The last shortlist, under the new prices, gives it its first bars.
  void start(const PricingRequest& request) {
    const std::uint64_t capacity = std::min<std::uint64_t>(request.capacity, length_);
    const std::span last(sorted(), capacity == capacity_ ? finished_ : 0);
    capacity_ = capacity;
    finished_ = 0;
    room_ = std::min(length_, 2 * capacity_ + kSpareRoom);
    net_ = {{all_, request.ceilings, request.filter},
            request.prices,
            lists_.reserve(2 * room_ + kMaskBits + 1),
            room_,
            &shared_->counters};
    empty();
    if (last.empty()) return;
    take(0, [&](const Findings& net) {
      offer_kernel<<<blocks_for(last.size()), kScanThreads, 0, stream_.get()>>>(last, net);
    });
    lower_bars(known_.count);
    empty();
  }

  /// How many times as many coalitions as so far the next `take` can look at, and hardly overflow.
  [[nodiscard]] double safe_growth() const {
    return static_cast<double>(room_ - capacity_) / static_cast<double>(2 * capacity_ + kMaskBits);
  }

  [[nodiscard]] const BySize<double>& bars() const { return net_.bars.losses; }

  /// Calls launch(Findings) until all that it finds has fitted. It looks at `growth` times as many
  /// coalitions as all calls before it, which is about how the list will grow.
  template <class Launch>
  void take(double growth, Launch launch) {
    const double foreseen = static_cast<double>(known_.count) * (1 + 1.25 * growth);
    if (known_.count > capacity_ && foreseen > static_cast<double>(room_)) {
      lower_bars(known_.count);
      select(net_.list, known_.count);
    }
    for (bool fitted = false; !fitted;) {
      const std::uint64_t earlier = known_.count;
      launch(net_);
      check_launch();
      known_ = stream_.fetch(net_.counters, 1).front();
      fitted = known_.count <= room_;
      if (known_.count > 2 * capacity_ + kSpareRoom / 8) {
        lower_bars(std::min<std::uint64_t>(known_.count, room_));
        select(net_.list, fitted ? known_.count : earlier);
      }
    }
  }

  [[nodiscard]] Mask invalid() const { return known_.invalid; }

  Shortlist finish() {
    lower_bars(known_.count);
    select(sorted(), known_.count);
    finished_ = known_.count;
    return {.candidates = stream_.fetch(sorted(), known_.count),
            .cutoffs = net_.bars.losses,
            .step = known_.fractional != 0 ? 0.0 : 1.0};
  }

 private:
  struct Shared {
    Counters counters;
    Thresholds bars;
  };

  Candidate* sorted() const { return net_.list + room_; }

  void empty() {
    known_ = {};
    stream_.send<Counters>({&known_, 1}, net_.counters);
  }

  /// Calls one of CUB's functions, first to learn what workspace it needs.
  template <class Call>
  void with_workspace(Call call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    check(call(workspace_.reserve(std::max(bytes, room_ * (sizeof(Candidate) + 1))), bytes));
  }

  void lower_bars(std::uint64_t count) {
    check(cudaMemcpyAsync(sorted(), net_.list, count * sizeof(Candidate), cudaMemcpyDeviceToDevice,
                          stream_.get()));
    with_workspace([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceMergeSort::SortKeys(workspace, bytes, sorted(), static_cast<int>(count),
                                            CandidateOrder{net_.bars.all}, stream_.get());
    });
    Candidate* first_over = sorted() + room_;
    quota_kernel<<<1, kMaskBits + 1, 0, stream_.get()>>>({sorted(), count}, capacity_, first_over);
    check_launch();
    for (const Candidate& candidate : stream_.fetch(first_over, kMaskBits + 1)) {
      if (candidate.coalition != 0) net_.bars.lower_to(candidate);
    }
  }

  /// Keeps those of the candidates that clear the bars, in their order.
  void select(Candidate* candidates, std::uint64_t count) {
    stream_.send<Thresholds>({&net_.bars, 1}, &shared_->bars);
    with_workspace([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceSelect::If(workspace, bytes, candidates, &net_.counters->count,
                                   static_cast<std::int64_t>(count), Admitted{&shared_->bars},
                                   stream_.get());
    });
    known_ = stream_.fetch(net_.counters, 1).front();
  }

  const Stream& stream_;
  Mask all_;
  std::uint64_t length_;
  std::uint64_t capacity_ = 0;
  std::uint64_t room_ = 0;
  /// The length of the last pass's shortlist, while the sorted copy holds it.
  std::uint64_t finished_ = 0;
  /// The list, its sorted copy, and a candidate for each size.
  GpuScratch<Candidate> lists_;
  Buffer<Shared> shared_ = allocate_gpu<Shared>(1);
  GpuScratch<std::byte> workspace_;
  Findings net_{};
  Counters known_;
};

}  // namespace coalix::detail
