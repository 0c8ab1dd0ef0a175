// The format of the Combinatorial Auction Test Suite. Lines `goods N`, `bids N` and `dummy N` come
// first, and then one for each bid: its id, its value, its goods, and #. Comments start with %.
// Dummy goods, which make bids exclude each other, are numbered from N up, or by SATS from −1 down.
#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <coalix/error.hpp>
#include <limits>
#include <utility>

#include "base/option_names.hpp"
#include "base/repeats.hpp"
#include "base/text.hpp"
#include "io/book_draft.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"
#include "io/formats/formats.hpp"
#include "io/list_draft.hpp"

namespace coalix::detail {
namespace {

constexpr std::string_view kUnitsInCsv =
    "for several units of a good, write the bids as CSV or JSON";

/// The text must not start with a space, and will not.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = take_until(text, is_space);
  text = trim(text);
  return word;
}

class CatsReader {
 public:
  explicit CatsReader(const ReadOptions& options) : options_(options), draft_(options) {}

  void read(std::string_view text, std::size_t line) {
    line_ = line;
    text = trim(text.substr(0, text.find('%')));
    if (text.empty() || text.starts_with('#')) return;
    if (is_digit(text.front())) {
      read_bid(text);
    } else {
      read_count(text);
    }
  }

  AuctionReading finish() && {
    if (!goods_) throw InputError("found no line like 'goods 5', with which a CATS file starts");
    Book& book = draft_.book;
    book.goods = default_names(*goods_, 0, options_);
    const std::vector<double> values = std::move(values_).finish(false, draft_.notes);
    for (std::size_t i = 0; i < values.size(); ++i) {
      book.bids[i].value = values[i];
      if (!book.unclear_bidders) book.bids[i].dummies = {};  // the bidders say it all
    }
    if (bids_ && std::cmp_not_equal(*bids_, values.size())) {
      draft_.notes.push_back(fmt::format("the file announces {} and has {}",
                                         format_count(*bids_, "bid"), values.size()));
    }
    if (has_dummies_ && options_.bids) {
      draft_.notes.push_back(option_name("bids") +
                             " has no effect where dummy goods say which bids exclude each other");
    }
    if (!has_dummies_ && options_.bids == Bids::exclusive) draft_.give_to_one_bidder();
    return std::move(draft_).finish("CATS", Bids::exclusive);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format("line {}: {}", line_, problem));
  }

  std::optional<int>& count_called(std::string_view keyword) {
    const std::string word = lower_case(keyword);
    if (word == "goods") return goods_;
    if (word == "bids") return bids_;
    if (word == "dummy") return dummies_;
    for (const std::string_view stem : {"max", "unit", "suppl", "capacit", "quantit"}) {
      if (word.starts_with(stem)) {
        fail(fmt::format("{} counts units; {}", quote(keyword), kUnitsInCsv));
      }
    }
    fail(
        fmt::format("expected goods, bids, dummy or a bid's id, and found {}; start a comment with "
                    "%, or if this is not CATS give its {}",
                    quote(keyword), option_name("format")));
  }

  void read_count(std::string_view text) {
    const std::string_view keyword = take_word(text);
    std::optional<int>& count = count_called(keyword);
    if (count || values_.size() > 0) {
      fail(fmt::format("{} must come once, before the bids; keep one auction to a file",
                       quote(keyword)));
    }
    const int most = &count == &goods_ ? kMaxListedAgents : std::numeric_limits<int>::max();
    count = parse_whole<int>(text);
    if (!count || *count < 0 || *count > most) {
      fail(fmt::format("{} takes one whole number from 0 to {}, not {}", quote(keyword), most,
                       quote(text)));
    }
  }

  void read_good(std::string_view word, int goods, Bid& bid) const {
    const std::optional<int> good = parse_whole<int>(word);
    if (!good && has_any(word, ":*x(")) {
      fail(fmt::format("{} is not a good's number; {}", quote(word), kUnitsInCsv));
    }
    if (!good) fail(fmt::format("{} is not a good's number", quote(word)));
    if (*good >= 0 && *good < goods) {
      bid.goods.push_back(*good);
    } else if (*good < 0 ? !dummies_ || *good >= -*dummies_
                         : *good - goods < dummies_.value_or(0)) {
      bid.dummies.push_back(*good);
    } else {
      fail(fmt::format(
          "there is no good {}: the file announces {} and {}, which count from 0; mend the bid, or "
          "the lines 'goods' and 'dummy'",
          *good, format_count(goods, "good"), format_count(dummies_.value_or(0), "dummy good")));
    }
  }

  void read_bid(std::string_view text) {
    if (!goods_) {
      fail("a line like 'goods 5' must come before the bids; or if this is not CATS give its " +
           option_name("format"));
    }
    const int goods = *goods_;
    const std::size_t end = text.find('#');
    if (end == std::string_view::npos) {
      fail("the bid does not end in #; add it, unless the file is cut off");
    }
    if (end + 1 != text.size()) fail("more follows the # that ends the bid; give each bid a line");
    text.remove_suffix(1);

    const std::string_view id = take_word(text);
    if (!is_digits(id)) {
      fail(fmt::format("a bid starts with its id, a whole number, not {}", quote(id)));
    }
    if (const auto [first, is_new] = line_of_id_.emplace(id, line_); !is_new) {
      fail(fmt::format("line {} has the id {} too; give each bid its own", first->second,
                       quote(id)));
    }
    if (text.empty()) fail("the bid has no value");
    values_.add(take_word(text), line_);
    Bid bid;
    while (!text.empty()) read_good(take_word(text), goods, bid);
    drop_repeats(bid.dummies);

    if (bid.dummies.size() > 1 && !draft_.book.unclear_bidders) {
      draft_.book.unclear_bidders = fmt::format(
          "line {}: bid {} has the dummy goods {} and {}, so it is ambiguous whose it is, and who "
          "should pay; leave out {}, or name the bidders in CSV",
          line_, id, bid.dummies[0], bid.dummies[1], option_name("payments"));
    }
    has_dummies_ = has_dummies_ || !bid.dummies.empty();
    const std::string bidder =
        bid.dummies.empty() ? fmt::format("bid{}", id) : std::to_string(bid.dummies[0]);
    bid.bidder = draft_.bidder({bidder, line_});
    draft_.book.ids.emplace_back(id);
    draft_.add(std::move(bid), line_);
  }

  const ReadOptions& options_;
  BookDraft draft_;
  NumberColumn values_{kMendBid};
  boost::unordered_flat_map<std::string_view, std::size_t> line_of_id_;
  std::optional<int> goods_;
  std::optional<int> bids_;
  std::optional<int> dummies_;
  bool has_dummies_ = false;
  std::size_t line_ = 0;
};

}  // namespace

AuctionReading read_cats(const Text& text, const ReadOptions& options) {
  std::string_view rest = text.chars;
  if (starts_with_counts(rest)) return read_counted_bids(rest, options);
  CatsReader reader(options);
  for (std::size_t line = 1; !rest.empty(); ++line, skip_line_ending(rest)) {
    reader.read(take_until(rest, [](char c) { return c == '\n' || c == '\r'; }), line);
  }
  return std::move(reader).finish();
}

}  // namespace coalix::detail
