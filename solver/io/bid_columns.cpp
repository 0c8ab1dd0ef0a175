#include "io/bid_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <deque>
#include <set>
#include <span>

#include "io/csv_sample.hpp"
#include "io/numbers.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

using Words = std::initializer_list<std::string_view>;

/// "Bid ID", "bid_id" and "BidId" are all "bidid".
std::string plain(std::string_view heading) {
  std::string word = lower_case(heading);
  std::erase_if(word, [](char c) { return has(" _-.", c) || has(kNoBreakSpace, c); });
  return word;
}

/// The columns with any of these headings, in the order of the words.
std::vector<std::size_t> headed(const Record& header, Words words) {
  std::vector<std::size_t> columns;
  for (const std::string_view word : words) {
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
      if (plain(header.cells[i]) == word) columns.push_back(i);
    }
  }
  return columns;
}

std::optional<std::size_t> first_headed(const Record& header, Words words) {
  const std::vector<std::size_t> columns = headed(header, words);
  if (columns.empty()) return std::nullopt;
  check_unique(header, columns.front());
  return columns.front();
}

/// Whether a column plainly holds no amounts: it has words, or numbers that count up by one, for
/// the file or for each bidder.
bool holds_ids(std::span<const Record> rows, std::size_t column) {
  std::size_t words = 0;
  std::int64_t highest = -1;
  bool counts = true;
  for (const Record& row : rows) {
    const std::string_view cell = row.cell(column);
    if (!is_number(cell)) {
      words += !cell.empty() && (is_upper(cell.front()) || is_lower(cell.front())) ? 1 : 0;
      continue;
    }
    const std::int64_t number = parse_whole<int>(cell).value_or(-1);
    counts = counts && number >= 0 && number <= std::max<std::int64_t>(highest + 1, 1);
    highest = std::max(highest, number);
  }
  return rows.empty() || 2 * words > rows.size() || (counts && highest >= 0);
}

bool are_distinct(std::span<const Record> rows, std::size_t column) {
  std::set<std::string_view> seen;
  return std::ranges::all_of(rows, [&](const Record& row) {
    return is_digits(row.cell(column)) && seen.insert(row.cell(column)).second;
  });
}

/// "Bid" is the amount in some files and the id in others.
std::optional<std::size_t> find_values(const Record& header, std::span<const Record> rows) {
  std::vector<std::size_t> columns = headed(
      header, {"value", "price", "amount", "valuation", "bidvalue", "bidprice", "bidamount"});
  const std::optional<std::size_t> bid = first_headed(header, {"bid"});
  if (bid && (columns.empty() || !holds_ids(rows, *bid))) columns.push_back(*bid);
  if (columns.empty()) return std::nullopt;
  if (columns.size() == 1) return columns.front();
  check_unique(header, columns.front());
  throw InputError(
      fmt::format("line {}: both {} and {} could hold the values; choose with --value-column",
                  header.line, quote(header.cells[columns[0]]), quote(header.cells[columns[1]])));
}

std::optional<BidColumns> under(const Sample& sample, std::size_t row,
                                const AuctionReadOptions& options) {
  const Record& header = sample.rows[row];
  const auto rows = std::span(sample.rows).subspan(row + 1);
  const auto bidder = first_headed(header, {"bidder", "biddername", "bidderid", "buyer"});
  if (!bidder) return std::nullopt;
  const auto value = options.value_column ? find_heading(header, *options.value_column)
                                          : find_values(header, rows);
  if (!value || value == bidder) return std::nullopt;
  check_unique(header, *value);
  const auto bundle = first_headed(header, {"bundle", "package", "goods", "items", "lots",
                                            "licenses", "licences", "good", "item", "lot"});
  const auto id = first_headed(header, {"bidid", "bidnumber", "bidno", "id", "bid"});
  // Beside values that were chosen by name, "bid" may be a second column of amounts.
  const bool has_ids =
      id && id != value &&
      (plain(header.cells[*id]) != "bid" || holds_ids(rows, *id) || are_distinct(rows, *id));
  return BidColumns{under_header(sample.delimiter, header, bundle, *value), *bidder,
                    has_ids ? id : std::nullopt,
                    first_headed(header, {"quantity", "qty", "units"})};
}

}  // namespace

BidColumns find_bid_columns(std::string_view text, const AuctionReadOptions& options) {
  std::deque<Sample> samples;
  for (const char delimiter : kDelimiters) {
    const Sample& sample = samples.emplace_back(text, delimiter);
    for (std::size_t row = 0; row < sample.rows.size(); ++row) {
      if (auto columns = under(sample, row, options)) return *columns;
    }
  }
  const Sample& best = *std::ranges::max_element(samples, {}, &Sample::score);
  const auto header =
      std::ranges::find_if(best.rows, [](auto& row) { return filled_cells(row) > 1; });
  if (header == best.rows.end()) {
    throw InputError(
        "found no columns of bidders, bundles and values, split by commas, semicolons or tabs");
  }
  throw InputError(fmt::format(
      "line {}: looked for columns headed 'bidder' and {}, and found {}; add or mend the header, "
      "or choose the values with --value-column",
      header->line, options.value_column ? quote(*options.value_column) : "'bid' or 'value'",
      list_headings(*header)));
}

}  // namespace coalix::detail
