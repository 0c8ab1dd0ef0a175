#pragma once

#include <optional>
#include <vector>

#include "auction/convolver.hpp"
#include "auction/market.hpp"
#include "auction/table_pricer.hpp"
#include "model/book.hpp"

namespace coalix::detail {

/// Complete valuations. It prunes for as long as that promises to beat the DP. All terms share one
/// pool of bundles, and all absences one set of the DP's tables.
class TableMarket final : public Market {
 public:
  TableMarket(const Book& book, Venue& venue);

  /// Throws InvalidBid too.
  void clear(const Terms& terms, Clearing& clearing) override;

 private:
  [[nodiscard]] Valuations valuations_under(const Terms& terms, const TablePricer& pricer) const;
  bool try_pruning(Quest& quest, const Terms& terms, TablePricer& pricer);
  void convolve(Quest& quest, const Terms& terms);
  [[nodiscard]] static std::vector<Sale> sales(const Quest& quest, const Terms& terms,
                                               const TablePricer& pricer);

  std::vector<const Source*> tables_;
  Venue& venue_;
  bool has_absences_;
  std::optional<TablePricer> pricer_;
  /// The seconds that pruning may take in all.
  double allowance_ = 0;
  Work spent_;
  bool gave_up_ = false;
  /// From the first terms.
  std::optional<Appraisal> appraisal_;
  Sale optimum_;
  std::optional<Convolver> convolver_;
};

}  // namespace coalix::detail
