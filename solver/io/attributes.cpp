#include "io/attributes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/names.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/table.hpp"

namespace coalix::detail {
namespace {

constexpr std::size_t kMostValuesShown = 12;

int rate_as_attributes(const Record& row) { return row.cells.size() > 1 ? 1 : 0; }

struct WrittenQuota {
  std::string_view column;
  std::string_view value;
  Quota quota;
};

WrittenQuota parse_quota(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::size_t colon = text.rfind(':');
  const std::size_t dots = text.rfind("..");
  const auto limit = [](std::string_view number, int otherwise) {
    return trim(number).empty() ? otherwise : parse_whole<int>(trim(number)).value_or(-1);
  };
  WrittenQuota written{{}, {}, {.least = -1}};
  if (equals < colon && colon < dots && dots != std::string_view::npos) {
    written = {trim(text.substr(0, equals)),
               trim(text.substr(equals + 1, colon - equals - 1)),
               {.least = limit(text.substr(colon + 1, dots - colon - 1), 0),
                .most = limit(text.substr(dots + 2), Quota().most)}};
  }
  if (written.quota.least < 0 || written.quota.most < 0) {
    throw InputError(
        fmt::format("{} takes COLUMN=VALUE:MIN..MAX, as in role=lead:1..2 or role=lead:..1, not {}",
                    option_name("quota"), quote(text)));
  }
  if (written.quota.most < written.quota.least) {
    throw InputError(
        fmt::format("{} {} has its MIN above its MAX", option_name("quota"), quote(text)));
  }
  return written;
}

class Attributes {
 public:
  /// Rows above the first with two cells are titles.
  Attributes(const AttributeTable& table, const Game& game) : table_(table) {
    while (header_ < table.rows.size() && table.rows[header_].size() < 2) ++header_;
    if (header_ == table.rows.size()) {
      fail("needs a column of names and another, each with a heading");
    }
    find_agents(game);
  }

  [[nodiscard]] Quota find(std::string_view text) const {
    auto [heading, value, quota] = parse_quota(text);
    const std::size_t column = column_of(heading);
    const std::string wanted = folded(value);
    std::set<std::string> others;
    for (int agent = 0; const std::size_t row : rows_) {
      if (folded(cell(row, column)) == wanted) quota.agents.push_back(agent);
      if (others.size() < kMostValuesShown) others.insert(quote(cell(row, column)));
      ++agent;
    }
    if (quota.agents.empty()) {
      fail(fmt::format("has nobody whose {} is {}, but has {}", quote(heading), quote(value),
                       fmt::join(others, ", ")));
    }
    quota.name = fmt::format("{}={}", heading, value);
    return quota;
  }

 private:
  [[noreturn]] static void fail(std::string_view fault) {
    throw InputError(fmt::format("{} {}", option_name("attributes"), fault));
  }

  [[noreturn]] void fail_at(std::size_t row, std::string_view fault) const {
    if (table_.lines.empty()) fail(fault);
    throw InputError(
        fmt::format("line {} of {} {}", table_.lines[row], option_name("attributes"), fault));
  }

  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    return column < table_.rows[row].size() ? table_.rows[row][column] : std::string_view();
  }

  [[nodiscard]] std::size_t column_of(std::string_view heading) const {
    const std::vector<std::string>& headings = table_.rows[header_];
    const auto count = std::ranges::count(headings, folded(heading), folded);
    if (count != 1) {
      fail(fmt::format("has {} {}: its headings are {}",
                       count > 1 ? "several columns" : "no column", quote(heading),
                       printable(fmt::to_string(fmt::join(headings, ", ")))));
    }
    return std::ranges::find(headings, folded(heading), folded) - headings.begin();
  }

  /// The column that names most of them. Among equals it must be clear from the headings.
  [[nodiscard]] std::size_t column_of_names(const NameIndex& index) const {
    const std::vector<std::string>& headings = table_.rows[header_];
    std::vector<std::pair<std::size_t, bool>> merits;
    for (std::size_t column = 0; column < headings.size(); ++column) {
      std::set<int> named;
      for (std::size_t row = header_ + 1; row < table_.rows.size(); ++row) {
        if (const std::optional<int> agent = index.find(cell(row, column))) named.insert(*agent);
      }
      merits.emplace_back(named.size(), is_among(folded(headings[column]), "|agent|name|"));
    }
    const auto best = std::ranges::max_element(merits);
    if (best->first > 0 && std::ranges::count(merits, *best) > 1) {
      fail("has several columns that could name the agents; head the right one 'agent'");
    }
    return best - merits.begin();
  }

  void find_agents(const Game& game) {
    const NameIndex index = NameIndex::of_game(game.names());
    const std::size_t names = column_of_names(index);
    rows_.assign(game.agents(), header_);
    for (std::size_t row = header_ + 1; row < table_.rows.size(); ++row) {
      const std::string_view name = cell(row, names);
      if (table_.rows[row].size() > table_.rows[header_].size()) {
        fail_at(row,
                "has more cells than there are headings; put quotes round a cell with a comma");
      }
      const std::optional<int> agent = index.find(name);
      if (!agent) fail_at(row, index.unknown(name));
      if (std::exchange(rows_[*agent], row) != header_) {
        fail_at(row, fmt::format("names {} again", quote(name)));
      }
    }
    std::vector<int> missing;
    for (int agent = 0; agent < game.agents(); ++agent) {
      if (rows_[agent] == header_) missing.push_back(agent);
    }
    if (!missing.empty()) {
      fail(fmt::format("has no row for {} below its headings",
                       format_some_agents(missing, game.names())));
    }
  }

  const AttributeTable& table_;
  std::size_t header_ = 0;
  /// Each agent's.
  std::vector<std::size_t> rows_;
};

}  // namespace

AttributeTable read_attributes(const std::string& path, const ReadOptions& options,
                               std::vector<std::string>& notes) {
  return parse_attributes(unpack(open_file(path, options.poll), path, options), options, notes);
}

AttributeTable parse_attributes(const FileBytes& file, const ReadOptions& options,
                                std::vector<std::string>& notes) {
  CellTable cells({as_utf8(file.bytes), file.is_tabbed}, CellTable::Style::list,
                  rate_as_attributes);
  AttributeTable table{.rows = {}, .has_semicolons = cells.delimiter() == ';'};
  for (Record row; cells.next(row, notes);) {
    if (table.rows.size() % kPollInterval == 0) options.poll();
    table.rows.emplace_back(row.cells.begin(), row.cells.end());
    table.lines.push_back(row.line);
  }
  return table;
}

std::vector<Quota> find_quotas(std::span<const std::string> quotas, const AttributeTable& table,
                               const Game& game) {
  const Attributes attributes(table, game);
  std::vector<Quota> found;
  for (const std::string& quota : quotas) found.push_back(attributes.find(quota));
  return found;
}

}  // namespace coalix::detail
