// What every format with a list of bids is read into.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/cells/names.hpp"
#include "io/list_draft.hpp"
#include "io/read.hpp"
#include "model/book.hpp"

namespace coalix::detail {

/// What a message tells the writer of a bid whose value is not finite.
constexpr std::string_view kMendBid = "give a number, or remove the bid";

class BookDraft {
 public:
  /// The options must outlive it.
  explicit BookDraft(const ReadOptions& options);

  /// Numbers the bidders as they appear.
  int bidder(const KeyText& name) { return bidders_.agent(name.text, name); }

  /// Its goods need not be in order. They and its value may come later, after a quantity for one
  /// good.
  void add(Bid bid, std::size_t line);

  /// Takes the goods, and for each bid in turn its bundle and its value.
  void fill_in(ListDraft list);

  /// Gives all bids to the bidder "0".
  void give_to_one_bidder();

  /// Throws InputError for two bidders who may be one.
  void check_bidders() const;

  /// `format` starts the description. Throws InputError for a value that is too large, and for a
  /// bid that has a good twice.
  AuctionReading finish(std::string_view format, Bids rule) &&;

  /// The reader gives it the goods, and any ids.
  Book book;
  std::vector<std::string> notes;

 private:
  const ReadOptions& options_;
  NameIndex bidders_;
  std::vector<std::size_t> lines_;
};

}  // namespace coalix::detail
