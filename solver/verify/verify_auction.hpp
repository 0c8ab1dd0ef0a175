// Checks a result against its auction. It shares no code with the solvers.
#pragma once

#include <coalix/auction.hpp>
#include <functional>

#include "verify/claim.hpp"
#include "verify/verify.hpp"

namespace coalix::reference {

struct AuctionCheckOptions {
  /// The rules, as AuctionOptions has them. A result that says so is a procurement's in any case.
  double reserve = 0;
  bool procure = false;
  bool exact_demand = false;
  std::optional<int> max_winners = {};
  std::optional<int> min_winners = {};
  std::vector<UnitLimit> max_units = {};
  /// The plain DP takes up to 48 bytes for each set of goods and dummies, and seconds for these
  /// steps.
  int dp_bits = 22;
  double dp_steps = 3e9;
  /// For payments it runs once more for each winner, and for shortfalls for each loser.
  double payment_steps = 2e10;
  /// Of complete valuations, the pass for the prices' bound reads no more values than this.
  double pass_values = 0x1p32;
  /// As in VerifyOptions.
  std::function<void(double)> progress = [](double) {};
};

/// Tables must be readable on the host. Throws InputError if one has NaN or infinity in it.
Verdict verify(const Auction& auction, const AuctionClaim& claim,
               const AuctionCheckOptions& options);

}  // namespace coalix::reference
