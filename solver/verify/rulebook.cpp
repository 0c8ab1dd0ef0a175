#include "verify/rulebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"

namespace coalix::reference {

using detail::bit, detail::format_count, detail::lowest_agent, detail::quote, detail::size_of;

Rulebook::Rulebook(const std::vector<std::string>& names, const VerifyOptions& options)
    : names_(names),
      quotas_(options.quota),
      min_size_(options.min_size.value_or(1)),
      max_size_(static_cast<int>(names.size())),
      min_coalitions_(options.min_coalitions.value_or(0)),
      max_coalitions_(max_size_),
      connected_(options.connected.has_value()),
      only_sizes_(!connected_ && options.together.empty() && options.apart.empty() &&
                  quotas_.empty()),
      bonds_(only_sizes_ ? 0 : names.size()) {
  max_size_ = std::min(max_size_, options.max_size.value_or(max_size_));
  max_coalitions_ = std::min(max_coalitions_, options.max_coalitions.value_or(max_coalitions_));
  for (const std::vector<int>& group : options.together) {
    for (std::size_t i = 0; i < group.size(); ++i) {
      bonds_[group[i]].partners.push_back(group[(i + 1) % group.size()]);
    }
  }
  for (int number = 0; const std::vector<int>& group : options.apart) {
    for (const int agent : group) bonds_[agent].rivalries.push_back(number);
    ++number;
  }
  if (options.connected) {
    for (const auto& [a, b] : *options.connected) {
      bonds_[a].neighbours.push_back(b);
      bonds_[b].neighbours.push_back(a);
    }
    for (AgentBonds& bonds : bonds_) std::ranges::sort(bonds.neighbours);
  }
  for (Quota& quota : quotas_) std::ranges::sort(quota.agents);
  if (names.size() > detail::kMaskBits) return;
  for (const Quota& quota : quotas_) counted_.push_back(mask_of(quota.agents));
  for (const std::vector<int>& group : options.together) together_.push_back(mask_of(group));
  for (const std::vector<int>& group : options.apart) apart_.push_back(mask_of(group));
  for (const AgentBonds& bonds : bonds_) neighbours_.push_back(mask_of(bonds.neighbours));
}

bool Rulebook::keeps_company(Mask coalition) const {
  const auto split = [&](Mask group) {
    return (group & coalition) != 0 && (group & ~coalition) != 0;
  };
  const auto joined = [&](Mask group) { return size_of(group & coalition) > 1; };
  if (std::ranges::any_of(together_, split) || std::ranges::any_of(apart_, joined)) return false;
  for (std::size_t i = 0; i < quotas_.size(); ++i) {
    const int count = size_of(counted_[i] & coalition);
    if (count < quotas_[i].least || count > quotas_[i].most) return false;
  }
  if (!connected_) return true;
  Mask reached = bit(lowest_agent(coalition));
  for (Mask visited = 0; visited != reached;) {
    const int agent = lowest_agent(reached ^ visited);
    visited |= bit(agent);
    reached |= neighbours_[agent] & coalition;
  }
  return reached == coalition;
}

/// A member to whom no path within the coalition leads from its first.
std::optional<int> Rulebook::unreached(std::span<const int> members) const {
  std::vector<bool> reached(members.size());
  reached.front() = true;
  for (std::vector<int> waiting{members.front()}; !waiting.empty();) {
    const std::span<const int> neighbours = bonds_[waiting.back()].neighbours;
    waiting.pop_back();
    // A hub may have far more neighbours than a coalition has members.
    const bool hub = neighbours.size() > members.size();
    for (const int agent : hub ? members : neighbours) {
      if (!std::ranges::binary_search(hub ? neighbours : members, agent)) continue;
      const auto place = std::ranges::lower_bound(members, agent) - members.begin();
      if (!reached[place]) waiting.push_back(agent);
      reached[place] = true;
    }
  }
  const auto first = std::ranges::find(reached, false);
  return first != reached.end() ? std::optional(members[first - reached.begin()]) : std::nullopt;
}

std::optional<std::string> Rulebook::missed_quota(std::span<const int> members) const {
  for (const Quota& quota : quotas_) {
    const auto count = std::ranges::count_if(
        members, [&](int agent) { return std::ranges::binary_search(quota.agents, agent); });
    if (count >= quota.least && count <= quota.most) continue;
    return fmt::format("has {} with {}, against {}", format_count(count, "member"),
                       detail::printable(quota.name), detail::option_name("quota"));
  }
  return std::nullopt;
}

std::optional<std::string> Rulebook::objection(std::span<const int> members) const {
  if (std::cmp_less(members.size(), min_size_)) {
    return fmt::format("has {}, and {} is {}", format_count(members.size(), "member"),
                       detail::option_name("min_size"), min_size_);
  }
  if (std::cmp_greater(members.size(), max_size_)) {
    return fmt::format("has {} members, and {} is {}", members.size(),
                       detail::option_name("max_size"), max_size_);
  }
  if (only_sizes_) return std::nullopt;
  std::map<int, int> member_of_rivalry;
  for (const int agent : members) {
    for (const int partner : bonds_[agent].partners) {
      if (std::ranges::binary_search(members, partner)) continue;
      return fmt::format("has {} without {}, against {}", quote(names_[agent]),
                         quote(names_[partner]), detail::option_name("together"));
    }
    for (const int rivalry : bonds_[agent].rivalries) {
      const int rival = member_of_rivalry.try_emplace(rivalry, agent).first->second;
      if (rival == agent) continue;
      return fmt::format("has both {} and {}, against {}", quote(names_[rival]),
                         quote(names_[agent]), detail::option_name("apart"));
    }
  }
  if (const std::optional<int> agent = connected_ ? unreached(members) : std::nullopt) {
    return fmt::format("has no path from {} to {}, against {}", quote(names_[members.front()]),
                       quote(names_[*agent]), detail::option_name("connected"));
  }
  return missed_quota(members);
}

std::optional<std::string> Rulebook::objection_to_count(std::size_t coalitions) const {
  const bool few = std::cmp_less(coalitions, min_coalitions_);
  if (!few && std::cmp_less_equal(coalitions, max_coalitions_)) return std::nullopt;
  return fmt::format("has {}, and {} is {}", format_count(coalitions, "coalition"),
                     detail::option_name(few ? "min_coalitions" : "max_coalitions"),
                     few ? min_coalitions_ : max_coalitions_);
}

}  // namespace coalix::reference
