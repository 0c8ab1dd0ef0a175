// Random rules, and a plain reading of them.
#pragma once

#include <algorithm>
#include <coalix/coalix.hpp>
#include <random>

#include "support/games.hpp"

namespace coalix::test {

inline Options random_rules(int agents, std::mt19937_64& random) {
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  Options options;
  if (below(4) == 0) options.min_size = 1 + below(3);
  if (below(4) == 0) options.max_size = 1 + below(agents);
  if (below(4) == 0) options.min_coalitions = 1 + below(agents / 2 + 1);
  if (below(4) == 0) options.max_coalitions = 1 + below(agents / 2 + 1);
  while (below(4) == 0) options.together.push_back({below(agents), below(agents)});
  while (below(4) == 0) options.apart.push_back({below(agents), below(agents), below(agents)});
  if (below(4) == 0) {
    auto& edges = options.connected.emplace();
    while (std::ssize(edges) < 2L * agents) {
      const int first = below(agents);
      edges.emplace_back(first, below(agents));
    }
  }
  while (below(5) == 0) {
    Quota& quota = options.quota.emplace_back(Quota{.least = below(3) / 2, .most = 1 + below(2)});
    while (std::ssize(quota.agents) < agents) quota.agents.push_back(below(agents));
  }
  return options;
}

inline bool count_obeys(std::size_t count, const Options& options) {
  return std::cmp_greater_equal(count, options.min_coalitions.value_or(0)) &&
         std::cmp_less_equal(count, options.max_coalitions.value_or(64));
}

inline bool obeys(Mask coalition, const Options& options) {
  const auto has = [&](int agent) { return (coalition >> agent & 1) != 0; };
  const auto splits = [&](const std::vector<int>& group) {
    return std::ranges::any_of(group, has) && !std::ranges::all_of(group, has);
  };
  const auto joins = [&](const std::vector<int>& group) {
    Mask inside = 0;
    for (const int agent : group) inside |= coalition & bit(agent);
    return size_of(inside) > 1;
  };
  const auto misses = [&](const Quota& quota) {
    Mask inside = 0;
    for (const int agent : quota.agents) inside |= coalition & bit(agent);
    return size_of(inside) < quota.least || size_of(inside) > quota.most;
  };
  Mask reached = options.connected ? coalition & -coalition : coalition;
  for (int step = 0; options.connected && step < size_of(coalition); ++step) {
    for (const auto& [a, b] : *options.connected) {
      if (has(a) && has(b) && (reached & (bit(a) | bit(b))) != 0) reached |= bit(a) | bit(b);
    }
  }
  return size_of(coalition) >= options.min_size.value_or(1) &&
         size_of(coalition) <= options.max_size.value_or(64) &&
         std::ranges::none_of(options.together, splits) &&
         std::ranges::none_of(options.apart, joins) &&
         std::ranges::none_of(options.quota, misses) && reached == coalition;
}

inline Values allowed_values(const Game& game, const Options& options) {
  Values values = values_of(game);
  for (Mask mask = 1; mask < values.size(); ++mask) {
    if (!obeys(mask, options)) values[mask] = detail::kForbidden;
  }
  return values;
}

}  // namespace coalix::test
