#include "io/cells/headings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <coalix/error.hpp>
#include <ranges>
#include <tuple>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/text.hpp"

namespace coalix::detail {
namespace {

constexpr auto kRoleWords = std::to_array<std::pair<Role, std::string_view>>(
    {{Role::coalition,
      "|coalition|coalitions|members|member|agents|agent|players|player|team|teams|group|groups|"
      "subset|subsets|route|routes|"},
     {Role::bundle,
      "|bundle|package|goods|items|lots|licenses|licences|good|item|lot|set|sets|combination|"},
     {Role::value, "|value|price|amount|valuation|bidvalue|bidprice|bidamount|"},
     {Role::score,
      "|weight|weights|score|w|values|worth|payoff|utility|gain|profit|saving|savings|"},
     {Role::bid, "|bid|"},
     {Role::bidder, "|bidder|biddername|bidderid|buyer|"},
     {Role::supplier, "|supplier|carrier|vendor|suppliername|carriername|supplierid|carrierid|"},
     {Role::lane, "|lanes|lane|"},
     {Role::ask, "|cost|ask|costs|totalcost|askprice|askingprice|"},
     {Role::id, "|bidid|bidnumber|bidno|id|"},
     {Role::units, "|quantity|qty|units|"},
     {Role::source, "|source|from|src|origin|node1|agent1|name1|"},
     {Role::target, "|target|to|dst|destination|node2|agent2|name2|"},
     {Role::permit,
      "|feasible|valid|allowed|eligible|possible|admissible|permitted|viable|compliant|"},
     {Role::ban,
      "|infeasible|invalid|forbidden|excluded|withdrawn|cancelled|canceled|disqualified|"},
     {Role::remark,
      "|round|won|win|wins|winner|winning|accepted|active|status|selected|chosen|optimal|stable|"
      "connected|flag|note|notes|comment|comments|remark|remarks|type|label|timeset|timestamp|date|"
      "year|color|colour|key|"}});

/// Its role, and its place among that role's words.
std::pair<Role, std::size_t> ranked_role(std::string_view heading) {
  if (heading.empty() || is_digit(heading.front())) return {};
  const std::string word = plain_heading(heading);
  for (const auto& [role, words] : kRoleWords) {
    if (is_among(word, words)) return {role, words.find('|' + word + '|')};
    if (role >= Role::permit && word.starts_with("is") && is_among(word.substr(2), words)) {
      return {role, 0};
    }
  }
  return {};
}

std::size_t unique_column(const Record& header, std::size_t column) {
  if (std::ranges::count(header.cells, header.cells[column]) == 1) return column;
  throw InputError(fmt::format("line {}: two columns are headed {}; rename one", header.line,
                               quote(header.cells[column])));
}

}  // namespace

std::string plain_heading(std::string_view heading) {
  std::string word = folded(heading.substr(0, heading.find_first_of("([", 1)));
  std::erase_if(word, [](char c) { return has(" _-.:?", c); });
  return word;
}

Role role_of(std::string_view heading) { return ranked_role(heading).first; }

bool is_cost(std::string_view heading) {
  if (lower_case(heading) == "c(s)") return true;
  const std::vector<std::string> words = words_in(heading);
  const auto has_any = [&](std::string_view list) {
    return std::ranges::any_of(words,
                               [&](const std::string& word) { return is_among(word, list); });
  };
  return has_any(
             "|cost|costs|totalcost|price|expense|expenses|distance|dist|length|km|miles|duration|"
             "time|minutes|hours|loss|penalty|error|dissimilarity|kosten|") &&
         !has_any("|saving|savings|saved|reduction|gain|benefit|profit|");
}

bool Headings::has(std::string_view heading) const {
  return !heading.empty() && is_among(plain_heading(heading), all);
}

std::optional<std::size_t> column_headed(const Record& header, Headings headings) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (headings.has(header.cells[i])) found.push_back(i);
  }
  if (found.size() < 2) return found.empty() ? std::nullopt : std::optional(found.front());
  const std::optional<std::size_t> named = column_named(header, headings.plainest);
  if (!named) {
    header.key(found[1]).fail(fmt::format("may mean {0}, like {1}; head the right one {0}",
                                          quote(headings.plainest), quote(header.cells[found[0]])));
  }
  return named;
}

std::vector<std::size_t> columns_with(const Record& header, std::initializer_list<Role> roles) {
  std::vector<std::pair<std::pair<Role, std::size_t>, std::size_t>> found;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const auto ranked = ranked_role(header.cells[i]);
    if (!header.cells[i].empty() && std::ranges::count(roles, ranked.first) > 0) {
      found.emplace_back(ranked, i);
    }
  }
  std::ranges::sort(found);
  const auto columns = found | std::views::values;
  return {columns.begin(), columns.end()};
}

std::optional<std::size_t> column_with(const Record& header, Role role) {
  const std::vector<std::size_t> columns = columns_with(header, {role});
  return columns.empty() ? std::nullopt : std::optional(unique_column(header, columns.front()));
}

std::optional<std::size_t> column_named(const Record& header, std::string_view name) {
  auto found = std::ranges::find(header.cells, trim(name));
  if (found == header.cells.end()) found = std::ranges::find(header.cells, folded(name), folded);
  if (found == header.cells.end()) return std::nullopt;
  return unique_column(header, found - header.cells.begin());
}

void ask_between(const Record& header, std::size_t one, std::size_t other, std::string_view what,
                 std::string_view option) {
  throw InputError(fmt::format("line {}: both {} and {} could hold the {}; choose with {}",
                               header.line, quote(header.cell(unique_column(header, one))),
                               quote(header.cell(other)), what, option_name(option)));
}

std::string list_headings(const Record& header) {
  constexpr int kMostListed = 20;
  return fmt::to_string(
      fmt::join(header.cells | std::views::take(kMostListed) | std::views::transform(quote), ", "));
}

}  // namespace coalix::detail
