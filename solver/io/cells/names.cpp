#include "io/cells/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/text.hpp"

namespace coalix::detail {

NameIndex::NameIndex(const std::vector<std::string>& declared, int most_agents,
                     std::string_view noun, std::string_view option)
    : declarer_(declared.empty() ? "" : option_name(option)),
      most_agents_(most_agents),
      noun_(noun) {
  for (const std::string& name : declared) add(name, canonical(name));
}

NameIndex NameIndex::of_game(const std::vector<std::string>& names) {
  NameIndex index(names, static_cast<int>(names.size()));
  index.declarer_ = "the game";
  return index;
}

NameIndex NameIndex::of_auction(const std::vector<std::string>& goods) {
  NameIndex index(goods, static_cast<int>(goods.size()), "good");
  index.declarer_ = "the auction";
  return index;
}

std::optional<int> NameIndex::find(std::string_view name) const {
  auto known = agents_.find(name);
  if (known == agents_.end()) known = agents_.find(canonical(name));
  return known != agents_.end() ? std::optional(known->second) : std::nullopt;
}

std::string NameIndex::unknown(std::string_view name) const {
  std::string problem = fmt::format("names {}, {} is not in {}", quote(name),
                                    noun_ == "agent" ? "who" : "which", declarer_);
  const auto alike = std::ranges::find(names_, folded(name), folded);
  if (alike != names_.end()) return fmt::format("{}; did you mean {}?", problem, quote(*alike));
  if (names_.size() < 2) return problem;
  return fmt::format("{}; the {}s run from {} to {}", problem, noun_, quote(names_.front()),
                     quote(names_.back()));
}

std::vector<std::string> NameIndex::finish(std::span<int> agents) const {
  if (!declarer_.empty() || !std::ranges::all_of(names_, is_digits)) return names();
  std::vector<int> order(names_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](int agent) { return std::pair(names_[agent].size(), names_[agent]); });
  std::vector<std::string> sorted;
  std::vector<int> place(order.size());
  for (const int agent : order) {
    place[agent] = static_cast<int>(sorted.size());
    sorted.emplace_back(names_[agent]);
  }
  for (int& agent : agents) agent = place[agent];
  return sorted;
}

int NameIndex::add(std::string_view name, std::string plain) {
  const int agent = static_cast<int>(names_.size());
  agents_[names_.emplace_back(spellings_.emplace_back(name))] = agent;
  if (plain != name) agents_.emplace(spellings_.emplace_back(std::move(plain)), agent);
  return agent;
}

int NameIndex::admit(std::string_view name, const KeyText& key) {
  std::string plain = canonical(name);
  if (plain.empty()) key.fail("has an empty name between its separators");
  if (const auto same = plain != name ? agents_.find(plain) : agents_.end();
      same != agents_.end()) {
    const int agent = same->second;
    return agents_[spellings_.emplace_back(name)] = agent;
  }
  if (!declarer_.empty()) key.fail(unknown(name));
  const auto count = [&](std::string_view marks) {
    return std::ranges::count_if(name, [&](char c) { return has(marks, c); });
  };
  if (noun_ != "bidder" && count("{[(") != count("}])")) key.fail("has brackets that do not match");
  if (names_.size() == most_agents_) {
    key.fail(
        fmt::format("brings the {}s to more than {}, which is the limit", noun_, most_agents_));
  }
  return add(name, std::move(plain));
}

}  // namespace coalix::detail
