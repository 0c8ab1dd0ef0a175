// The rows of a table with a coalition or a bid on each.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>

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
#include "io/formats/list_layout.hpp"

namespace coalix::detail {

class ListRows {
 public:
  ListRows(CellTable& table, const ReadOptions& options)
      : layout(find_list_layout(table.head(), options)),
        commas_likely(table.delimiter() == ';'),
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
    list.values = std::move(values_).finish(commas_likely, notes_);
    if (ticks && options_.names.empty() && !options_.goods) check_no_flag(list, layout.header.line);
    list.notes.insert(list.notes.begin(), notes_.begin(), notes_.end());
    return list;
  }

  [[nodiscard]] std::string heading(std::size_t column) const {
    return quote(layout.header.cell(column));
  }

  const ListLayout layout;
  std::vector<KeyText> keys;
  /// As for a NumberColumn. Another column may show that they are not.
  bool commas_likely;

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
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
      if (layout.is_beside_members(i)) header.cells[i] = {};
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

inline std::string_view kind_of_table(const Text& text) {
  if (!text.lines.empty()) return "JSON";
  return text.is_tabbed ? "a sheet" : "CSV";
}

}  // namespace coalix::detail
