#include "device/cpu/tile_pass.hpp"

#include <algorithm>

#include "device/cpu/pricing_kernel.hpp"

namespace coalix::detail {
namespace {

constexpr Mask kValuesPerLine = 8;

}  // namespace

TilePass::TilePass(const Source& source, Sense sense, const PricingRequest& request,
                   const PricingRequest& summarised)
    : source_(source),
      sense_(sense),
      agents_(source.agents()),
      bits_(std::clamp(agents_ - kSummaryBits, kMinSiftTileBits, kSiftBlockBits)),
      request_(request),
      fresh_(agents_, bits_, request.prices, request),
      summarised_(agents_, bits_, request.prices, summarised),
      prices_(request.prices, agents_),
      rises_(summarised_.rises(), agents_),
      inner_prices_(width()) {
  request.prices.of_subsets(first_agents(bits_), inner_prices_.data());
  for (int fixed = 0; fixed <= agents_ - bits_; ++fixed) {
    for (Mask i = 0; i < width(); ++i) {
      offsets_.push_back(inner_prices_[i] - request.expected[fixed + size_of(i)]);
    }
  }
  for (Mask first = 0; first < bit(std::min(agents_, kPieceBits)); first += width()) {
    tile_rises_.push_back(rises_.of(first));
  }
}

void TilePass::set_thresholds(PricingWorker& worker) const {
  worker.thresholds = fresh_.limits(worker.hand.bars().losses);
  worker.summary_thresholds = summarised_.limits(worker.hand.bars().losses);
}

double TilePass::share_to_read(const Slices& slices, const double* summary) const {
  const BySize<double> limits = summarised_.limits(request_.expected);
  const std::uint64_t probes = std::min<std::uint64_t>(slices.pieces(bits_), 1024);
  double promising = 0;
  for (std::uint64_t i = 0; i < probes; ++i) {
    const std::uint64_t tile = slices.first_of_piece(i, bits_) >> bits_;
    promising += summary[tile] + rises_.of(tile * width()) <= limits[size_of(tile)] ? 1 : 0;
  }
  return promising / static_cast<double>(probes);
}

void TilePass::read_all(Cube piece, double* summary, PricingWorker& worker) const {
  set_thresholds(worker);
  const int count = static_cast<int>(kSiftBlock / width());
  std::array<double, bit(kSiftBlockBits - kMinSiftTileBits)> unkept{};
  for (Mask first = piece.fixed; first < piece.fixed + piece.size(); first += kSiftBlock) {
    const double* values = source_.read({first, kSiftBlock - 1}, sense_, worker.scratch.data());
    double* ratings = summary != nullptr ? summary + (first >> bits_) : unkept.data();
    const ValueFlags suspicions =
        rate_tiles(values, count, static_cast<int>(width()), &offsets_[size_of(first) * width()],
                   worker.inspection.integral, ratings);
    if (suspicions.invalid || suspicions.fractional) {
      for (Mask i = 0; i < kSiftBlock; ++i) worker.inspection.observe(first + i, values[i]);
    }
    if (first == 0) ratings[0] = -kInfinity;  // the empty coalition's value may be NaN
    for (int tile = 0; tile < count; ++tile) {
      const Mask offset = tile * width();
      ratings[tile] += prices_.of(first + offset);
      if (ratings[tile] <= worker.thresholds[size_of(first + offset)]) {
        price_tile(first + offset, values + offset, worker);
      }
    }
  }
}

void TilePass::read_promising(Cube piece, const double* summary, PricingWorker& worker) const {
  set_thresholds(worker);
  const double* ratings = summary + (piece.fixed >> bits_);
  const double* limits = &worker.summary_thresholds[size_of(piece.fixed)];
  const double rise = rises_.of(piece.fixed);
  std::array<Mask, bit(kPieceBits - kMinSiftTileBits)> firsts;  // NOLINT(*-member-init): as counted
  std::size_t count = 0;
  for (std::size_t tile = 0; const double tile_rise : tile_rises_) {
    firsts[count] = piece.fixed + (tile << bits_);
    count += ratings[tile] + tile_rise + rise > limits[size_of(tile)] ? 0 : 1;
    ++tile;
  }
  // Scattered tiles would each wait for memory, so several are asked for before any is priced.
  const std::size_t batch = kSiftBlock / width();
  for (std::size_t begin = 0; begin < count; begin += batch) {
    std::array<const double*, bit(kSiftBlockBits - kMinSiftTileBits)> values{};
    const std::size_t asked = std::min(batch, count - begin);
    for (std::size_t k = 0; k < asked; ++k) {
      values[k] =
          source_.read({firsts[begin + k], width() - 1}, sense_, &worker.scratch[k * width()]);
      for (Mask i = 0; i < width(); i += kValuesPerLine) __builtin_prefetch(values[k] + i);
    }
    for (std::size_t k = 0; k < asked; ++k) price_tile(firsts[begin + k], values[k], worker);
  }
}

void TilePass::price_tile(Mask first, const double* values, PricingWorker& worker) const {
  const double price = prices_.of(first);
  const double* offsets = &offsets_[size_of(first) * width()];
  const double threshold = worker.thresholds[size_of(first)] - price;
  for (Mask begin = 0; begin < width(); begin += kMaskBits) {
    for (Mask places = pick_values(values + begin, offsets + begin, threshold); places != 0;
         places &= places - 1) {
      const Mask i = begin + lowest_agent(places);
      if (first + i != 0 && values[i] > kForbidden) {
        worker.hand.offer(first + i, values[i], price + inner_prices_[i]);
      }
    }
  }
  if (worker.hand.keep_up()) set_thresholds(worker);
}

}  // namespace coalix::detail
