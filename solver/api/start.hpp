// Checks the answer that a solve is to begin from. Each function throws InputError.
#pragma once

#include <coalix/auction.hpp>
#include <coalix/solve.hpp>
#include <vector>

#include "auction/market.hpp"
#include "model/book.hpp"
#include "model/columns.hpp"
#include "model/wide_rules.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// That the start, if there is one, is a partition and obeys the rules. The others rely on this.
void validate_start(const Game& game, const Options& options);

/// The same for any partition, which messages call `subject`.
void validate_partition(const Game& game, std::span<const Coalition> partition,
                        const Options& options, std::string_view subject);

/// With masks for ids. Throws InvalidValue and NoGpu too.
Solution start_of_game(const Game& game, const Options& options, Planner& planner);

/// With the values of `source`, which the host can read.
Labelling start_by_members(const Game& game, const Source& source, const Options& options);

/// With indices into a list's distinct columns for ids, in rising order.
Solution start_of_list(const Game& game, const Options& options, const Columns& listed);

/// Throws NoGpu too.
WinningBids start_of_auction(const AuctionTerms& terms, std::span<const Winner> start,
                             Planner& planner);

}  // namespace coalix::detail
