#include "io/bid_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <coalix/error.hpp>
#include <deque>
#include <set>
#include <span>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/csv_sample.hpp"
#include "io/csv_ticks.hpp"
#include "io/numbers.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

using Words = std::span<const std::string_view>;

template <class... Text>
constexpr auto list(const Text&... text) {
  return std::array{std::string_view(std::data(text))...};
}

constexpr auto kBidderWords = list("bidder", "biddername", "bidderid", "buyer");
constexpr auto kValueWords =
    list("value", "price", "amount", "valuation", "bidvalue", "bidprice", "bidamount");
constexpr auto kBidWords = list("bid");
constexpr auto kBundleWords = list("bundle", "package", "goods", "items", "lots", "licenses",
                                   "licences", "good", "item", "lot", "set", "combination");
constexpr auto kIdWords = list("bidid", "bidnumber", "bidno", "id", "bid");
constexpr auto kUnitWords = list("quantity", "qty", "units");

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

/// The columns beside `value` whose headings give them no role.
std::vector<std::size_t> unknown_columns(const Record& header, std::size_t value) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (i != value && !header.cells[i].empty()) columns.push_back(i);
  }
  for (const Words words :
       {Words(kBidderWords), Words(kBundleWords), Words(kIdWords), Words(kUnitWords)}) {
    for (const std::size_t known : headed(header, words)) std::erase(columns, known);
  }
  return columns;
}

/// A column that may have the values instead of `bid`, such as "Price (EUR)".
std::optional<std::size_t> rival_of_bid(const Record& header, std::span<const Record> rows,
                                        std::size_t bid) {
  for (const std::size_t column : unknown_columns(header, bid)) {
    const auto has_amount = [&](const Record& row) { return is_number(row.cell(column)); };
    const auto starts_heading = [&](std::string_view word) {
      return plain(header.cells[column]).starts_with(word);
    };
    if (std::ranges::any_of(rows, has_amount) && !holds_ticks(rows, column) &&
        (holds_ids(rows, bid) || std::ranges::any_of(kValueWords, starts_heading))) {
      return column;
    }
  }
  return std::nullopt;
}

/// "Bid" is the amount in some files and the id in others.
std::optional<std::size_t> find_values(const Record& header, std::span<const Record> rows) {
  std::vector<std::size_t> columns = headed(header, kValueWords);
  if (const std::optional<std::size_t> bid = first_headed(header, kBidWords)) {
    const auto rival = columns.empty() ? rival_of_bid(header, rows, *bid) : std::nullopt;
    if (columns.empty() || !holds_ids(rows, *bid)) columns.push_back(*bid);
    if (rival) columns.push_back(*rival);
  }
  if (columns.empty()) return std::nullopt;
  if (columns.size() == 1) return columns.front();
  check_unique(header, columns.front());
  throw InputError(fmt::format("line {}: both {} and {} could hold the values; choose with {}",
                               header.line, quote(header.cells[columns[0]]),
                               quote(header.cells[columns[1]]), option_name("value_column")));
}

/// A column headed "items" or "lot" may hold a count or a label, beside a column for each good.
std::optional<std::size_t> find_bundles(const Record& header, std::span<const Record> rows,
                                        std::size_t value, const AuctionReadOptions& options) {
  const std::optional<std::size_t> bundle = first_headed(header, kBundleWords);
  if (!bundle) return std::nullopt;
  const std::string heading = plain(header.cells[*bundle]);
  int ticks = 0;
  for (const std::size_t column : unknown_columns(header, value)) {
    const std::string other = plain(header.cells[column]);
    if (other.starts_with(heading) && is_digits(other.substr(heading.size())) &&
        !holds_ticks(rows, column)) {
      throw InputError(
          fmt::format("line {}: both {} and {} have goods; put a bid's goods in one cell, with "
                      "commas between them",
                      header.line, quote(header.cells[*bundle]), quote(header.cells[column])));
    }
    if (std::ranges::count(options.names, header.cells[column]) > 0) return std::nullopt;
    ticks += holds_ticks(rows, column) && !is_bookkeeping(header.cells[column]) ? 1 : 0;
  }
  const auto has_several = [&](const Record& row) {
    return row.cell(*bundle).find_first_of(",;+") != std::string_view::npos;
  };
  if (ticks < 2 || !options.names.empty() || std::ranges::any_of(rows, has_several)) return bundle;
  throw InputError(
      fmt::format("line {}: both {} and the columns of 0 and 1 could hold the bundles; name the "
                  "goods with {}",
                  header.line, quote(header.cells[*bundle]), option_name("names")));
}

std::optional<BidColumns> under(const Sample& sample, std::size_t row,
                                const AuctionReadOptions& options) {
  const Record& header = sample.rows[row];
  const auto rows = std::span(sample.rows).subspan(row + 1);
  const auto bidder = first_headed(header, kBidderWords);
  if (!bidder) return std::nullopt;
  const auto value = options.value_column ? find_heading(header, *options.value_column)
                                          : find_values(header, rows);
  if (!value || value == bidder) return std::nullopt;
  check_unique(header, *value);
  const auto bundle = find_bundles(header, rows, *value, options);
  const auto id = first_headed(header, kIdWords);
  // Beside values that were chosen by name, "bid" may be a second column of amounts.
  const bool has_ids =
      id && id != value &&
      (plain(header.cells[*id]) != "bid" || holds_ids(rows, *id) || are_distinct(rows, *id));
  return BidColumns{under_header(sample.delimiter, header, bundle, *value), *bidder,
                    has_ids ? id : std::nullopt, first_headed(header, kUnitWords)};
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
      "or choose the values with {}",
      header->line, options.value_column ? quote(*options.value_column) : "'bid' or 'value'",
      list_headings(*header), option_name("value_column")));
}

}  // namespace coalix::detail
