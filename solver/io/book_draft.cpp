#include "io/book_draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <utility>

#include "base/text.hpp"
#include "io/cells/name_review.hpp"

namespace coalix::detail {
namespace {

void check_bid_value(double value, std::size_t line) {
  if (std::abs(value) <= kLargestValue) return;
  throw InputError(fmt::format(
      "line {}: a value is {}; {}", line,
      std::isnan(value) ? "NaN"
                        : fmt::format("{}, and its size may be up to {}", value, kLargestValue),
      kMendBid));
}

}  // namespace

BookDraft::BookDraft(const ReadOptions& options)
    : options_(options), bidders_({}, kMaxAuctionNames, "bidder") {}

void BookDraft::add(Bid bid, std::size_t line) {
  book.bids.push_back(std::move(bid));
  lines_.push_back(line);
  if (lines_.size() % kPollInterval == 0) options_.poll();
}

void BookDraft::fill_in(ListDraft list) {
  for (std::size_t i = 0, place = 0; Bid& bid : book.bids) {
    bid.goods.assign(list.members_of(i).begin(), list.members_of(i).end());
    if (!bid.quantities.empty() && (bid.goods.size() != 1 || list.count(place) != 1)) {
      throw InputError(fmt::format(
          "line {}: a quantity goes with one plain good; for several, write the bundle as A:2, B:1",
          lines_[i]));
    }
    for (std::size_t k = bid.quantities.size(); k < bid.goods.size() && !list.counts.empty(); ++k) {
      bid.quantities.push_back(list.count(place + k));
    }
    place += bid.goods.size();
    bid.value = list.values[i++];
  }
  book.goods = std::move(list.names);
  notes.insert(notes.end(), list.notes.begin(), list.notes.end());
}

void BookDraft::give_to_one_bidder() {
  bidders_ = NameIndex({"0"}, 1);
  for (Bid& bid : book.bids) bid.bidder = 0;
}

void BookDraft::check_bidders() const {
  ListDraft owners{bidders_.names()};
  for (std::size_t i = 0; const Bid& bid : book.bids) {
    owners.members.push_back(bid.bidder);
    owners.end_entry(lines_[i++]);
  }
  check_spellings(owners, "bidder", "rename one");
  double total = 0;
  for (const Bid& bid : book.bids) total += bid.value;
  for (std::size_t i = 0; i < book.bids.size() && book.bids.size() > 2; ++i) {
    const std::string& name = owners.names[book.bids[i].bidder];
    if (std::abs(2 * book.bids[i].value - total) < 1e-9 * std::abs(total) &&
        is_summary_label(name)) {
      KeyText{name, lines_[i]}.fail(
          "has the sum of the other values; remove the row, or if it is a bidder, rename her");
    }
  }
}

AuctionReading BookDraft::finish(std::string_view format, Bids rule) && {
  for (std::size_t i = 0; Bid& bid : book.bids) {
    const std::size_t line = lines_[i++];
    check_bid_value(bid.value, line);
    if (const std::optional<int> twice = sort_goods(bid)) {
      throw InputError(fmt::format("line {}: the bid has good {} twice; name it once", line,
                                   quote(book.goods[*twice])));
    }
  }
  book.rule = rule;
  book.bidders = bidders_.names();
  const std::string_view noun = rule == Bids::exclusive ? "XOR bid" : "OR bid";
  std::string description = fmt::format(
      "{}, {}", format, format_count(book.bids.size(), options_.requests ? "request" : noun));
  return {std::move(book).wrap(), std::move(description), std::move(notes)};
}

}  // namespace coalix::detail
