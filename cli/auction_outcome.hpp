// The result of `auction`, as text and as JSON.
#pragma once

#include <coalix/auction.hpp>
#include <optional>
#include <string>

namespace coalix::cli {

/// What was solved.
struct AuctionInput {
  Auction auction;
  /// One line on where it came from and how it was read.
  std::string description;
};

struct AuctionOutcome {
  /// What was asked for.
  AuctionOptions options;
  AuctionResult result = {};
  /// Empty if the run ended while reading.
  std::optional<AuctionInput> input = {};
  double read_seconds = 0;
};

std::string as_text(const AuctionOutcome& outcome);
std::string as_json(const AuctionOutcome& outcome);

}  // namespace coalix::cli
