#pragma once

#include <optional>
#include <vector>

#include "plan/planner.hpp"
#include "prune/valuation_pricer.hpp"

namespace coalix::detail {

/// Complete valuations. It prunes for as long as that promises to beat the DP. All variants of the
/// auction share one pool of bundles, and all absences one set of the DP's tables.
class ValuationPlan {
 public:
  /// Makes a first pass over the tables. `absences` says whether bidders will be left out in turn.
  /// Throws InvalidBid, NoGpu and Stopped.
  ValuationPlan(std::span<const Source* const> tables, const std::vector<double>& reserves,
                bool absences, Planner& planner);

  [[nodiscard]] const ValuationPricer& pricer() const { return pricer_; }

  /// `is_plain` says whether the idle bidders are worth what they are in the auction itself.
  void solve(ValuationProblem& problem, bool is_plain);

 private:
  [[nodiscard]] Digest sought(const ValuationProblem& problem, bool is_shared) const;
  void prove(ValuationProblem& problem, bool is_shared);
  bool try_pruning(ValuationProblem& problem, const DpDemand& demand);
  void run_dp(ValuationProblem& problem, const DpDemand& demand, bool is_shared);

  Planner& planner_;
  bool has_absences_;
  /// Of the auction itself, which is the first variant.
  std::size_t top_ = 0;
  Device device_;
  ValuationPricer pricer_;
  /// The seconds that pruning may take in all, and the work that it has.
  double allowance_ = 0;
  Work spent_;
  bool has_pruned_ = false;
  bool gave_up_ = false;
  std::optional<BidderDp> dp_;
};

}  // namespace coalix::detail
