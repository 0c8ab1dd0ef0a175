// A bid on each row: its bidder, its value, and either its bundle or a 0/1 column for each good.
#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <coalix/error.hpp>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/bid_columns.hpp"
#include "io/book_draft.hpp"
#include "io/csv_ticks.hpp"
#include "io/key_syntax.hpp"
#include "io/keys.hpp"
#include "io/list_review.hpp"
#include "io/numbers.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

/// Goes through the rows that hold bids, and gives the draft all of each but its goods.
class BidRecords {
 public:
  BidRecords(std::string_view text, const BidColumns& columns, BookDraft& draft)
      : reader_(text, columns.delimiter), columns_(columns), draft_(draft) {}

  /// As RecordReader::next.
  bool next(Record& row) {
    while (reader_.next(row)) {
      if (!holds_bid(row)) continue;
      add(row);
      return true;
    }
    if (values_.size() == 0) throw InputError("found a header, but no bids");
    return false;
  }

  std::vector<double> values() && {
    return std::move(values_).finish(columns_.delimiter == ';', draft_.notes);
  }

 private:
  bool holds_bid(const Record& row) {
    const auto is_heading = [&](std::size_t column) {
      return row.cell(column) == columns_.heading(column);
    };
    if (row.line < columns_.first_line ||
        (is_heading(columns_.bidder) && is_heading(columns_.value))) {
      return false;
    }
    if (!row.cells.front().starts_with("# ")) return true;
    if (is_number(row.cell(columns_.value)) && !std::exchange(noted_comment_, true)) {
      draft_.notes.push_back(comment_note({row.text, row.line}));
    }
    return false;
  }

  void add(const Record& row) {
    const KeyText whole{row.text, row.line};
    const KeyText bidder{row.cell(columns_.bidder), row.line};
    columns_.check_width(row);
    if (bidder.text.empty()) whole.fail("has no bidder; name one on every row, or remove the row");
    if (row.cell(columns_.value).empty()) {
      whole.fail("has no value; give it one, or remove the row");
    }
    if (is_summary_label(bidder.text) &&
        (!columns_.coalition || row.cell(*columns_.coalition).empty())) {
      bidder.fail("looks like a row of totals; remove it, or if it is a bidder, rename her");
    }
    if (columns_.units && row.cell(*columns_.units) != "1") {
      whole.fail(fmt::format("is not for one unit; {}", kOneUnitEach));
    }
    values_.add(row.cell(columns_.value), row.line);
    const int number = draft_.bidder(bidder);
    if (columns_.id) add_id({row.cell(*columns_.id), row.line}, number);
    draft_.add({number, {}}, row.line);
  }

  /// A repeat may be one bid with a row for each of its goods.
  void add_id(const KeyText& id, int bidder) {
    if (id.text.empty()) {
      throw InputError(fmt::format("line {}: the bid has no id; give it one", id.line));
    }
    if (const auto [first, is_new] = line_of_id_.emplace(std::pair(bidder, id.text), id.line);
        !is_new) {
      id.fail(
          fmt::format("is the id of her bid on line {} too; give each bid one row and its own id",
                      first->second));
    }
    draft_.book.ids.emplace_back(id.text);
  }

  RecordReader reader_;
  const BidColumns& columns_;
  BookDraft& draft_;
  NumberColumn values_{kMendBid};
  boost::unordered_flat_map<std::pair<int, std::string_view>, std::size_t> line_of_id_;
  bool noted_comment_ = false;
};

/// A space belongs to a name, unless no good's name could have one.
bool spaces_separate(std::span<const KeyText> bundles, const std::vector<std::string>& names) {
  const auto has_space = [](std::string_view text) { return has(text, ' '); };
  bool any = false;
  MemberNames words;
  for (const KeyText& bundle : bundles) {
    const std::string_view inside = unwrap_key(bundle.text);
    if (inside.find_first_of(",;+") != std::string_view::npos) return false;
    split_words(inside, words);
    if (names.empty() && !std::ranges::all_of(words, is_digits)) return false;
    any = any || words.size() > 1;
  }
  return any && std::ranges::none_of(names, has_space);
}

/// Refuses a good that is really several, which would let each of those be sold twice. Among
/// numbered goods, a spreadsheet turns 1,2 into 1.2.
void check_goods_are_single(const ListDraft& list, std::span<const KeyText> bundles) {
  const bool numbered = std::ranges::any_of(list.names, is_digits);
  const auto is_several = [&](int good) {
    const std::string& name = list.names[good];
    return name.find_first_of("\t\r\n") != std::string::npos ||
           (numbered && !is_digits(name) &&
            name.find_first_not_of("0123456789 .&|/") == std::string::npos);
  };
  for (std::size_t i = 0; i < bundles.size(); ++i) {
    if (std::ranges::any_of(list.members_of(i), is_several)) bundles[i].fail(one_good_or_several());
  }
}

ListDraft read_bundles(BidRecords& rows, std::size_t column, ReadOptions options) {
  std::vector<KeyText> bundles;
  for (Record row; rows.next(row);) bundles.push_back({row.cell(column), row.line});
  if (spaces_separate(bundles, options.names)) options.keys = KeyStyle::words;
  ListDraft list;
  parse_keys(bundles, options, list);
  if (list.names.empty() && bundles.size() > 1) {
    throw InputError("no row names a good; is the bundle column empty?");
  }
  if (options.names.empty()) {
    check_no_compound(list, options);
    check_goods_are_single(list, bundles);
    note_alike_names(list.names, list.notes, "good");
  }
  return list;
}

ListDraft read_ticks(BidRecords& rows, BidColumns columns, const ReadOptions& options) {
  // A column without a heading is no good's, even if it holds only 0 and 1.
  columns.headings[columns.bidder].clear();
  if (columns.id) columns.headings[*columns.id].clear();
  if (columns.units) columns.headings[*columns.units].clear();
  const NameIndex declared(options.names, kMaxListedAgents);
  if (!options.names.empty() &&
      std::ranges::none_of(columns.headings, [&](const std::string& heading) {
        return declared.find(heading).has_value();
      })) {
    throw InputError(
        fmt::format("line {}: no column is headed 'bundle', or by one of {}; mend the header",
                    columns.first_line - 1, option_name("names")));
  }
  TickColumns ticks(columns, options);
  for (Record row; rows.next(row);) ticks.add(row);
  return std::move(ticks).finish();
}

std::string describe(const BidColumns& columns) {
  const auto heading = [&](std::size_t column) { return quote(columns.heading(column)); };
  return fmt::format("CSV with columns {}, {} and {}", heading(columns.bidder),
                     heading(columns.value),
                     columns.coalition ? heading(*columns.coalition) : "one for each good");
}

}  // namespace

AuctionReading read_bid_csv(std::string_view text, const AuctionReadOptions& options) {
  const BidColumns columns = find_bid_columns(text, options);
  BookDraft draft(options);
  BidRecords rows(text, columns, draft);
  ListDraft list = columns.coalition
                       ? read_bundles(rows, *columns.coalition, as_game_options(options))
                       : read_ticks(rows, columns, as_game_options(options));
  const std::vector<double> values = std::move(rows).values();
  for (std::size_t i = 0; Bid& bid : draft.book.bids) {
    bid.goods.assign(list.members_of(i).begin(), list.members_of(i).end());
    bid.value = values[i++];
  }
  draft.book.goods = std::move(list.names);
  draft.notes.insert(draft.notes.end(), list.notes.begin(), list.notes.end());
  AuctionReading reading =
      std::move(draft).finish(describe(columns), options.bids.value_or(Bids::exclusive));
  note_alike_names(reading.auction.bidders(), reading.notes, "bidder");
  return reading;
}

}  // namespace coalix::detail
