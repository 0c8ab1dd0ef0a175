#include "io/name_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

std::string spaced_plainly(std::string_view name) {
  std::string plain;
  while (!name.empty()) {
    if (!skip_prefix(name, " ") && !skip_prefix(name, kNoBreakSpace)) {
      plain += name.front();
      name.remove_prefix(1);
    } else if (!plain.ends_with(' ')) {
      plain += ' ';
    }
  }
  return plain;
}

}  // namespace

void KeyText::fail(std::string_view problem) const {
  throw InputError(fmt::format("line {}: {} {}", line, quote(text), problem));
}

NameIndex::NameIndex(const std::vector<std::string>& declared, int most_agents,
                     std::string_view noun)
    : declarer_(declared.empty() ? "" : option_name("names")),
      most_agents_(most_agents),
      noun_(noun) {
  for (const std::string& name : declared) add(name);
}

NameIndex NameIndex::of_game(const std::vector<std::string>& names) {
  NameIndex roster(names, static_cast<int>(names.size()));
  roster.declarer_ = "the game";
  return roster;
}

std::optional<int> NameIndex::find(std::string_view name) const {
  if (const auto known = agents_.find(name); known != agents_.end()) return known->second;
  const auto alike = spaced_.find(spaced_plainly(name));
  return alike != spaced_.end() ? std::optional(alike->second) : std::nullopt;
}

std::string NameIndex::unknown(std::string_view name) const {
  std::string problem = fmt::format("names {}, {} is not in {}", quote(name),
                                    noun_ == "agent" ? "who" : "which", declarer_);
  const auto alike = std::ranges::find(names_, lower_case(name), lower_case);
  if (alike != names_.end()) return fmt::format("{}; did you mean {}?", problem, quote(*alike));
  if (names_.size() < 2) return problem;
  return fmt::format("{}; the {}s run from {} to {}", problem, noun_, quote(names_.front()),
                     quote(names_.back()));
}

NameIndex::Final NameIndex::finish() const {
  std::vector<int> order(names_.size());
  std::iota(order.begin(), order.end(), 0);
  if (declarer_.empty() && std::ranges::all_of(names_, is_digits)) {
    std::ranges::sort(order, {}, [&](int agent) {
      return std::tuple(names_[agent].size(), std::string_view(names_[agent]));
    });
  }
  Final roster{{}, std::vector<int>(order.size())};
  for (const int agent : order) {
    roster.place[agent] = static_cast<int>(roster.names.size());
    roster.names.push_back(names_[agent]);
  }
  return roster;
}

int NameIndex::add(std::string_view name) {
  const int agent = static_cast<int>(names_.size());
  names_.emplace_back(name);
  agents_.emplace(name, agent);
  if (std::string plain = spaced_plainly(name); has(plain, ' ')) {
    spaced_.emplace(std::move(plain), agent);
  }
  return agent;
}

int NameIndex::admit(std::string_view name, const KeyText& key) {
  if (name.empty()) key.fail("has an empty name between its separators");
  if (const std::optional<int> same = find(name)) return agents_[name] = *same;
  if (!declarer_.empty()) key.fail(unknown(name));
  const auto count = [&](std::string_view marks) {
    return std::ranges::count_if(name, [&](char c) { return has(marks, c); });
  };
  if (count("{[(") != count("}])")) key.fail("has brackets that do not match");
  if (names_.size() == most_agents_) {
    key.fail(
        fmt::format("brings the {}s to more than {}, which is the limit", noun_, most_agents_));
  }
  return add(name);
}

}  // namespace coalix::detail
