// A table with a coalition or a bid on each row.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <coalix/error.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/book_draft.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/key_syntax.hpp"
#include "io/cells/keys.hpp"
#include "io/cells/name_review.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/table.hpp"
#include "io/cells/ticks.hpp"
#include "io/cells/units.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/list_layout.hpp"

namespace coalix::detail {
namespace {

/// Reads the rows of any list.
class ListRows {
 public:
  ListRows(CellTable& table, const ReadOptions& options)
      : layout(find_list_layout(table.head(), options)),
        table_(table),
        options_(options),
        values_(options.goods ? NumberColumn(kMendBid) : NumberColumn()) {
    for (const std::size_t column : columns_with(layout.header, {Role::permit, Role::ban})) {
      const std::string_view heading = layout.header.cells[column];
      if (column == layout.value || std::ranges::count(options.names, heading) > 0) continue;
      flags_.emplace_back(column, role_of(heading) == Role::ban);
    }
    std::ranges::sort(flags_);
  }

  /// Reads those that `wants`, which sees each first.
  ListDraft read(auto wants) {
    std::optional<TickColumns> ticks;
    if (!layout.members) ticks.emplace(tick_headings(), options_);
    if (layout.members) keys.reserve(table_.lines());
    for (Record row; table_.next(row, notes_);) {
      if (!holds_entry(row) || !wants(row)) continue;
      check_cells(row);
      values_.add(row.cell(layout.value), row.line);
      if (ticks) ticks->add(row);
      if (layout.members) keys.push_back(row.key(*layout.members));
      if (values_.size() % kPollInterval == 0) options_.poll();
    }
    if (values_.size() == 0) {
      throw InputError(
          fmt::format("found a header, but no {}", options_.goods ? "bids" : "coalitions"));
    }
    ListDraft list = ticks ? std::move(*ticks).finish() : read_keys();
    list.values = std::move(values_).finish(table_.delimiter() == ';', notes_);
    if (ticks && options_.names.empty() && !options_.goods) check_no_flag(list, layout.header.line);
    list.notes.insert(list.notes.begin(), notes_.begin(), notes_.end());
    return list;
  }

  [[nodiscard]] std::string heading(std::size_t column) const {
    return quote(layout.header.cell(column));
  }

  const ListLayout layout;
  std::vector<KeyText> keys;

 private:
  /// One that has no part in the layout.
  [[nodiscard]] std::optional<std::size_t> other_column(std::string_view name) const {
    const std::optional<std::size_t> column = column_named(layout.header, name);
    const bool has_part = column == layout.value || column == layout.members ||
                          (column && tick_votes(table_.head(), *column) > 0);
    return has_part ? std::nullopt : column;
  }

  [[nodiscard]] Record tick_headings() const {
    Record header = layout.header;
    for (const auto column :
         {layout.bidder, layout.id, layout.units, std::optional(layout.value)}) {
      if (column) header.cells[*column] = {};
    }
    return header;
  }

  bool holds_entry(const Record& row) {
    const Record& header = layout.header;
    if (row.line < layout.first_line && header.cells.empty()) notes_.push_back(title_note(row));
    const std::size_t key =
        layout.bidder.value_or(layout.members.value_or(header.cells.size() - 1));
    if (row.cell(layout.value) == header.cell(layout.value) && row.cell(key) == header.cell(key)) {
      return false;
    }
    const bool is_blank = layout.members && row.cell(key).empty() &&
                          row.cell(*layout.members).empty() && row.cell(layout.value).empty();
    return row.line >= layout.first_line && !is_blank;
  }

  void check_cells(const Record& row) {
    if (row.cells.size() > width_) {
      throw InputError(fmt::format(
          "line {}: found {} cells in {} columns; put quotes round a cell that holds {}, or give "
          "each column a heading",
          row.line, row.cells.size(), width_, quote(std::string(1, table_.delimiter()))));
    }
    if (row.cell(layout.value).empty()) row.fail("has no value; give it one, or remove the row");
    for (const auto& [column, bans] : flags_) {
      if (column >= row.cells.size()) break;
      if (tick_in(row.cell(column)) == bans) ask_if_it_counts(row, column);
    }
    constexpr std::string_view kVoid =
        "|withdrawn|rejected|void|invalid|cancelled|canceled|disqualified|infeasible|";
    if (status_ && is_among(lower_case(row.cell(*status_)), kVoid)) ask_if_it_counts(row, *status_);
    if (!currency_ || row.cell(*currency_).empty()) return;
    if (first_currency_.empty()) first_currency_ = row.cell(*currency_);
    if (lower_case(row.cell(*currency_)) != lower_case(first_currency_)) {
      row.key(*currency_)
          .fail(fmt::format("is another currency than {}; give all values in one",
                            quote(first_currency_)));
    }
  }

  void ask_if_it_counts(const Record& row, std::size_t column) const {
    row.key(column).fail(fmt::format(
        "in the column {} may mean that the row does not count; remove such rows, or that column",
        heading(column)));
  }

  /// A space belongs to a good's name, unless no good's name could have one.
  [[nodiscard]] bool spaces_separate() const {
    bool any = false;
    MemberNames words;
    const NameSet declared(options_.names.begin(), options_.names.end());
    for (const KeyText& bundle : keys) {
      const std::string_view inside = unwrap_key(bundle.text);
      const auto counted = split_count(inside, declared);
      if (has_any(inside, ",;+|") ||
          (counted && has(inside, ' ') && declared.contains(counted->name))) {
        return false;
      }
      split_words(inside, words);
      if (options_.names.empty() && !std::ranges::all_of(words, is_digits)) return false;
      any = any || words.size() > 1;
    }
    return any && std::ranges::none_of(options_.names,
                                       [](std::string_view name) { return has(name, ' '); });
  }

  /// A first row with a mistyped value looks like a header, except that it names agents, or has a
  /// digit first.
  void check_header(std::string_view heading, const std::vector<std::string>& names) const {
    if (options_.goods || options_.coalition_column || role_of(heading) == Role::coalition) return;
    MemberNames members;
    split_names(unwrap_key(heading), members);
    const NameSet named(members.begin(), members.end());
    const std::string_view value = layout.header.cell(layout.value);
    if (value.find_first_of("0123456789#-") == 0 ||
        std::ranges::any_of(names, [&](const std::string& name) { return named.contains(name); })) {
      NumberColumn().add(value, layout.header.line);
    }
  }

  [[nodiscard]] ListDraft read_keys() const {
    ReadOptions options = options_;
    if (options.goods && spaces_separate()) options.keys = KeyStyle::words;
    ListDraft list;
    parse_keys(keys, options, list);
    check_header(layout.header.cell(layout.members.value_or(0)), list.names);
    if (list.names.empty() && keys.size() > 1) {
      throw InputError(options.goods ? "no row names a good; is the bundle column empty?"
                                     : "no row names an agent; is the coalition column empty?");
    }
    review_names(list, options);
    return list;
  }

  CellTable& table_;
  const ReadOptions& options_;
  std::size_t width_ = layout.width();
  /// Columns, each with the tick that speaks against its row.
  std::vector<std::pair<std::size_t, bool>> flags_;
  std::optional<std::size_t> status_ = other_column("status");
  std::optional<std::size_t> currency_ = other_column("currency");
  std::string_view first_currency_;
  NumberColumn values_;
  std::vector<std::string> notes_;
};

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
    const KeyText bidder = row.key(layout_.bidder.value_or(0));
    const bool is_blank = has_no_bundle(row);
    if ((is_blank || !layout_.members) && is_summary_label(bidder.text)) {
      if (!is_blank) {
        bidder.fail("looks like a row of totals; remove it, or if it is a bidder, rename her");
      }
      if (!std::exchange(noted_totals_, true)) {
        draft_.notes.push_back(
            fmt::format("line {}: skipped {} as totals, like every such row with no bundle",
                        row.line, quote(bidder.text)));
      }
      return false;
    }
    if (bidder.text.empty() || is_ditto(bidder.text)) {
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
    const int number = draft_.bidder(bidder);
    if (layout_.id) add_id(row.key(*layout_.id), number);
    draft_.add({.bidder = number, .goods = {}, .quantities = quantities_in(row)}, row.line);
    return true;
  }

 private:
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
      const bool is_other =
          i == layout_.bidder || i == layout_.value || i == layout_.id || i == layout_.units;
      if (!is_other && !row.cells[i].empty() && !layout_.header.cell(i).empty()) return false;
    }
    return true;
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

  const ListLayout& layout_;
  const ReadOptions& options_;
  BookDraft& draft_;
  boost::unordered_flat_map<std::pair<int, std::string_view>, std::size_t> line_of_id_;
  bool noted_totals_ = false;
};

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

std::string_view kind_of_table(const Text& text) {
  if (!text.lines.empty()) return "JSON";
  return text.is_tabbed ? "a sheet" : "CSV";
}

}  // namespace

Reading read_csv(const Text& text, const ReadOptions& options) {
  CellTable table(text, CellTable::Style::list, rate_list_row);
  ListRows rows(table, options);
  const ListLayout& layout = rows.layout;
  std::string columns = "a 0/1 column an agent beside " + rows.heading(layout.value);
  if (layout.members) {
    columns =
        fmt::format("columns {} and {}", rows.heading(*layout.members), rows.heading(layout.value));
  }
  ListDraft list = rows.read([](const Record&) { return true; });
  rows.keys = std::vector<KeyText>();
  Reading reading = finish_list(std::move(list),
                                fmt::format("{} with {}", kind_of_table(text),
                                            layout.header.cells.empty() ? "no header" : columns),
                                options.missing.value_or(Missing::forbid));
  reading.sense_in_doubt = doubt_of_sense(layout.header.key(layout.value));
  return reading;
}

AuctionReading read_bid_csv(const Text& text, const ReadOptions& options) {
  CellTable table(text, CellTable::Style::list, rate_list_row);
  ListRows rows(table, options);
  const ListLayout& layout = rows.layout;
  BookDraft draft(options);
  BidRows bids(layout, options, draft);
  ListDraft list = rows.read([&](const Record& row) { return bids.add(row); });
  draft.fill_in(std::move(list));
  draft.check_bidders();
  note_defaults(layout, table.head(), options, draft);
  draft.book.sense_in_doubt = doubt_of_sale(layout);
  if (const std::string_view values = layout.header.cell(layout.value);
      !draft.book.sense_in_doubt && is_cost(values) && role_of(values) != Role::value) {
    draft.notes.push_back(
        fmt::format("the highest values win without {}, though they are headed {}",
                    option_name("procure"), quote(values)));
  }
  return std::move(draft).finish(
      fmt::format("{} with columns {}, {}{} and {}", kind_of_table(text),
                  rows.heading(layout.bidder.value_or(0)), rows.heading(layout.value),
                  layout.units ? ", " + rows.heading(*layout.units) : "",
                  layout.members ? rows.heading(*layout.members) : "one for each good"),
      options.bids.value_or(Bids::exclusive));
}

}  // namespace coalix::detail
