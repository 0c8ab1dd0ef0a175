#pragma once

#include <array>
#include <vector>

#include "device/cpu/collector.hpp"
#include "device/tile_bounds.hpp"

namespace coalix::detail {

/// Values are read in blocks that stay in the L1 cache.
constexpr int kSiftBlockBits = 10;
constexpr std::uint64_t kSiftBlock = bit(kSiftBlockBits);

/// What one thread of a pass keeps.
struct PricingWorker {
  Collector::Writer hand;
  Inspection inspection;
  std::array<double, bit(kSiftBlockBits)> scratch{};
  /// By the size of a tile's smallest coalition, the highest ratings that are worth a closer look:
  /// under this pass's request, and under the one that made the summary.
  BySize<double> thresholds{};
  BySize<double> summary_thresholds{};
};

/// One pass over all values, a tile at a time. See device/tile_bounds.hpp.
class TilePass {
 public:
  /// Threads take 2^16 values at a time, which is long enough for memory to stream.
  static constexpr int kPieceBits = 16;

  /// Tiles widen so that there are at most 2^24, until they are whole blocks.
  static constexpr int kSummaryBits = 24;

  /// `summarised` is the request under which the summary was made.
  TilePass(const Source& source, Sense sense, const PricingRequest& request,
           const PricingRequest& summarised);

  [[nodiscard]] std::uint64_t tiles() const { return bit(agents_ - bits_); }

  /// About what share of their tiles the summary cannot rule out.
  [[nodiscard]] double share_to_read(const Slices& slices, const double* summary) const;

  /// Reads all of a piece. Writes its tiles' ratings to the summary, unless that is null.
  void read_all(Cube piece, double* summary, PricingWorker& worker) const;

  /// Reads those of its tiles that the summary cannot rule out.
  void read_promising(Cube piece, const double* summary, PricingWorker& worker) const;

 private:
  [[nodiscard]] std::uint64_t width() const { return bit(bits_); }
  void set_thresholds(PricingWorker& worker) const;
  void price_tile(Mask first, const double* values, PricingWorker& worker) const;

  const Source& source_;
  Sense sense_;
  int agents_;
  int bits_;
  const PricingRequest& request_;
  /// For this pass's ratings, and for the summary's.
  TileBounds fresh_;
  TileBounds summarised_;
  PriceTable prices_;
  /// In prices, since the summary was made.
  PriceTable rises_;
  /// The prices of the subsets of a tile's agents.
  std::vector<double> inner_prices_;
  /// Those less what is expected, in a row for each size of a tile's smallest coalition.
  std::vector<double> offsets_;
  /// The rise of each tile's first coalition within a piece.
  std::vector<double> tile_rises_;
};

}  // namespace coalix::detail
