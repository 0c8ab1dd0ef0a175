#include "api/infeasible.hpp"

#include <fmt/format.h>

#include <algorithm>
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
std::optional<std::string> quotas_against_counts(const Game& game, const Options& options) {
  const WideRules rules(game.agents(), options);
  CountRange count{std::max(rules.count.least, (rules.agents - 1) / rules.max_size + 1),
                   std::min(rules.count.most, rules.agents / rules.min_size)};
  for (std::size_t i = 0; const auto& [counts, range] : rules.quotas) {
    const auto load = static_cast<int>(std::ranges::count(counts, true));
    const CountRange others = count;
    if (load > 0)
      count.least =
          std::max(count.least, range.most > 0 ? (load - 1) / range.most + 1 : rules.agents + 1);
    if (range.least > 0) count.most = std::min(count.most, load / range.least);
    if (count.least > count.most) {
      return fmt::format("the {} counts {}, who cannot be shared out among {} to {}",
                         format_quota(options.quota[i], game), format_count(load, "agent"),
                         others.least, format_count(others.most, "coalition"));
    }
    ++i;
  }
  return std::nullopt;
}

std::optional<std::string> why_no_place(const Game& game, const Rules& rules, int agent) {
  const auto show = [&](Mask agents) { return format_coalition(agents, game.names()); };
  const Mask group = rules.partners[agent] | bit(agent);
  if (const Mask both = rules.rivals[agent] & group; both != 0) {
    return fmt::format("{} must be both together and apart", show(bit(agent) | (both & -both)));
  }
  if (size_of(group) > rules.max_size) {
    return fmt::format("{} must be together, but max-size is {}", show(group), rules.max_size);
  }
  Mask welcome = first_agents(game.agents()) & ~rules.rivals[agent];
  if (size_of(welcome) < rules.min_size) {
    return fmt::format("agent {} must be apart from too many to reach min-size {}",
                       quote(game.names()[agent]), rules.min_size);
  }
  if (!rules.connected) return std::nullopt;
  welcome = rules.reach(bit(agent), first_agents(game.agents()));
  if ((group & ~welcome) != 0) {
    return fmt::format("{} must be together, but are not connected in the graph", show(group));
  }
  if (size_of(welcome) >= rules.min_size) return std::nullopt;
  return fmt::format("agent {} is connected to too few to reach min-size {}",
                     quote(game.names()[agent]), rules.min_size);
}

std::optional<std::string> too_many_groups(const Game& game, const Rules& rules,
                                           const Options& options) {
  const CountRange count = count_of(options);
  int groups = 0;
  int islands = 0;
  for (int agent = 0; agent < game.agents(); ++agent) {
    const Mask lower = first_agents(agent);
    groups += (rules.partners[agent] & lower) == 0 ? 1 : 0;
    islands += (rules.reach(bit(agent), first_agents(game.agents())) & lower) == 0 ? 1 : 0;
    const int rivals = size_of(rules.rivals[agent]);
    if (count.most == 1 && rivals > 0) return "max-coalitions 1 leaves no way to keep agents apart";
  }
  if (groups < count.least) {
    return fmt::format("those who must be together leave {}, fewer than min-coalitions {}",
                       format_count(groups, "group"), count.least);
  }
  if (rules.connected && islands > count.most) {
    return fmt::format("the graph has {} connected parts, more than max-coalitions {}", islands,
                       count.most);
  }
  for (std::vector<int> group : options.apart) {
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
  if (auto reason = quotas_against_counts(game, options)) return reason;
  if (game.agents() > kMaskBits) return std::nullopt;
  const Rules rules = rules_of(options, game.agents());
  for (int agent = 0; agent < game.agents(); ++agent) {
    if (auto reason = why_no_place(game, rules, agent)) return reason;
  }
  return too_many_groups(game, rules, options);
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
