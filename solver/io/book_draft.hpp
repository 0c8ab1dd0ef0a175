// What every format with a list of bids is read into, and one reader for each.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "io/name_index.hpp"
#include "io/read.hpp"
#include "io/read_auction.hpp"
#include "model/book.hpp"

namespace coalix::detail {

/// What a message tells the writer of a bid whose value is not finite.
constexpr std::string_view kMendBid = "give a number, or remove the bid";

/// Ends each message on a file that sells several units of a good.
constexpr std::string_view kOneUnitEach =
    "multi-unit auctions are not supported, so give each unit a good of its own";

class BookDraft {
 public:
  /// The options must outlive it.
  explicit BookDraft(const AuctionReadOptions& options);

  /// Numbers the bidders as they appear.
  int bidder(const KeyText& name);

  /// Its goods need not be in order. Its value may come later.
  void add(Bid bid, std::size_t line);

  /// `format` starts the description. Throws InputError for a value that is too large, and for a
  /// bid that has a good twice.
  AuctionReading finish(std::string_view format, Bids rule) &&;

  /// The reader gives it the goods, and any ids.
  Book book;
  std::vector<std::string> notes;

 private:
  const AuctionReadOptions& options_;
  std::deque<std::string> names_;
  NameIndex bidders_;
  std::vector<std::size_t> lines_;
};

/// Throws InputError for NaN, and for a value that is too large.
void check_bid_value(double value, std::size_t line);

/// For a format that numbers its goods: the names in the options, or else the numbers.
std::vector<std::string> names_of_goods(std::size_t count, const AuctionReadOptions& options);

/// For the code that games and auctions share.
ReadOptions as_game_options(const AuctionReadOptions& options);

/// Each throws InputError.
AuctionReading read_cats(std::string_view text, const AuctionReadOptions& options);
AuctionReading read_sats(std::string_view text, const AuctionReadOptions& options);
AuctionReading read_bid_csv(std::string_view text, const AuctionReadOptions& options);

}  // namespace coalix::detail
