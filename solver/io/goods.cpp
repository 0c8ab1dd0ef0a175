#include "io/goods.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <functional>
#include <numeric>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/name_review.hpp"
#include "io/cells/names.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/table.hpp"
#include "io/cells/units.hpp"
#include "io/file_names.hpp"
#include "model/book.hpp"

namespace coalix::detail {
namespace {

constexpr Headings kReserves{"reserve", "|reserve|reserveprice|reserveperunit|reserveperlot|"};
constexpr Headings kRestocks{"restock", "|restock|restockrate|restockprobability|restockchance|"};

class GoodsSheet {
 public:
  explicit GoodsSheet(const AttributeTable& table) : table_(table) {
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      rows_.push_back({table.lines.empty() ? i + 1 : table.lines[i],
                       {table.rows[i].begin(), table.rows[i].end()},
                       {}});
    }
    const auto header = std::ranges::find_if(rows_, [](const Record& row) {
      return std::ranges::any_of(row.cells, std::bind_front(&Headings::has, kGoodHeadings));
    });
    if (header == rows_.end() || header + 1 == rows_.end()) {
      throw InputError("found no goods; head their column 'good', beside 'quantity'");
    }
    header_ = *header;
    rows_.erase(rows_.begin(), header + 1);
  }

  GoodsTable read(bool restocks) && {
    read_names();
    const auto quantities = column(kQuantityHeadings);
    for (std::size_t i = 0; i < rows_.size() && quantities; ++i) {
      if (rows_[i].cell(*quantities).empty()) continue;
      goods_.stock[i].quantity = units_in(rows_[i].key(*quantities), 0);
    }
    for (std::size_t i = 0;
         const std::optional<double> reserve : amounts(kReserves, kLargestValue)) {
      goods_.stock[i++].reserve = reserve;
    }
    if (restocks) {
      for (std::size_t i = 0; const std::optional<double> chance : amounts(kRestocks, 1)) {
        goods_.stock[i++].restock = chance.value_or(0);
      }
    }
    for (std::size_t i = 0; i < header_.cells.size(); ++i) {
      if (header_.cells[i].empty() || std::ranges::count(used_, i) > 0) continue;
      const auto counts = [i](const Record& row) { return whole_in(row.cell(i)).has_value(); };
      if (!quantities && std::ranges::all_of(rows_, counts)) {
        header_.key(i).fail(
            "may count the units; if so head it 'quantity', and otherwise add such a column");
      }
      goods_.notes.push_back(fmt::format("the column {} of {} was not read",
                                         quote(header_.cells[i]), option_name("goods")));
    }
    return std::move(goods_);
  }

 private:
  std::optional<std::size_t> column(Headings headings) {
    const std::optional<std::size_t> found = column_headed(header_, headings);
    if (found) used_.push_back(*found);
    return found;
  }

  void read_names() {
    const std::size_t names = column(kGoodHeadings).value_or(0);
    NameIndex index({}, kMaxListedAgents, "good");
    for (int next = 0; const Record& row : rows_) {
      const KeyText name = row.key(names);
      if (row.cells.size() > header_.cells.size()) {
        name.fail("has more cells than there are headings; put quotes round a cell with a comma");
      }
      if (name.text.empty()) {
        throw InputError(fmt::format("line {}: the row names no good", row.line));
      }
      if (is_among(plain_heading(name.text), "|total|totals|sum|")) {
        name.fail("looks like a row of totals; remove it");
      }
      if (index.agent(name.text, name) != next++) name.fail("comes twice; give each good one row");
    }
    goods_.names = index.names();
    goods_.stock.resize(rows_.size());
  }

  /// One for each row, which is nothing where its cell is blank.
  std::vector<std::optional<double>> amounts(Headings wanted, double most) {
    std::vector<std::optional<double>> all(rows_.size());
    const std::optional<std::size_t> place = column(wanted);
    NumberColumn numbers("give a number, or leave it blank");
    std::vector<std::size_t> filled;
    for (std::size_t i = 0; i < rows_.size() && place; ++i) {
      if (rows_[i].cell(*place).empty()) continue;
      if (most == 1) check_percent(header_.key(*place), rows_[i].cell(*place));
      numbers.add(rows_[i].cell(*place), rows_[i].line);
      filled.push_back(i);
    }
    for (std::size_t k = 0;
         const double amount : std::move(numbers).finish(table_.has_semicolons, goods_.notes)) {
      const std::size_t i = filled[k++];
      if (amount < 0 || !(amount <= most)) {
        rows_[i].key(place.value_or(0)).fail(fmt::format("is not from 0 to {}", most));
      }
      all[i] = amount;
    }
    return all;
  }

  const AttributeTable& table_;
  Record header_;
  std::vector<Record> rows_;
  std::vector<std::size_t> used_;
  GoodsTable goods_;
};

/// Of each of the book's goods in the table.
std::vector<int> places_in(const GoodsTable& table, const Book& book) {
  std::vector<int> places(book.goods.size());
  if (book.goods.size() == table.names.size() && std::ranges::all_of(book.goods, is_digits) &&
      std::ranges::none_of(table.names, is_digits)) {
    std::iota(places.begin(), places.end(), 0);
    return places;
  }
  const NameIndex index(table.names, kMaxListedAgents, "good", "goods");
  std::ranges::transform(book.goods, places.begin(), [&](const std::string& name) {
    if (const std::optional<int> place = index.find(name)) return *place;
    throw InputError("the auction " + index.unknown(name));
  });
  return places;
}

std::vector<UnitLimit> find_units(std::span<const std::string> texts, const Auction& auction,
                                  std::string_view option, bool needs_good) {
  std::vector<UnitLimit> found;
  if (texts.empty()) return found;
  const NameIndex index = NameIndex::of_auction(auction.goods());
  for (const std::string_view text : texts) {
    const std::size_t equals = text.rfind('=');
    const std::optional<int> units = parse_whole<int>(trim(text.substr(equals + 1)));
    if (!units || *units < 0 || (needs_good && equals == std::string_view::npos)) {
      throw InputError(fmt::format("{} takes {}, for a whole number of 0 or more, not {}",
                                   option_name(option), needs_good ? "GOOD=N" : "K or GOOD=K",
                                   quote(text)));
    }
    UnitLimit& limit = found.emplace_back(UnitLimit{*units});
    if (equals == std::string_view::npos) continue;
    const std::string_view name = trim(text.substr(0, equals));
    limit.good = index.find(name);
    if (!limit.good) throw InputError(option_name(option) + ' ' + index.unknown(name));
  }
  return found;
}

}  // namespace

GoodsTable goods_in(const AttributeTable& table, const ReadOptions& options) {
  return GoodsSheet(table).read(options.requests);
}

GoodsTable read_goods(const std::string& path, const ReadOptions& options) {
  std::vector<std::string> notes;
  const auto encoding = FileName(path).is_workbook() ? std::nullopt : options.encoding;
  GoodsTable goods =
      goods_in(read_attributes(path, {.encoding = encoding, .poll = options.poll}, notes), options);
  goods.notes.insert(goods.notes.begin(), notes.begin(), notes.end());
  return goods;
}

Auction with_goods(const Auction& auction, const GoodsTable& table) {
  Book book = Book::of(auction);
  const std::vector<int> places = places_in(table, book);
  if (!book.tables.empty() &&
      (places.size() < table.names.size() || !std::ranges::is_sorted(places))) {
    throw InputError(option_name("goods") +
                     " must have the goods of complete valuations in their order");
  }
  for (Bid& bid : book.bids) {
    for (int& good : bid.goods) good = places[good];
    if (const std::optional<int> twice = sort_goods(bid)) {
      throw InputError(fmt::format("two goods are called {}", quote(table.names[*twice])));
    }
  }
  book.goods = table.names;
  book.stock = table.stock;
  return std::move(book).wrap();
}

std::vector<UnitLimit> find_unit_limits(std::span<const std::string> limits,
                                        const Auction& auction) {
  return find_units(limits, auction, "max_units", false);
}

UnitsLeft find_units_left(std::span<const std::string> counts, const Auction& auction) {
  UnitsLeft left;
  for (const auto& [units, good] : find_units(counts, auction, "left", true)) {
    const int named = good.value_or(0);
    if (left.emplace(named, units).second) continue;
    throw InputError(
        fmt::format("{} has {} twice", option_name("left"), quote(auction.goods()[named])));
  }
  return left;
}

}  // namespace coalix::detail
