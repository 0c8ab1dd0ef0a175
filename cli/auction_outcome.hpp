// The result of `auction`, as text and as JSON.
#pragma once

#include <coalix/auction.hpp>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace coalix::cli {

/// What was solved.
struct AuctionInput {
  Auction auction;
  /// One line on where it came from and how it was read.
  std::string description;
};

/// Of any command that reads bids.
template <class AnyOptions, class AnyResult>
struct BidsOutcome {
  /// What was asked for.
  AnyOptions options;
  AnyResult result = {};
  /// Empty if the run ended while reading.
  std::optional<AuctionInput> input = {};
  double read_seconds = 0;
  std::vector<std::string> notes = {};
};

using AuctionOutcome = BidsOutcome<AuctionOptions, AuctionResult>;

/// `poll` is called before each alternative, and may throw.
std::string as_text(const AuctionOutcome& outcome, const std::function<void()>& poll);
std::string as_json(const AuctionOutcome& outcome, const std::function<void()>& poll);

}  // namespace coalix::cli
