// What tells one problem from another, for checkpoints and for ranks. Stored checkpoints hold these
// digests, so what goes into them must not change.
#pragma once

#include <coalix/solve.hpp>

#include "auction/auction_terms.hpp"
#include "io/checkpoint_file.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// Whether to read every value of a table, with the ranks sharing that, or on each rank a sample.
enum class Scrutiny : std::uint8_t { whole, sample };

/// Throws Stopped, and InputError for a game that has none.
Identity identity_of(const Source& source, const Options& options, Scrutiny scrutiny,
                     Planner& planner);
Identity identity_of(const AuctionTerms& terms, Scrutiny scrutiny, Planner& planner);

}  // namespace coalix::detail
