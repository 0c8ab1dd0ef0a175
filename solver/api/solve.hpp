#pragma once

#include <coalix/auction.hpp>
#include <coalix/solve.hpp>

#include "base/context.hpp"
#include "device/dp_job.hpp"

namespace coalix::detail {

/// The heart of `solve`, with the benchmark's knobs, and under limits that it may share with
/// others.
Result solve_within(const Game& game, const Options& options, const Tuning& tuning,
                    Context& context);

/// The public calls, for all of these ranks to make together. Only the leader's result counts, and
/// only the leader may have a limit that ends the call.
Result solve_among(Ranks& ranks, const Game& game, const Options& options);
AuctionResult solve_auction_among(Ranks& ranks, const Auction& auction,
                                  const AuctionOptions& options);

}  // namespace coalix::detail
