#include "api/list_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "model/wide_rules.hpp"

namespace coalix::detail {
namespace {

bool is_allowed(const Column& column, const WideRules& rules) {
  return column.value != kForbidden && rules.breaches(column.members) == 0;
}

/// What is wrong with all of an agent's columns, as the end of a sentence about each of them.
std::string common_fault(const Game& game, const Columns& hers, const Options& options) {
  const auto bars_all = [&](const Options& rule) {
    return allowed_columns(game.agents(), hers, rule).size() == 0;
  };
  if (options.min_size && bars_all({.min_size = options.min_size})) {
    return fmt::format("has fewer than {}", format_count(*options.min_size, "member"));
  }
  if (options.max_size && bars_all({.max_size = options.max_size})) {
    return fmt::format("has more than {}", format_count(*options.max_size, "member"));
  }
  for (const std::vector<int>& group : options.together) {
    if (!bars_all({.together = {group}})) continue;
    return fmt::format("splits {}, who must be together", format_members(group, game));
  }
  for (const std::vector<int>& group : options.apart) {
    if (!bars_all({.apart = {group}})) continue;
    return fmt::format("joins two of {}, who must be apart", format_members(group, game));
  }
  for (const Quota& quota : options.quota) {
    if (bars_all({.quota = {quota}})) return "misses the " + format_quota(quota, game);
  }
  if (bars_all({.connected = options.connected})) return "is not connected in the graph";
  return "breaks one rule or another";
}

}  // namespace

Columns allowed_columns(int agents, const Columns& columns, const Options& options) {
  const WideRules rules(agents, options);
  Columns allowed;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (is_allowed(columns[j], rules)) allowed.add(columns[j].members, columns[j].value, j);
  }
  return allowed;
}

std::optional<std::string> describe_stranded(const Game& game, const Columns& columns,
                                             const Columns& allowed, const Options& options) {
  std::vector<bool> covered(game.agents());
  for (const Column column : allowed.all()) {
    for (const int agent : column.members) covered[agent] = true;
  }
  const auto agent = std::ranges::find(covered, false) - covered.begin();
  if (agent == game.agents()) return std::nullopt;

  Columns hers;
  for (const Column column : columns.all()) {
    if (column.value != kForbidden && std::ranges::binary_search(column.members, agent)) {
      hers.add(column.members, column.value, column.id);
    }
  }
  const std::string name = quote(game.names()[agent]);
  if (hers.size() == 0) return fmt::format("agent {} is in no allowed coalition", name);
  return fmt::format("agent {} is in no allowed coalition: each one that is listed {}", name,
                     common_fault(game, hers, options));
}

std::optional<std::string> describe_breach(const Game& game, const Columns& columns,
                                           const Options& options) {
  const WideRules rules(game.agents(), options);
  for (const Column column : columns.all()) {
    if (is_allowed(column, rules)) continue;
    Columns alone;
    alone.add(column.members, column.value, column.id);
    return fmt::format("{} {}", format_some_agents(column.members, game.names()),
                       common_fault(game, alone, options));
  }
  return std::nullopt;
}

std::string format_quota(const Quota& quota, const Game& game) {
  return fmt::format(
      "quota {}:{}..{}",
      quota.name.empty() ? format_some_agents(quota.agents, game.names()) : printable(quota.name),
      quota.least, quota.most < Quota().most ? fmt::to_string(quota.most) : "");
}

std::string format_members(std::span<const int> members, const Game& game) {
  const auto name = [&](int agent) { return std::string_view(game.names()[agent]); };
  return fmt::format("{{{}}}", fmt::join(members | std::views::transform(name), ", "));
}

}  // namespace coalix::detail
