#include "io/book_draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"

namespace coalix::detail {

BookDraft::BookDraft(const AuctionReadOptions& options)
    : options_(options), bidders_({}, kMaxAuctionNames) {}

int BookDraft::bidder(const KeyText& name) {
  if (const std::optional<int> known = bidders_.find(name.text)) return *known;
  if (names_.size() == kMaxAuctionNames) {
    name.fail(
        fmt::format("brings the bidders to more than {}, which is the limit", kMaxAuctionNames));
  }
  return bidders_.add(names_.emplace_back(name.text));
}

void BookDraft::add(Bid bid, std::size_t line) {
  book.bids.push_back(std::move(bid));
  lines_.push_back(line);
  if (lines_.size() % kPollInterval == 0) options_.poll();
}

AuctionReading BookDraft::finish(std::string_view format, Bids rule) && {
  for (std::size_t i = 0; Bid& bid : book.bids) {
    const std::size_t line = lines_[i++];
    check_bid_value(bid.value, line);
    std::ranges::sort(bid.goods);
    if (const auto twice = std::ranges::adjacent_find(bid.goods); twice != bid.goods.end()) {
      throw InputError(fmt::format("line {}: the bid has good {} twice; {}", line,
                                   quote(book.goods[*twice]), kOneUnitEach));
    }
  }
  book.rule = rule;
  book.bidders.assign(names_.begin(), names_.end());
  std::string description =
      fmt::format("{}, {}", format,
                  format_count(book.bids.size(), rule == Bids::exclusive ? "XOR bid" : "OR bid"));
  return {std::move(book).wrap(), std::move(description), std::move(notes)};
}

void check_bid_value(double value, std::size_t line) {
  if (std::abs(value) <= kLargestValue) return;
  throw InputError(fmt::format(
      "line {}: a value is {}; {}", line,
      std::isnan(value) ? "NaN"
                        : fmt::format("{}, and its size may be up to {}", value, kLargestValue),
      kMendBid));
}

std::vector<std::string> names_of_goods(std::size_t count, const AuctionReadOptions& options) {
  if (options.names.empty()) return numbered(count);
  if (options.names.size() == count) return options.names;
  throw InputError(fmt::format("{} has {}, and the file has {}", option_name("names"),
                               format_count(options.names.size(), "good"), count));
}

ReadOptions as_game_options(const AuctionReadOptions& options) {
  return {.names = options.names, .poll = options.poll, .goods = true};
}

}  // namespace coalix::detail
