// The result of `sell`, as text and as JSON.
#pragma once

#include <coalix/sell.hpp>
#include <optional>
#include <string>
#include <vector>

#include "auction_outcome.hpp"

namespace coalix::cli {

struct SellOutcome {
  /// What was asked for.
  SellOptions options;
  SellResult result = {};
  /// Empty if the run ended while reading.
  std::optional<AuctionInput> input = {};
  double read_seconds = 0;
  std::vector<std::string> notes = {};
};

std::string as_text(const SellOutcome& outcome);
std::string as_json(const SellOutcome& outcome);

}  // namespace coalix::cli
