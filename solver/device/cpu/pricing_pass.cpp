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
void CpuPricingPass::for_each_piece(std::uint64_t pieces, std::uint64_t piece_size,
                                    Collector& collector, Context& context, Visit visit) {
  const Inspection known = inspection_.value_or(Inspection{});
  Inspection found = known;
  std::atomic<std::uint64_t> unreported = 0;
  parallel_for(
      pieces, threads_, 1, [&] { return PricingWorker{Collector::Writer(collector), known}; },
      [&](std::uint64_t piece, PricingWorker& worker) {
        worker.hand.keep_up();
        visit(piece, worker);
        unreported += piece_size;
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
  const std::uint64_t pieces = std::bit_ceil((count + kSiftBlock - 1) / kSiftBlock);
  for_each_piece(pieces, count / pieces, collector, context,
                 [&](std::uint64_t i, PricingWorker& worker) {
                   const std::uint64_t first = scattered(i, pieces) * kSiftBlock;
                   if (first >= count) return;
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
  const TilePass pass(source_, sense_, request, summary_ ? summarised_ : request);
  const bool skips = summary_ && pass.share_to_read(summary_.get()) <= kMostToReread;
  if (!summary_ && pass.tiles() <= bit(TilePass::kSummaryBits)) {
    summary_ = allocate_host<double>(pass.tiles());
  }
  const Blocks pieces({0, first_agents(source_.agents())}, TilePass::kPieceBits);
  for_each_piece(pieces.count(), pieces.block_size(), collector, context,
                 [&](std::uint64_t i, PricingWorker& worker) {
                   const Cube piece = pieces[scattered(i, pieces.count())];
                   if (skips) {
                     pass.read_promising(piece, summary_.get(), worker);
                     return;
                   }
                   pass.read_all(piece, summary_.get(), worker);
                 });
  if (!skips) summarised_ = request;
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
