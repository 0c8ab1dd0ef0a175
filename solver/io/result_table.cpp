#include "io/result_table.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <map>

#include "io/cells/headings.hpp"
#include "io/cells/key_syntax.hpp"
#include "io/cells/table.hpp"

namespace coalix::detail {
namespace {

int rate_as_result_header(const Record& row) {
  return row.cells.size() > 1 && (column_named(row, "agent") || column_named(row, "bidder")) ? 1
                                                                                             : 0;
}

/// Calls visit(row, header) for each row below the first that has both headings. No row may leave
/// those two columns blank.
void for_each_result_row(const Text& text, std::string_view first, std::string_view second,
                         auto visit) {
  CellTable table(text, CellTable::Style::list, rate_as_result_header);
  std::vector<std::string> notes;
  for (Record header; table.next(header, notes);) {
    const std::optional<std::size_t> one = column_named(header, first);
    const std::optional<std::size_t> other = column_named(header, second);
    if (!one || !other) continue;
    for (Record row; table.next(row, notes);) {
      if (row.cell(*one).empty() || row.cell(*other).empty()) {
        row.fail(fmt::format("needs both its {} and its {}", first, second));
      }
      visit(row.cell(*one), row.cell(*other), row, header);
    }
    return;
  }
  throw InputError(fmt::format(
      "this is neither a result's JSON nor a table with the columns {} and {}, as -o writes", first,
      second));
}

}  // namespace

std::vector<reference::ClaimedCoalition> parse_partition_table(const Text& text) {
  std::vector<reference::ClaimedCoalition> coalitions;
  std::map<std::string, std::size_t> places;
  const auto add = [&](std::string_view agent, std::string_view label, const auto&...) {
    const auto [place, is_new] = places.try_emplace(folded(label), coalitions.size());
    if (is_new) coalitions.emplace_back();
    coalitions[place->second].members.emplace_back(agent);
  };
  for_each_result_row(text, "agent", "coalition", add);
  return coalitions;
}

std::vector<reference::ClaimedWinner> parse_winner_table(const Text& text) {
  std::vector<reference::ClaimedWinner> winners;
  const auto add = [&](std::string_view bidder, std::string_view bid, const Record& row,
                       const Record& header) {
    MemberNames goods;
    if (const auto column = column_named(header, "goods")) {
      split_names(unwrap_key(row.cell(*column)), goods);
    }
    std::erase(goods, "");
    winners.push_back({std::string(bidder), std::string(bid), {goods.begin(), goods.end()}});
  };
  for_each_result_row(text, "bidder", "bid", add);
  return winners;
}

}  // namespace coalix::detail
