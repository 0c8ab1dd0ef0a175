#include "api/list_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace coalix::detail {
namespace {

/// Counts how many of a coalition's members are in each of some groups.
class GroupCounter {
 public:
  GroupCounter(int agents, const std::vector<std::vector<int>>& groups)
      : groups_of_(groups.empty() ? 0 : agents), sizes_(groups.size()), hits_(groups.size()) {
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (const int agent : groups[group]) {
        std::vector<std::size_t>& hers = groups_of_.at(agent);
        if (!hers.empty() && hers.back() == group) continue;
        hers.push_back(group);
        ++sizes_[group];
      }
    }
  }

  /// Whether is_broken(members in the group, size of the group) for any group that it meets.
  bool any(std::span<const int> members, auto is_broken) {
    if (groups_of_.empty()) return false;
    for (const int agent : members) {
      for (const std::size_t group : groups_of_[agent]) ++hits_[group];
    }
    bool broken = false;
    for (const int agent : members) {
      for (const std::size_t group : groups_of_[agent]) {
        const int hits = std::exchange(hits_[group], 0);
        broken = broken || (hits > 0 && is_broken(hits, sizes_[group]));
      }
    }
    return broken;
  }

 private:
  std::vector<std::vector<std::size_t>> groups_of_;
  std::vector<int> sizes_;
  std::vector<int> hits_;
};

class AgentGraph {
 public:
  AgentGraph(int agents, std::span<const std::pair<int, int>> edges)
      : neighbours_(agents), unreached_(agents) {
    for (const auto& [a, b] : edges) {
      neighbours_.at(a).push_back(b);
      neighbours_.at(b).push_back(a);
    }
  }

  bool connects(std::span<const int> members) {
    for (const int agent : members.subspan(1)) unreached_[agent] = true;
    reached_.assign(1, members.front());
    for (std::size_t i = 0; i < reached_.size() && reached_.size() < members.size(); ++i) {
      for (const int next : neighbours_[reached_[i]]) {
        if (!unreached_[next]) continue;
        unreached_[next] = false;
        reached_.push_back(next);
      }
    }
    for (const int agent : members) unreached_[agent] = false;
    return reached_.size() == members.size();
  }

 private:
  std::vector<std::vector<int>> neighbours_;
  std::vector<bool> unreached_;
  std::vector<int> reached_;
};

class RuleFilter {
 public:
  RuleFilter(int agents, const Options& options)
      : least_(options.min_size.value_or(1)),
        most_(options.max_size.value_or(agents)),
        together_(agents, options.together),
        apart_(agents, options.apart),
        graph_(options.connected ? std::make_unique<AgentGraph>(agents, *options.connected)
                                 : nullptr) {}

  bool allows(const Column& column) {
    const auto size = std::ssize(column.members);
    return column.value != kForbidden && size >= least_ && size <= most_ &&
           !together_.any(column.members, [](int hits, int all) { return hits < all; }) &&
           !apart_.any(column.members, [](int hits, int) { return hits > 1; }) &&
           (!graph_ || graph_->connects(column.members));
  }

 private:
  int least_;
  int most_;
  GroupCounter together_;
  GroupCounter apart_;
  std::unique_ptr<AgentGraph> graph_;
};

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
  if (bars_all({.connected = options.connected})) return "is not connected in the graph";
  return "breaks one rule or another";
}

}  // namespace

Columns allowed_columns(int agents, const Columns& columns, const Options& options) {
  RuleFilter filter(agents, options);
  Columns allowed;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (filter.allows(columns[j])) allowed.add(columns[j].members, columns[j].value, j);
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
  RuleFilter filter(game.agents(), options);
  for (const Column column : columns.all()) {
    if (filter.allows(column)) continue;
    Columns alone;
    alone.add(column.members, column.value, column.id);
    return fmt::format("{} {}", format_some_agents(column.members, game.names()),
                       common_fault(game, alone, options));
  }
  return std::nullopt;
}

std::string format_members(std::span<const int> members, const Game& game) {
  const auto name = [&](int agent) { return std::string_view(game.names()[agent]); };
  return fmt::format("{{{}}}", fmt::join(members | std::views::transform(name), ", "));
}

}  // namespace coalix::detail
