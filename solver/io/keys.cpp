#include "io/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <coalix/error.hpp>
#include <numeric>
#include <tuple>

#include "io/key_syntax.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

constexpr std::size_t kPollInterval = 1 << 14;

using NameSet = boost::unordered_flat_set<std::string_view>;

[[noreturn]] void fail(const Key& key, std::string_view problem) {
  throw InputError(fmt::format("line {}: {} {}", key.line, quote(key.text), problem));
}

/// Whether a key without a separator looks like several agents. `keys` holds all of the file's.
bool could_be_several(std::string_view key, bool bracketed, const NameSet& keys) {
  Members parts;
  split_characters(key, parts);
  if (parts.size() < 2) return false;
  const auto is_key = [&](std::string_view part) { return keys.contains(part); };
  if (std::ranges::any_of(key, is_space) || std::ranges::all_of(parts, is_key)) return true;
  if (!bracketed && (is_digits(key) || std::ranges::all_of(key, is_upper))) return true;
  const std::size_t mark = key.find_first_of("|&/-_:");
  return mark != std::string_view::npos && is_key(key.substr(0, mark)) &&
         is_key(key.substr(mark + 1));
}

/// Without a separator in any key, the list would be of single agents only. That is rarely meant.
void check_unambiguous(std::span<const Key> keys, const NameSet& declared) {
  NameSet all;
  Members members;
  for (const Key& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    if (split_names(inside, members) != 0) return;
    if (!inside.empty()) all.insert(inside);
  }
  const bool like_masks = declared.empty() && all.contains("1") && all.contains("2") &&
                          all.contains("3") && std::ranges::all_of(all, is_digits) &&
                          std::has_single_bit(all.size() + (all.contains("0") ? 0 : 1));
  for (const Key& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    if (declared.contains(inside)) continue;
    if (could_be_several(inside, inside != key.text, all) || (like_masks && key.text == "3")) {
      fail(key,
           "could be one agent or several; separate members by commas, or give --keys names (it is "
           "one), words (spaces separate them), chars (a character each) or mask (a bitmask)");
    }
  }
}

/// Names that hold a separator, like R+D, which a key such as "R+D, Sales" gives away.
void add_names_with_marks(std::span<const Key> keys, NameSet& names) {
  Members members;
  for (const Key& key : keys) {
    if (!has(key.text, '+') && !(has(key.text, ';') && has(key.text, ','))) continue;
    if (split_names(unwrap_key(key.text), members) == '+') continue;
    for (const std::string_view name : members) {
      if (has(name, '+') || has(name, ';')) names.insert(name);
    }
  }
}

/// Numbers the agents as they appear.
class Roster {
 public:
  explicit Roster(const std::vector<std::string>& declared) : closed_(!declared.empty()) {
    for (const std::string& name : declared) add(name);
  }

  Mask coalition(const Members& members, const Key& key) {
    Mask coalition = 0;
    for (const std::string_view name : members) {
      const auto known = agents_.find(name);
      const int agent = known != agents_.end() ? known->second : admit(name, key);
      if (contains(coalition, agent)) fail(key, fmt::format("names {} twice", quote(name)));
      coalition |= bit(agent);
    }
    return coalition;
  }

  /// Puts agents whose names are all numbers in the order of those.
  ParsedKeys finish(std::vector<Mask> coalitions) && {
    const auto by_size = [](const std::string& name) { return std::tuple(name.size(), name); };
    if (closed_ || !std::ranges::all_of(names_, is_digits) ||
        std::ranges::is_sorted(names_, {}, by_size)) {
      return {std::move(names_), std::move(coalitions)};
    }
    std::ranges::sort(names_, {}, by_size);
    std::vector<Mask> moved_to(names_.size());
    for (int i = 0; const std::string& name : names_) moved_to[agents_.at(name)] = bit(i++);
    for (Mask& coalition : coalitions) {
      Mask moved = 0;
      for (Mask rest = coalition; rest != 0; rest &= rest - 1)
        moved |= moved_to[lowest_agent(rest)];
      coalition = moved;
    }
    return {std::move(names_), std::move(coalitions)};
  }

 private:
  int add(std::string_view name) {
    const int agent = static_cast<int>(names_.size());
    names_.emplace_back(name);
    agents_.emplace(name, agent);
    return agent;
  }

  int admit(std::string_view name, const Key& key) {
    if (name.empty()) fail(key, "has an empty name between its separators");
    if (closed_) fail(key, fmt::format("names {}, who is not in --names", quote(name)));
    const auto count = [&](std::string_view marks) {
      return std::ranges::count_if(name, [&](char c) { return has(marks, c); });
    };
    if (count("{[(") != count("}])")) fail(key, "has brackets that do not match");
    if (names_.size() == kMaxAgents) {
      fail(key, fmt::format("brings the agents to more than {}, which is the limit", kMaxAgents));
    }
    return add(name);
  }

  bool closed_;
  std::vector<std::string> names_;
  boost::unordered_flat_map<std::string_view, int> agents_;
};

ParsedKeys parse_masks(std::span<const Key> keys, const std::vector<std::string>& declared) {
  const int most = declared.empty() ? kMaxAgents : static_cast<int>(declared.size());
  ParsedKeys parsed{declared, {}};
  for (const Key& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    const std::optional<Mask> mask = inside.empty() ? Mask{0} : parse_whole<Mask>(inside);
    if (!mask || *mask >= bit(most) || (inside.size() > 1 && inside.front() == '0')) {
      fail(key, fmt::format("is not a bitmask in decimal, from 0 to 2^{} - 1", most));
    }
    parsed.coalitions.push_back(*mask);
    while (*mask >> parsed.names.size() != 0)
      parsed.names.push_back(std::to_string(parsed.names.size()));
  }
  return parsed;
}

}  // namespace

ParsedKeys parse_keys(std::span<const Key> keys, const ReadOptions& options) {
  if (options.names.size() > kMaxAgents) {
    throw InputError(
        fmt::format("--names has more than {} agents, which is the limit", kMaxAgents));
  }
  const KeyStyle style = options.keys.value_or(KeyStyle::names);
  if (style == KeyStyle::mask) return parse_masks(keys, options.names);

  NameSet whole_names(options.names.begin(), options.names.end());
  if (!options.keys) check_unambiguous(keys, whole_names);
  if (style == KeyStyle::names) add_names_with_marks(keys, whole_names);

  Roster roster(options.names);
  std::vector<Mask> coalitions;
  coalitions.reserve(keys.size());
  Members members;
  for (const Key& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    if (style == KeyStyle::words) {
      split_words(inside, members);
    } else if (style == KeyStyle::chars) {
      split_characters(inside, members);
    } else if (whole_names.contains(inside)) {
      members.assign(1, inside);
    } else {
      split_names(inside, members);
    }
    coalitions.push_back(roster.coalition(members, key));
    if (coalitions.size() % kPollInterval == 0) options.poll();
  }
  return std::move(roster).finish(std::move(coalitions));
}

}  // namespace coalix::detail
