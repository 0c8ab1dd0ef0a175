// Reads the tables that -o writes, also once a spreadsheet has saved them. Amounts are left out.
#pragma once

#include <vector>

#include "io/cells/text.hpp"
#include "verify/claim.hpp"

namespace coalix::detail {

/// These throw InputError, with a message that leaves the file's name to the caller.
std::vector<reference::ClaimedCoalition> parse_partition_table(const Text& text);
std::vector<reference::ClaimedWinner> parse_winner_table(const Text& text);

}  // namespace coalix::detail
