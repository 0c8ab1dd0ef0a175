// The result of `sell`, as text and as JSON.
#pragma once

#include <coalix/sell.hpp>
#include <string>

#include "auction_outcome.hpp"

namespace coalix::cli {

using SellOutcome = BidsOutcome<SellOptions, SellResult>;

std::string as_text(const SellOutcome& outcome);
std::string as_json(const SellOutcome& outcome);

}  // namespace coalix::cli
