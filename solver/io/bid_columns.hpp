#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "io/csv_columns.hpp"
#include "io/read_auction.hpp"

namespace coalix::detail {

/// Where a CSV file keeps its bids. `coalition` is the column of the bundles.
struct BidColumns : CsvColumns {
  std::size_t bidder = 0;
  std::optional<std::size_t> id = {};
  /// It must have 1 on every row.
  std::optional<std::size_t> units = {};
};

/// Goes by the headings, which must be among the first 100 rows. Throws InputError if they are
/// missing, or leave a doubt which column has the values.
BidColumns find_bid_columns(std::string_view text, const AuctionReadOptions& options);

}  // namespace coalix::detail
