// A pass on the GPU. See device/tile_bounds.hpp for how later ones skip most of the values.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "device/cuda/collector.cuh"
#include "device/cuda/pricing_pass.hpp"
#include "device/tile_bounds.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {
namespace {

/// A warp loads a strip of values at once, and works through one strip for each of its lanes.
/// A tile is from one strip to all of a warp's.
constexpr int kLanes = 32;
constexpr int kStripBits = 7;
constexpr int kWidestTileBits = kStripBits + 5;

/// A summary takes at most this share of the free memory.
constexpr double kSummaryShare = 1.0 / 8;

/// The host looks at what was found after at most so many chunks.
constexpr std::uint64_t kLargestGroup = 32;

constexpr int kListedPerThread = 32;

/// Where a kernel writes its tiles' ratings, if anywhere.
struct Ratings {
  float* summary = nullptr;
  int bits = kStripBits;
  BySize<double> expected{};
};

/// Takes a run or whole strips, with a thread for each strip.
template <class Coalitions>
__global__ void price_kernel(Coalitions coalitions, const double* __restrict__ values,
                             const __grid_constant__ Findings net,
                             const __grid_constant__ Ratings ratings) {
  namespace cg = cooperative_groups;
  constexpr int kLoads = bit(kStripBits) / kLanes;
  __shared__ BySize<double> losses;
  __shared__ BySize<double> expected;
  share(net.bars.losses, losses);
  share(ratings.expected, expected);
  const auto warp = cg::tiled_partition<kLanes>(cg::this_thread_block());
  const unsigned lane = decltype(warp)::thread_rank();
  const auto count = static_cast<unsigned>(coalitions.size());
  const auto own_index = static_cast<unsigned>(thread_index() << kStripBits);
  const Mask own_first = own_index < count ? coalitions[own_index] : 0;
  const double own_price = net.prices.of(own_first);
  std::array<double, kLoads> inner_prices;
#pragma unroll
  for (int k = 0; k < kLoads; ++k) inner_prices[k] = net.prices.of(k * kLanes + lane);

  Finder finder;
  float own_rating = 0;
  unsigned index = warp.shfl(own_index, 0);
  for (unsigned strip = 0; strip < kLanes && index < count; ++strip, index += bit(kStripBits)) {
    std::array<double, kLoads> loaded;
#pragma unroll
    for (int k = 0; k < kLoads; ++k) {
      const unsigned i = index + k * kLanes + lane;
      loaded[k] = i < count ? values[i] : kForbidden;
    }
    const Mask first = warp.shfl(own_first, strip);
    const double price = warp.shfl(own_price, strip);
    double least = kInfinity;
#pragma unroll
    for (int k = 0; k < kLoads; ++k) {
      const Mask coalition = first | (k * kLanes + lane);
      const double rating =
          net.offer(coalition, loaded[k], price + inner_prices[k], losses, finder) -
          expected[size_of(coalition)];
      least = rating < least ? rating : least;
    }
    const float rating = cg::reduce(warp, __double2float_rd(least), cg::less<float>());
    if (lane == strip) own_rating = rating;
    if (warp.any(static_cast<int>(finder.overflowed)) != 0) break;
  }
  if (ratings.summary != nullptr) {
    const unsigned strips = 1U << (ratings.bits - kStripBits);
    for (unsigned step = 1; step < strips; step *= 2) {
      own_rating = fminf(own_rating, warp.shfl_xor(own_rating, step));
    }
    if (own_index < count && lane % strips == 0) {
      ratings.summary[own_first >> ratings.bits] = own_rating;
    }
  }
  net.report(finder.inspection);
}

template <class Coalitions>
void price(Coalitions coalitions, const double* values, const Findings& net, const Ratings& ratings,
           const Stream& stream) {
  price_kernel<<<blocks_for(coalitions.size() >> kStripBits), kScanThreads, 0, stream.get()>>>(
      coalitions, values, net, ratings);
  check_launch();
}

/// Some consecutive turns of a pass, in each of which it takes a slice as a chunk.
struct ChunkGroup {
  Slices slices;
  std::uint64_t begin = 0;
  std::uint64_t size = 1;

  [[nodiscard]] COALIX_HOST_DEVICE Cube operator[](std::uint64_t i) const {
    return {slices.first_of(begin + i), first_agents(slices.bits())};
  }

  [[nodiscard]] double growth() const {
    return begin > 0 ? static_cast<double>(size) / static_cast<double>(begin) : 0;
  }

  /// Groups grow as the bars settle.
  [[nodiscard]] ChunkGroup next(double growth, std::uint64_t largest) const {
    const std::uint64_t end = begin + size;
    const auto wanted = static_cast<std::uint64_t>(growth * static_cast<double>(end));
    return {slices, end,
            std::min(slices.count() - end, std::clamp<std::uint64_t>(wanted, 1, largest))};
  }
};

/// Which tiles a summary cannot rule out, and where to list them.
struct TileFilter {
  const float* summary;
  int bits;
  Prices rises;
  BySize<double> limits;
  Mask* firsts;
  unsigned* count;
};

/// A row of blocks takes a chunk, with a thread for each tile.
__global__ void filter_kernel(ChunkGroup group, const __grid_constant__ TileFilter filter) {
  __shared__ BySize<double> limits;
  share(filter.limits, limits);
  if (thread_index() >= bit(group.slices.bits() - filter.bits)) return;
  const Mask first = group[blockIdx.y].fixed | thread_index() << filter.bits;
  if (filter.summary[first >> filter.bits] + filter.rises.of(first) > limits[size_of(first)]) {
    return;
  }
  filter.firsts[atomicAdd(filter.count, 1)] = first;
}

struct ListedCandidates : Feed::Listed {
  [[nodiscard]] __device__ std::uint64_t size() const { return coalitions.size(); }
  __device__ Candidate operator[](std::uint64_t i) const { return {coalitions[i], values[i]}; }
};

__global__ void list_kernel(SmallCoalitions small, std::uint64_t first, std::span<Mask> out) {
  const std::uint64_t begin = thread_index() * kListedPerThread;
  if (begin >= out.size()) return;
  const std::uint64_t left = out.size() - begin;
  small.list(first + begin, left < kListedPerThread ? left : kListedPerThread, &out[begin]);
}

}  // namespace

void list_on_gpu(const SmallCoalitions& small, std::uint64_t first, std::span<Mask> out,
                 const Stream& stream) {
  list_kernel<<<blocks_for(out.size() / kListedPerThread + 1), kScanThreads, 0, stream.get()>>>(
      small, first, out);
  check_launch();
}

/// Each tile's rating, rounded down.
class GpuPricingPass::Summary {
 public:
  /// Null if the game is too small to gain by one, or there is no room.
  static std::unique_ptr<Summary> make(const Feed& feed) {
    const int agents = feed.source().agents();
    if (feed.uploads() || agents <= feed.chunk_bits()) return nullptr;
    const double room = kSummaryShare * free_gpu_bytes();
    for (int bits = kStripBits; bits <= kWidestTileBits; ++bits) {
      if (std::ldexp(sizeof(float), agents - bits) <= room) {
        return std::make_unique<Summary>(feed, bits);
      }
    }
    return nullptr;
  }

  Summary(const Feed& feed, int tile_bits)
      : bits(tile_bits),
        ratings(allocate_gpu<float>(bit(feed.source().agents() - bits))),
        firsts_(allocate_gpu<Mask>(kLargestGroup << (feed.chunk_bits() - bits))) {}

  /// The group's tiles that may hold a coalition which clears the bars. Valid until the next call.
  std::span<const Mask> select(const ChunkGroup& group, const TileBounds& bounds,
                               const BySize<double>& bars, const Stream& stream) const {
    check(cudaMemsetAsync(count_.get(), 0, sizeof(unsigned), stream.get()));
    const dim3 blocks(blocks_for(bit(group.slices.bits() - bits)), group.size);
    filter_kernel<<<blocks, kScanThreads, 0, stream.get()>>>(
        group,
        {ratings.get(), bits, bounds.rises(), bounds.limits(bars), firsts_.get(), count_.get()});
    check_launch();
    return {firsts_.get(), stream.fetch(count_.get(), 1).front()};
  }

  const int bits;
  const Buffer<float> ratings;
  RatedSlices rated;
  /// What all the values that were ever rated are multiples of.
  double step = 1;

 private:
  Buffer<Mask> firsts_;
  Buffer<unsigned> count_ = allocate_gpu<unsigned>(1);
};

GpuPricingPass::GpuPricingPass(Feed& feed, const Stream& stream) : feed_(feed), stream_(stream) {}

GpuPricingPass::~GpuPricingPass() = default;

void GpuPricingPass::forget() {
  summary_.reset();
  collector_.reset();
}

void GpuPricingPass::price_one_by_one(const Enumerable& enumerable, const Slices& slices,
                                      GpuCollector& collector, Context& context) {
  const std::uint64_t length = enumerable.count();
  for (std::uint64_t i = 0; i < slices.count(); ++i) {
    const std::uint64_t first = slices.first_of(i);
    if (first >= length) continue;
    const std::uint64_t count = std::min(slices.length(), length - first);
    const Feed::Listed listed = feed_.read(enumerable, first, count);
    collector.take(0, [&](const Findings& net) {
      offer_kernel<<<blocks_for(count), kScanThreads, 0, stream_.get()>>>(ListedCandidates{listed},
                                                                          net);
    });
    context.advance(static_cast<double>(count));
  }
}

void GpuPricingPass::read_all(const PricingRequest& request, const Slices& slices,
                              GpuCollector& collector, Context& context) {
  Ratings ratings;
  if (!summary_) summary_ = Summary::make(feed_);
  if (summary_) {
    summary_->rated.begin(request);
    ratings = {summary_->ratings.get(), summary_->bits, request.expected};
  }
  // A group that overflows the list is read again, and an upload costs far more than a look.
  const std::uint64_t largest = feed_.uploads() ? 1 : kLargestGroup;
  for (ChunkGroup group{slices}; group.begin < slices.count();
       group = group.next(collector.safe_growth(), largest)) {
    const double* values = nullptr;
    collector.take(group.growth(), [&](const Findings& net) {
      for (std::uint64_t i = 0; i < group.size; ++i) {
        if (values == nullptr || group.size > 1) values = feed_.read(group[i]);
        price(group[i], values, net, ratings, stream_);
      }
    });
    context.advance(static_cast<double>(group.size * slices.length()));
  }
}

bool GpuPricingPass::read_promising(const PricingRequest& request, const Slices& slices,
                                    GpuCollector& collector, Context& context) {
  if (!summary_ || !summary_->rated.include(slices)) return false;
  const int agents = feed_.source().agents();
  const std::uint64_t chunk_tiles = slices.length() >> summary_->bits;
  const TileBounds bounds(agents, summary_->bits, request.prices, summary_->rated.request());
  const ChunkGroup probe{slices, 0, std::min(slices.count(), kLargestGroup)};
  const std::size_t likely = summary_->select(probe, bounds, request.expected, stream_).size();
  if (static_cast<double>(likely) > kMostToReread * static_cast<double>(probe.size * chunk_tiles)) {
    return false;
  }

  for (ChunkGroup group{slices}; group.begin < slices.count();
       group = group.next(collector.safe_growth(), kLargestGroup)) {
    collector.take(group.growth(), [&](const Findings& net) {
      std::span<const Mask> firsts = summary_->select(group, bounds, collector.bars(), stream_);
      while (!firsts.empty()) {
        const Runs tiles{firsts.first(std::min(firsts.size(), chunk_tiles)), summary_->bits};
        price(tiles, feed_.read(tiles), net, {}, stream_);
        firsts = firsts.subspan(tiles.firsts.size());
      }
    });
    context.advance(static_cast<double>(group.size * slices.length()));
  }
  return true;
}

Shortlist GpuPricingPass::price_columns(const PricingRequest& request, Context& context) {
  const Source& source = feed_.source();
  if (!collector_) {
    collector_ = std::make_unique<GpuCollector>(stream_, source.agents(), pass_length(source));
  }
  GpuCollector& collector = *collector_;
  collector.start(request);
  const Slices slices(source, request.turns);
  if (const std::optional<Enumerable> enumerable = Enumerable::of(source)) {
    price_one_by_one(*enumerable, slices, collector, context);
  } else if (read_promising(request, slices, collector, context)) {
    Shortlist shortlist = collector.finish();
    shortlist.step = summary_->step;
    return shortlist;
  } else {
    read_all(request, slices, collector, context);
  }
  if (const Mask invalid = collector.invalid(); invalid != kNoCoalition) {
    throw InvalidValue({invalid, feed_.value(invalid)});
  }
  Shortlist shortlist = collector.finish();
  if (summary_) {
    summary_->rated.add(slices);
    summary_->step = std::min(summary_->step, shortlist.step);
  }
  return shortlist;
}

}  // namespace coalix::detail
