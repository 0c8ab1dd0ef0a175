#pragma once

#include <optional>
#include <vector>

#include "auction/market.hpp"
#include "plan/valuations.hpp"

namespace coalix::detail {

constexpr const char* kValuationsChapter = "valuations";

/// Complete valuations.
class ValuationMarket final : public Market {
 public:
  /// `absences` says whether bidders will be left out in turn.
  ValuationMarket(const AuctionTerms& given, bool absences, Planner& planner);

  /// Throws InvalidBid too.
  void clear(const Variant& variant, MarketSolution& solution) override;

 private:
  [[nodiscard]] WinningBids first_allocation(const Variant& variant) const;
  [[nodiscard]] ValuationProblem problem_of(const Variant& variant,
                                            const ValuationPricer& pricer) const;

  std::vector<const Source*> tables_;
  std::vector<double> reserves_;
  bool has_absences_;
  Planner& planner_;
  std::optional<ValuationPlan> plan_;
  /// From the first variant.
  std::optional<PassDuals> duals_;
  std::vector<Part> optimum_;
};

}  // namespace coalix::detail
