#pragma once

#include <optional>

#include "device/backend.hpp"
#include "device/cpu/collector.hpp"
#include "device/tile_bounds.hpp"

namespace coalix::detail {

/// Backend::price_columns on the CPU.
///
/// A pass notes for each tile of values how close its best came to what was expected of its size.
/// Prices move little after that, so later passes can tell that most tiles are not worth reading.
class CpuPricingPass {
 public:
  CpuPricingPass(const Source& source, Sense sense, int threads)
      : source_(source), sense_(sense), threads_(threads) {}

  Shortlist price_columns(const PricingRequest& request, Context& context);

 private:
  void price_one_by_one(const Enumerable& enumerable, const PricingRequest& request,
                        Collector& collector, Context& context);
  void price_by_tiles(const PricingRequest& request, Collector& collector, Context& context);

  /// Calls visit(first, worker) on many threads, keeping the context and the inspection up to date.
  template <class Visit>
  void for_each_piece(const Slices& slices, int piece_bits, Collector& collector, Context& context,
                      Visit visit);

  const Source& source_;
  Sense sense_;
  int threads_;
  std::optional<Inspection> inspection_;
  Buffer<double> summary_{nullptr, nullptr};
  RatedSlices rated_;
};

}  // namespace coalix::detail
