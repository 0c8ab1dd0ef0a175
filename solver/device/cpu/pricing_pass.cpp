#include "device/cpu/pricing_pass.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "device/cpu/tile_pass.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

template <class Visit>
void CpuPricingPass::for_each_piece(const Slices& slices, int piece_bits, Collector& collector,
                                    Context& context, Visit visit) {
  const Inspection known = inspection_.value_or(Inspection{});
  Inspection found = known;
  const std::uint64_t length = pass_length(source_);
  std::atomic<std::uint64_t> unreported = 0;
  parallel_for(
      slices.pieces(piece_bits), threads_, 1,
      [&] { return PricingWorker{Collector::Writer(collector), known}; },
      [&](std::uint64_t piece, PricingWorker& worker) {
        const std::uint64_t first = slices.first_of_piece(piece, piece_bits);
        if (first >= length) return;
        worker.hand.keep_up();
        visit(first, worker);
        unreported += std::min(bit(piece_bits), length - first);
        if (on_calling_thread()) context.advance(static_cast<double>(unreported.exchange(0)));
      },
      [&](PricingWorker& worker) {
        worker.hand.hand_in();
        found.merge(worker.inspection);
      });
  if (found.invalid != kNoCoalition) {
    throw InvalidValue({found.invalid, source_.value(found.invalid, sense_)});
  }
  inspection_ = found;
}

void CpuPricingPass::price_one_by_one(const Enumerable& enumerable, const PricingRequest& request,
                                      Collector& collector, Context& context) {
  const PriceTable prices(request.prices, source_.agents());
  const std::uint64_t count = enumerable.count();
  const Slices slices(source_, request.turns);
  for_each_piece(slices, std::min(slices.bits(), kSiftBlockBits), collector, context,
                 [&](std::uint64_t first, PricingWorker& worker) {
                   std::array<Mask, kSiftBlock> masks{};
                   const std::span coalitions(masks.data(), std::min(kSiftBlock, count - first));
                   enumerable.list(first, coalitions.size(), masks.data());
                   source_.gather(coalitions, sense_, worker.scratch.data());
                   for (std::size_t k = 0; k < coalitions.size(); ++k) {
                     if (worker.inspection.observe(masks[k], worker.scratch[k])) {
                       worker.hand.offer(masks[k], worker.scratch[k], prices.of(masks[k]));
                     }
                   }
                 });
}

void CpuPricingPass::price_by_tiles(const PricingRequest& request, Collector& collector,
                                    Context& context) {
  const Slices slices(source_, request.turns);
  const bool is_rated = rated_.include(slices);
  const TilePass pass(source_, sense_, request, is_rated ? rated_.request() : request);
  const int piece_bits = std::min(slices.bits(), TilePass::kPieceBits);
  const auto piece_at = [&](Mask first) { return Cube{first, first_agents(piece_bits)}; };
  if (is_rated && pass.share_to_read(slices, summary_.get()) <= kMostToReread) {
    for_each_piece(slices, piece_bits, collector, context, [&](Mask first, PricingWorker& worker) {
      pass.read_promising(piece_at(first), summary_.get(), worker);
    });
    return;
  }
  if (!summary_ && pass.tiles() <= bit(TilePass::kSummaryBits)) {
    summary_ = allocate_host<double>(pass.tiles());
  }
  rated_.begin(request);
  for_each_piece(slices, piece_bits, collector, context, [&](Mask first, PricingWorker& worker) {
    pass.read_all(piece_at(first), summary_.get(), worker);
  });
  if (summary_) rated_.add(slices);
}

Shortlist CpuPricingPass::price_columns(const PricingRequest& request, Context& context) {
  Collector collector(request, source_.agents());
  if (const std::optional<Enumerable> enumerable = Enumerable::of(source_)) {
    price_one_by_one(*enumerable, request, collector, context);
  } else {
    price_by_tiles(request, collector, context);
  }
  Shortlist shortlist = std::move(collector).finish(threads_, context);
  shortlist.step = inspection_.value_or(Inspection{}).integral ? 1 : 0;
  return shortlist;
}

}  // namespace coalix::detail
