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

/// Whether a key that has no separator is plainly one agent: a character, or a word such as Ada or
/// agent7 that is not made of the file's other `keys`.
bool is_plainly_one(std::string_view key, const NameSet& keys) {
  constexpr std::size_t kLongestName = 64;
  Members characters;
  split_characters(key.substr(0, kLongestName), characters);
  if (characters.size() <= 1) return true;
  const auto is_key = [&](std::string_view part) { return keys.contains(part); };
  if (key.size() > kLongestName || std::ranges::all_of(characters, is_key)) return false;
  for (std::size_t cut = 1; cut < key.size(); ++cut) {
    if (is_key(key.substr(0, cut)) && is_key(key.substr(cut))) return false;
  }
  std::string_view number = key;
  const std::string_view word = take_until(number, is_digit);
  const auto is_small = [](char c) { return is_lower(c) || static_cast<unsigned char>(c) >= 0x80; };
  if (word.empty() || !std::ranges::all_of(word.substr(1), is_small)) return false;
  // Letters that stand for agents are written in order, and those of a name seldom are.
  return number.empty() ? is_upper(word.front()) || !std::ranges::is_sorted(word)
                        : is_digits(number);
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
  for (const Key& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    const bool like_mask = all.size() > 2 && is_digits(key.text) &&
                           !std::has_single_bit(parse_whole<Mask>(key.text).value_or(0)) &&
                           key.text != "0";
    if (declared.contains(inside) || (!like_mask && is_plainly_one(unquote(inside), all))) continue;
    fail(key,
         "could be one agent or several; separate members by commas, or give --keys names (it is "
         "one), words (spaces separate them), chars (a character each) or mask (a bitmask)");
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
      for (Mask rest = coalition; rest != 0; rest &= rest - 1) {
        moved |= moved_to[lowest_agent(rest)];
      }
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
    // A name typed with a no-break space or two spaces is still that name.
    const auto same = std::ranges::find(names_, spaced_plainly(name), spaced_plainly);
    if (same != names_.end()) return agents_[name] = static_cast<int>(same - names_.begin());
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
    while (*mask >> parsed.names.size() != 0) {
      parsed.names.push_back(std::to_string(parsed.names.size()));
    }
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
