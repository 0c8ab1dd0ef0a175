#include "model/wide_rules.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "base/repeats.hpp"

namespace coalix::detail {
namespace {

/// The finest partition that splits none of the groups.
Labelling joined(int agents, const std::vector<std::vector<int>>& groups) {
  boost::disjoint_sets_with_storage<> linked(agents);
  for (const std::vector<int>& group : groups) {
    for (const int agent : group) linked.union_set(agent, group.front());
  }
  Labelling labels(agents);
  for (int agent = 0; agent < agents; ++agent) {
    labels[agent] = static_cast<int>(linked.find_set(agent));
  }
  renumber(labels);
  return labels;
}

std::optional<std::vector<std::vector<int>>> neighbours_of(int agents, const Options& options) {
  if (!options.connected) return std::nullopt;
  std::vector<std::vector<int>> neighbours(agents);
  for (const auto& [a, b] : *options.connected) {
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  for (std::vector<int>& hers : neighbours) std::ranges::sort(hers);
  return neighbours;
}

std::vector<WideRules::WideQuota> quotas_of(int agents, const Options& options) {
  std::vector<WideRules::WideQuota> quotas;
  for (const Quota& quota : options.quota) {
    quotas.push_back({std::vector<bool>(agents), {quota.least, quota.most}});
    for (const int agent : quota.agents) quotas.back().counts[agent] = true;
  }
  return quotas;
}

}  // namespace

int renumber(Labelling& labels) {
  std::vector<int> numbers(labels.empty() ? 0 : std::ranges::max(labels) + 1, -1);
  int count = 0;
  for (int& label : labels) {
    if (numbers[label] < 0) numbers[label] = count++;
    label = numbers[label];
  }
  return count;
}

std::vector<std::vector<int>> groups_of(const Labelling& labels) {
  std::vector<std::vector<int>> groups(labels.empty() ? 0 : std::ranges::max(labels) + 1);
  for (int agent = 0; const int label : labels) groups[label].push_back(agent++);
  return groups;
}

Labelling composed(const Labelling& inner, const Labelling& outer) {
  Labelling labels(inner.size());
  std::ranges::transform(inner, labels.begin(), [&](int group) { return outer[group]; });
  return labels;
}

CountRange count_of(const Options& options) {
  return {options.min_coalitions.value_or(0), options.max_coalitions.value_or(CountRange().most)};
}

WideRules::WideRules(int agent_count, const Options& options)
    : agents(agent_count),
      min_size(options.min_size.value_or(1)),
      max_size(std::min(agents, options.max_size.value_or(agents))),
      count(count_of(options)),
      together(joined(agents, options.together)),
      apart(options.apart),
      neighbours(neighbours_of(agents, options)),
      quotas(quotas_of(agents, options)),
      group_sizes_(options.together.empty() ? 0 : agents),
      rivalries_(apart.empty() ? 0 : agents) {
  for (int agent = 0; agent < std::ssize(group_sizes_); ++agent) ++group_sizes_[together[agent]];
  for (int group = 0; group < std::ssize(apart); ++group) {
    for (const int agent : apart[group]) {
      std::vector<int>& hers = rivalries_[agent];
      if (hers.empty() || hers.back() != group) hers.push_back(group);
    }
  }
}

int WideRules::missing_partners(std::span<const int> members) const {
  if (group_sizes_.empty()) return 0;
  std::vector<int> groups(members.size());
  std::ranges::transform(members, groups.begin(), [&](int agent) { return together[agent]; });
  drop_repeats(groups);
  int wanted = 0;
  for (const int group : groups) wanted += group_sizes_[group];
  return wanted - static_cast<int>(members.size());
}

int WideRules::rivals(std::span<const int> members) const {
  if (rivalries_.empty()) return 0;
  std::vector<int> groups;
  for (const int agent : members) std::ranges::copy(rivalries_[agent], std::back_inserter(groups));
  return drop_repeats(groups);
}

int WideRules::extra_pieces(std::span<const int> members) const {
  if (!neighbours || members.empty()) return 0;
  std::vector<bool> is_reached(members.size());
  std::vector<int> waiting;
  const auto reach = [&](int agent) {
    const auto place = std::ranges::lower_bound(members, agent) - members.begin();
    if (place == std::ssize(members) || members[place] != agent || is_reached[place]) return;
    is_reached[place] = true;
    waiting.push_back(agent);
  };
  int pieces = 0;
  for (const int first : members) {
    reach(first);
    pieces += waiting.empty() ? 0 : 1;
    while (!waiting.empty()) {
      const std::span<const int> near = (*neighbours)[waiting.back()];
      waiting.pop_back();
      // A hub may have far more neighbours than a coalition has members.
      const bool is_hub = near.size() > members.size();
      for (const int agent : is_hub ? members : near) {
        if (!is_hub || std::ranges::binary_search(near, agent)) reach(agent);
      }
    }
  }
  return pieces - 1;
}

int WideRules::breaches(std::span<const int> members) const {
  int sum = CountRange{min_size, max_size}.size_distance(static_cast<int>(members.size())) +
            missing_partners(members) + rivals(members) + extra_pieces(members);
  for (const WideQuota& quota : quotas) {
    const auto load =
        std::ranges::count_if(members, [&](int agent) { return quota.counts[agent]; });
    sum += quota.range.distance(static_cast<int>(load));
  }
  return sum;
}

CountRange WideRules::possible_counts(std::size_t first_quotas) const {
  CountRange possible = count;
  const auto share_out = [&](int load, CountRange range) {
    if (range.least > 0) possible.most = std::min(possible.most, load / range.least);
    if (load == 0) return;
    possible.least =
        std::max(possible.least, range.most > 0 ? (load - 1) / range.most + 1 : agents + 1);
  };
  share_out(agents, {min_size, max_size});
  for (const WideQuota& quota : std::span(quotas).first(first_quotas)) {
    share_out(static_cast<int>(std::ranges::count(quota.counts, true)), quota.range);
  }
  return possible;
}

Labelling WideRules::islands() const {
  if (!neighbours) return Labelling(agents);
  std::vector<std::vector<int>> stars = *neighbours;
  for (int agent = 0; agent < agents; ++agent) stars[agent].push_back(agent);
  return joined(agents, stars);
}

bool WideRules::allows(const Labelling& labels) const {
  const std::vector<std::vector<int>> groups = groups_of(labels);
  return count.holds(groups.size()) &&
         std::ranges::all_of(groups, [&](const auto& members) { return breaches(members) == 0; });
}

}  // namespace coalix::detail
