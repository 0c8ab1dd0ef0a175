#include "io/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_set.hpp>
#include <coalix/error.hpp>
#include <utility>

#include "io/key_syntax.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

constexpr std::size_t kPollInterval = 1 << 14;

using NameSet = boost::unordered_flat_set<std::string_view>;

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
    key.fail(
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

/// A member takes at least two bytes of a key, with its separator, unless it is a character.
std::size_t likely_members(std::span<const Key> keys) {
  std::size_t members = 0;
  for (const Key& key : keys) members += (key.text.size() + 1) / 2;
  return members;
}

void parse_names(std::span<const Key> keys, const ReadOptions& options, ListDraft& list) {
  const KeyStyle style = options.keys.value_or(KeyStyle::names);
  NameSet whole_names(options.names.begin(), options.names.end());
  if (!options.keys) check_unambiguous(keys, whole_names);
  if (style == KeyStyle::names) add_names_with_marks(keys, whole_names);

  Roster roster(options.names, kMaxListedAgents);
  std::vector<const Key*> last_key(options.names.size());  // that named each agent
  list.members.reserve(likely_members(keys));
  Members members;
  for (const Key& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    if (style == KeyStyle::words) {
      split_words(inside, members);
    } else if (style == KeyStyle::chars) {
      split_characters(inside, members);
    } else if (!whole_names.empty() && whole_names.contains(inside)) {
      members.assign(1, inside);
    } else {
      split_names(inside, members);
    }
    for (const std::string_view name : members) {
      const int agent = roster.agent(name, key);
      if (std::cmp_equal(agent, last_key.size())) last_key.emplace_back();
      if (std::exchange(last_key[agent], &key) == &key) {
        key.fail(fmt::format("names {} twice", quote(name)));
      }
      list.members.push_back(agent);
    }
    list.end_entry(key.line);
    if (list.entries.size() % kPollInterval == 0) options.poll();
  }

  auto [names, place] = roster.finish();
  list.names = std::move(names);
  if (std::ranges::is_sorted(place)) return;
  for (int& agent : list.members) agent = place[agent];
}

void parse_masks(std::span<const Key> keys, const ReadOptions& options, ListDraft& list) {
  list.names = options.names;
  if (list.names.size() > kMaxAgents) {
    throw InputError(fmt::format("--keys mask takes up to {} agents, and --names has {}",
                                 kMaxAgents, list.names.size()));
  }
  const int most = list.names.empty() ? kMaxAgents : static_cast<int>(list.names.size());
  for (const Key& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    const std::optional<Mask> mask = inside.empty() ? Mask{0} : parse_whole<Mask>(inside);
    if (!mask || *mask >= bit(most) || (inside.size() > 1 && inside.front() == '0')) {
      key.fail(fmt::format("is not a bitmask in decimal, from 0 to 2^{} - 1{}", most,
                           most == kMaxAgents ? "; for more agents, list members by name" : ""));
    }
    for (Mask rest = *mask; rest != 0; rest &= rest - 1) list.members.push_back(lowest_agent(rest));
    list.end_entry(key.line);
    while (*mask >> list.names.size() != 0) list.names.push_back(std::to_string(list.names.size()));
    if (list.entries.size() % kPollInterval == 0) options.poll();
  }
}

}  // namespace

void parse_keys(std::span<const Key> keys, const ReadOptions& options, ListDraft& list) {
  list.entries.reserve(keys.size());
  if (options.keys == KeyStyle::mask) {
    parse_masks(keys, options, list);
  } else {
    parse_names(keys, options, list);
  }
}

}  // namespace coalix::detail
