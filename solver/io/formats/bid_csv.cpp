// A table with a bid on each row, or with a request that may come over time.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <coalix/error.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/list_rows.hpp"

namespace coalix::detail {
namespace {

bool is_ditto(std::string_view cell) {
  return is_among(cell, "|\"|''|-\"-|\u201D|\u3003|ditto|Ditto|");
}

/// Gives a draft all of each bid but its goods and its value.
class BidRows {
 public:
  BidRows(const ListLayout& layout, const ReadOptions& options, BookDraft& draft)
      : layout_(layout), options_(options), draft_(draft) {}

  /// Returns false for a row of totals.
  bool add(const Record& row) {
    const KeyText label = row.key(layout_.bidder.value_or(0));
    const bool is_blank = has_no_bundle(row);
    if (is_total(label, is_blank)) return false;
    if (!options_.requests && (label.text.empty() || is_ditto(label.text))) {
      row.fail("has no bidder; name one on every row, or remove the row");
    }
    if (is_blank && row.cells.size() <= layout_.width() &&
        number_in(row.cell(layout_.value)).value_or(0) != 0) {
      row.fail(
          fmt::format("has a value but no bundle; remove it if it is a total, or for a bid on no "
                      "goods write {}",
                      layout_.members ? "{}" : "0 under a good"));
    }
    if (layout_.members && options_.names.empty()) check_one_lane(row.key(*layout_.members));
    const int bidder = options_.requests ? 0 : draft_.bidder(label);
    if (layout_.id) add_id(row.key(*layout_.id), bidder);
    draft_.add({.bidder = bidder, .goods = {}, .quantities = quantities_in(row)}, row.line);
    return true;
  }

 private:
  bool is_total(const KeyText& label, bool has_no_bundle) {
    const bool may_be = has_no_bundle || !layout_.members ||
                        (options_.requests && std::ranges::count(options_.names, label.text) == 0);
    if (!may_be || !is_summary_label(label.text)) return false;
    if (!has_no_bundle) {
      label.fail(options_.requests
                     ? "looks like a row of totals; remove it, or else rename it"
                     : "looks like a row of totals; remove it, or if it is a bidder, rename her");
    }
    if (!std::exchange(noted_totals_, true)) {
      draft_.notes.push_back(
          fmt::format("line {}: skipped {} as totals, like every such row with no bundle",
                      label.line, quote(label.text)));
    }
    return true;
  }

  [[nodiscard]] std::vector<int> quantities_in(const Record& row) const {
    const int units = layout_.units ? units_in(row.key(*layout_.units), 1) : 1;
    if (units == 1) return {};
    const KeyText heading = layout_.header.key(layout_.value);
    const std::vector<std::string> words = words_in(heading.text);
    const auto is_for_one = [](const std::string& word) {
      return is_among(word, "|price|bidprice|askprice|per|each|unit|");
    };
    if (!options_.value_column && std::ranges::any_of(words, is_for_one)) {
      heading.fail(fmt::format(
          "could be for each unit or for the whole bid; give a column of totals the heading "
          "'value', or if these are totals, name it with {}",
          option_name("value_column")));
    }
    return {units};
  }

  /// As in "Chicago, IL - Dallas, TX".
  void check_one_lane(const KeyText& lanes) const {
    if (!has(lanes.text, ',') ||
        role_of(layout_.header.cell(layout_.members.value_or(0))) != Role::lane) {
      return;
    }
    const auto is_route = [](std::string_view part) {
      return std::ranges::any_of(
          std::array{"-", ">", " to ", "\u2013", "\u2192"},
          [&](const char* mark) { return part.find(mark) != std::string_view::npos; });
    };
    MemberNames parts;
    split_names(unwrap_key(lanes.text), parts);
    if (std::ranges::any_of(parts, is_route) && !std::ranges::all_of(parts, is_route)) {
      lanes.fail("could be one lane or several; list the lanes with " + option_name("goods"));
    }
  }

  [[nodiscard]] bool has_no_bundle(const Record& row) const {
    if (layout_.members) {
      return row.cell(*layout_.members).empty() || row.cell(*layout_.members) == "-";
    }
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (!layout_.is_beside_members(i) && !row.cells[i].empty() &&
          !layout_.header.cell(i).empty()) {
        return false;
      }
    }
    return true;
  }

  /// A repeat may be one bid with a row for each of its goods, or one request in several periods.
  void add_id(const KeyText& id, int bidder) {
    if (id.text.empty()) {
      throw InputError(fmt::format("line {}: the bid has no id; give it one", id.line));
    }
    if (const auto [first, is_new] = line_of_id_.emplace(std::pair(bidder, id.text), id.line);
        !is_new && !layout_.period) {
      id.fail(
          fmt::format("is the id of her bid on line {} too; give each bid one row and its own id",
                      first->second));
    }
    draft_.book.ids.emplace_back(id.text);
  }

  const ListLayout& layout_;
  const ReadOptions& options_;
  BookDraft& draft_;
  boost::unordered_flat_map<std::pair<int, std::string_view>, std::size_t> line_of_id_;
  bool noted_totals_ = false;
};

/// The chance and the period of each request.
class ArrivalRows {
 public:
  explicit ArrivalRows(const ListLayout& layout) : layout_(layout) {}

  void add(const Record& row) {
    const KeyText chance = row.key(layout_.probability.value_or(0));
    if (chance.text.empty()) row.fail("has no probability; give it one, or remove the row");
    check_percent(layout_.header.key(layout_.probability.value_or(0)), chance.text);
    chances_.add(chance.text, row.line);
    Arrival& arrival = arrivals_.emplace_back(Arrival{.line = row.line});
    if (!layout_.period || row.cell(*layout_.period).empty()) return;
    const KeyText period = row.key(*layout_.period);
    arrival.period = whole_in(period.text);
    if (arrival.period < 1) {
      period.fail("is no period; give a whole number from 1, or leave it blank for every period");
    }
  }

  std::vector<Arrival> finish(bool commas_likely, std::vector<std::string>& notes) && {
    for (std::size_t i = 0;
         const double chance : std::move(chances_).finish(commas_likely, notes)) {
      arrivals_[i++].probability = chance;
    }
    return std::move(arrivals_);
  }

 private:
  const ListLayout& layout_;
  NumberColumn chances_{"give a number from 0 to 1"};
  std::vector<Arrival> arrivals_;
};

/// Such a column may be meant for the periods or the units.
void note_unread_numbers(const ListLayout& layout, const Record& row, BookDraft& draft) {
  for (std::size_t i = 0; i < layout.header.cells.size() && layout.members; ++i) {
    if (i == layout.members || layout.is_beside_members(i) || !is_number(row.cell(i))) continue;
    draft.notes.push_back(fmt::format(
        "the column {} was not read; periods go under 'period', and units under 'quantity'",
        quote(layout.header.cells[i])));
  }
}

std::optional<std::string> doubt_of_sale(const ListLayout& layout) {
  for (const auto column : {layout.bidder, layout.members, std::optional(layout.value)}) {
    const std::string_view heading = column ? layout.header.cell(*column) : "";
    const Role role = role_of(heading);
    const bool has_costs =
        column == layout.value && std::ranges::count(words_in(heading), "cost") > 0;
    if (!has_costs && role != Role::supplier && role != Role::lane && role != Role::ask) continue;
    return fmt::format(
        "line {}: a column is headed {}; is this a procurement? Give {} if the cheapest bids "
        "should "
        "win, and otherwise head the columns bidder, bundle and value",
        layout.header.line, quote(heading), option_name("procure"));
  }
  return std::nullopt;
}

void question_sense(const ListLayout& layout, BookDraft& draft) {
  draft.book.sense_in_doubt = doubt_of_sale(layout);
  if (const std::string_view values = layout.header.cell(layout.value);
      !draft.book.sense_in_doubt && is_cost(values) && role_of(values) != Role::value) {
    draft.notes.push_back(
        fmt::format("the highest values win without {}, though they are headed {}",
                    option_name("procure"), quote(values)));
  }
}

/// What a sheet may have left unsaid.
void note_defaults(const ListLayout& layout, Records head, const ReadOptions& options,
                   BookDraft& draft) {
  const std::vector<Bid>& bids = draft.book.bids;
  const auto is_several = [](const Bid& bid) {
    return std::ranges::any_of(bid.quantities, [](int n) { return n > 1; });
  };
  const bool counts_units = std::ranges::any_of(bids, is_several);
  if (options.procure && !options.stock && counts_units) {
    draft.notes.push_back(
        fmt::format("without {} one unit of each good is needed", option_name("goods")));
  }
  std::set<int> bidders;
  for (const Bid& bid :
       options.procure && !options.bids ? std::span(bids) : std::span<const Bid>()) {
    if (bidders.insert(bid.bidder).second) continue;
    draft.notes.push_back(fmt::format("a supplier wins one bid at most; for any number, give {}",
                                      option_with("bids", "or")));
    break;
  }
  for (const std::size_t column : columns_with(layout.header, {Role::none})) {
    if (!options.stock || !layout.members || counts_units || column == layout.value ||
        column == layout.units || column == layout.members ||
        !is_digits(head.back().cell(column))) {
      continue;
    }
    draft.notes.push_back(
        fmt::format("the column {} was not read; if it counts units, head it 'quantity'",
                    quote(layout.header.cells[column])));
  }
}

}  // namespace

AuctionReading read_bid_csv(const Text& text, const ReadOptions& options) {
  CellTable table(text, CellTable::Style::list, rate_list_row);
  ListRows rows(table, options);
  const ListLayout& layout = rows.layout;
  BookDraft draft(options);
  BidRows bids(layout, options, draft);
  ArrivalRows arrivals(layout);
  draft.fill_in(rows.read([&](const Record& row) {
    if (!bids.add(row)) return false;
    if (!layout.probability) return true;
    arrivals.add(row);
    if (has(row.cell(*layout.probability), '.')) rows.commas_likely = false;
    return true;
  }));
  std::vector<std::string> columns;
  for (const auto column : {options.requests ? layout.probability : layout.bidder, layout.period,
                            std::optional(layout.value), layout.units}) {
    if (column) columns.push_back(rows.heading(*column));
  }
  if (options.requests) {
    draft.book.arrivals = std::move(arrivals).finish(rows.commas_likely, draft.notes);
    draft.give_to_one_bidder();
    note_unread_numbers(layout, table.head().back(), draft);
  } else {
    draft.check_bidders();
    note_defaults(layout, table.head(), options, draft);
    question_sense(layout, draft);
  }
  return std::move(draft).finish(
      fmt::format("{} with columns {} and {}", kind_of_table(text), fmt::join(columns, ", "),
                  layout.members ? rows.heading(*layout.members) : "one for each good"),
      options.bids.value_or(Bids::exclusive));
}

}  // namespace coalix::detail
