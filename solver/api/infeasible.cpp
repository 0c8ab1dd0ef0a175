#include "api/infeasible.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "api/list_rules.hpp"
#include "base/text.hpp"
#include "device/enumerable.hpp"
#include "device/ruled.hpp"
#include "device/ruled_view.hpp"

namespace coalix::detail {
namespace {

/// Looking for the cause should take no time worth noticing.
constexpr std::uint64_t kMostValuesToScan = bit(22);
constexpr int kMostAgentsToSolveAgain = 18;
constexpr std::size_t kMostRulesToTry = 64;

std::optional<std::string> sizes_against_counts(int agents, const Options& options) {
  const int min_size = options.min_size.value_or(1);
  const int max_size = options.max_size.value_or(agents);
  const int fewest = (agents - 1) / max_size + 1;
  const int most = agents / min_size;
  const std::string whom = format_count(agents, "agent");
  if (min_size > agents) return fmt::format("min-size {} is more than the {}", min_size, whom);
  if (min_size > max_size) {
    return fmt::format("min-size {} is above max-size {}", min_size, max_size);
  }
  if (fewest > most) {
    return fmt::format("no sizes from min-size {} to max-size {} add up to {}", min_size, max_size,
                       whom);
  }
  const CountRange count = count_of(options);
  if (count.least > agents) {
    return fmt::format("min-coalitions {} is more than the {}", count.least, whom);
  }
  if (count.least > count.most) {
    return fmt::format("min-coalitions {} is above max-coalitions {}", count.least, count.most);
  }
  if (count.least > most) {
    return fmt::format("min-coalitions {} with min-size {} needs more than the {}", count.least,
                       min_size, whom);
  }
  if (count.most < fewest) {
    return fmt::format("max-coalitions {} with max-size {} cannot hold {}", count.most, max_size,
                       whom);
  }
  return std::nullopt;
}

/// Each quota, like the sizes, allows only so many coalitions.
std::optional<std::string> quotas_against_counts(const Game& game, const WideRules& rules,
                                                 const Options& options) {
  for (std::size_t i = 0; i < rules.quotas.size(); ++i) {
    if (const auto [least, most] = rules.possible_counts(i + 1); least <= most) continue;
    const auto [least, most] = rules.possible_counts(i);
    return fmt::format("the {} counts {}, who cannot be shared out among {}{}",
                       format_quota(options.quota[i], game),
                       format_count(std::ranges::count(rules.quotas[i].counts, true), "agent"),
                       least < most ? fmt::format("{} to ", least) : "",
                       format_count(most, "coalition"));
  }
  return std::nullopt;
}

std::optional<std::string> rivals_against_others(const Game& game, const WideRules& rules) {
  std::map<int, std::vector<const std::vector<int>*>> groups_of_agent;
  for (const std::vector<int>& rivals : rules.apart) {
    std::map<int, int> first_of_group;
    for (const int agent : rivals) {
      groups_of_agent[agent].push_back(&rivals);
      const int other = first_of_group.try_emplace(rules.together[agent], agent).first->second;
      if (other == agent) continue;
      return fmt::format(
          "{} must be both together and apart",
          format_members(std::array{std::min(agent, other), std::max(agent, other)}, game));
    }
    if (rules.count.most == 1 && first_of_group.size() > 1) {
      return "max-coalitions 1 leaves no way to keep agents apart";
    }
  }
  if (rules.min_size == 1) return std::nullopt;
  for (const auto& [agent, groups] : groups_of_agent) {
    std::vector<bool> is_welcome(rules.agents, true);
    for (const std::vector<int>* rivals : groups) {
      for (const int rival : *rivals) is_welcome[rival] = rival == agent;
    }
    if (std::ranges::count(is_welcome, true) >= rules.min_size) continue;
    return fmt::format("agent {} must be apart from too many to reach min-size {}",
                       quote(game.names()[agent]), rules.min_size);
  }
  return std::nullopt;
}

std::optional<std::string> why_no_place(const Game& game, const WideRules& rules) {
  const Labelling islands = rules.islands();
  for (const std::vector<int>& group : groups_of(rules.together)) {
    const auto show = [&] { return format_some_agents(group, game.names()); };
    if (std::ssize(group) > rules.max_size) {
      return fmt::format("{} must be together, but max-size is {}", show(), rules.max_size);
    }
    if (std::ranges::any_of(group,
                            [&](int agent) { return islands[agent] != islands[group[0]]; })) {
      return fmt::format("{} must be together, but are not connected in the graph", show());
    }
  }
  for (const std::vector<int>& island : groups_of(islands)) {
    if (std::ssize(island) >= rules.min_size) continue;
    return fmt::format("agent {} is connected to too few to reach min-size {}",
                       quote(game.names()[island.front()]), rules.min_size);
  }
  return std::nullopt;
}

std::optional<std::string> too_many_groups(const Game& game, const WideRules& rules) {
  const CountRange count = rules.count;
  if (const int groups = std::ranges::max(rules.together) + 1; groups < count.least) {
    return fmt::format("those who must be together leave {}, fewer than min-coalitions {}",
                       format_count(groups, "group"), count.least);
  }
  if (const int islands = std::ranges::max(rules.islands()) + 1; islands > count.most) {
    return fmt::format("the graph has {} connected parts, more than max-coalitions {}", islands,
                       count.most);
  }
  for (std::vector<int> group : rules.apart) {
    std::ranges::sort(group);
    group.erase(std::ranges::unique(group).begin(), group.end());
    if (std::ssize(group) <= count.most) continue;
    return fmt::format("{} must be apart, but max-coalitions is {}", format_members(group, game),
                       count.most);
  }
  return std::nullopt;
}

/// The agents who are in some allowed coalition, or everyone if that would take long to find.
Mask placeable(const Source& game, const Rules& rules, Sense sense) {
  const auto source = under_rules(game, rules);
  const Mask all = first_agents(game.agents());
  if (game.agents() > kMaxAgents || game.home() == Home::gpu) return all;
  const std::optional<Enumerable> enumerable = Enumerable::of(*source);
  const std::uint64_t length = pass_length(*source);
  if (length > kMostValuesToScan) return all;

  Mask placed = 0;
  std::vector<Mask> coalitions;
  std::vector<double> values;
  for (std::uint64_t first = 0; first < length && placed != all; first += coalitions.size()) {
    coalitions.resize(std::min<std::uint64_t>(length - first, 1024));
    values.resize(coalitions.size());
    std::iota(coalitions.begin(), coalitions.end(), first);
    if (enumerable) enumerable->list(first, coalitions.size(), coalitions.data());
    source->gather(coalitions, sense, values.data());
    for (std::size_t i = 0; i < values.size(); ++i) {
      placed |= values[i] > kForbidden ? coalitions[i] : 0;
    }
  }
  return placed;
}

/// Each rule by itself, and what it is called.
std::vector<std::pair<std::string, Options>> single_rules(const Game& game,
                                                          const Options& options) {
  std::vector<std::pair<std::string, Options>> rules;
  for (const auto& [name, limit] : {std::pair{"min-size", &Options::min_size},
                                    {"max-size", &Options::max_size},
                                    {"min-coalitions", &Options::min_coalitions},
                                    {"max-coalitions", &Options::max_coalitions}}) {
    if (const std::optional<int> value = options.*limit) {
      rules.emplace_back(fmt::format("{} {}", name, *value), Options{}).second.*limit = value;
    }
  }
  if (options.connected) rules.emplace_back("connected", Options{.connected = options.connected});
  for (const std::vector<int>& group : options.together) {
    rules.emplace_back("together " + format_members(group, game), Options{.together = {group}});
  }
  for (const std::vector<int>& group : options.apart) {
    rules.emplace_back("apart " + format_members(group, game), Options{.apart = {group}});
  }
  for (const Quota& quota : options.quota) {
    rules.emplace_back(format_quota(quota, game), Options{.quota = {quota}});
  }
  for (auto& rule : rules) rule.second.minimize = options.minimize;
  return rules;
}

}  // namespace

std::optional<std::string> find_contradiction(const Game& game, const Options& options) {
  if (game.agents() == 0) {
    if (count_of(options).holds(0)) return std::nullopt;
    return "min-coalitions needs agents, and there are none";
  }
  if (auto reason = sizes_against_counts(game.agents(), options)) return reason;
  const WideRules rules(game.agents(), options);
  if (auto reason = quotas_against_counts(game, rules, options)) return reason;
  if (auto reason = rivals_against_others(game, rules)) return reason;
  if (auto reason = why_no_place(game, rules)) return reason;
  return too_many_groups(game, rules);
}

std::string explain_infeasible(const Game& game, const Options& options,
                               const std::function<bool(const Options&)>& is_feasible) {
  const Source& source = GameAccess::source(game);
  const Mask all = first_agents(game.agents());
  const auto stranded_under = [&](const Options& rules) {
    return all ^ placeable(source, rules_of(rules, game.agents()), sense_of(options));
  };
  std::string message = kNoPartition;
  const Mask stranded = stranded_under(options);
  if (stranded != 0) {
    message += fmt::format(": agent {} is in none", quote(game.names()[lowest_agent(stranded)]));
  }
  if (stranded == 0 && game.agents() > kMostAgentsToSolveAgain) return message;
  const auto fails = [&](const Options& rules) {
    return stranded != 0 ? (stranded_under(rules) & stranded & -stranded) != 0
                         : !is_feasible(rules);
  };
  const auto rules = single_rules(game, options);
  if (rules.empty() || rules.size() > kMostRulesToTry || fails({.minimize = options.minimize})) {
    return message;
  }
  for (const auto& [name, rule] : rules) {
    if (fails(rule)) return fmt::format("{}; the rule {} alone is the cause", message, name);
  }
  return message + " under these rules together";
}

}  // namespace coalix::detail
