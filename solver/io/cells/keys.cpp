#include "io/cells/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <climits>
#include <coalix/error.hpp>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/key_syntax.hpp"
#include "io/cells/names.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/units.hpp"

namespace coalix::detail {
namespace {

/// Whether a key that has no separator is plainly one agent: a character, or a word such as Ada or
/// agent7 that is not made of the file's other `keys`.
bool is_plainly_one(std::string_view key, const NameSet& keys) {
  constexpr std::size_t kLongestName = 64;
  MemberNames characters;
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

/// Auctions often have one good to a bid, such as {12} or "Lot 7".
bool is_plainly_one_good(std::string_view key, const NameSet& keys) {
  std::string_view number = unwrap_key(key);
  if (is_digits(number)) return number != key;
  const std::string_view word = take_until(number, is_space);
  return word.size() > 1 && std::ranges::none_of(word, is_digit) && !keys.contains(word) &&
         is_digits(trim(number));
}

/// Without a separator in any key, the list would be of single agents only. That is rarely meant.
void check_unambiguous(std::span<const KeyText> keys, const NameSet& declared, bool goods) {
  NameSet all;
  MemberNames members;
  for (const KeyText& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    if (split_names(inside, members) != 0) return;
    if (!inside.empty()) all.insert(inside);
  }
  for (const KeyText& key : keys) {
    const std::string_view inside = unwrap_key(key.text);
    const bool like_mask = all.size() > 2 && is_digits(key.text) &&
                           !std::has_single_bit(parse_whole<Mask>(key.text).value_or(0)) &&
                           key.text != "0";
    if (declared.contains(inside) || (!like_mask && is_plainly_one(unquote(inside), all))) continue;
    if (goods && is_plainly_one_good(key.text, all)) continue;
    if (const auto counted = goods ? split_count(inside, declared) : std::nullopt;
        counted && (!has(counted->name, ' ') || declared.contains(counted->name) ||
                    is_plainly_one_good(counted->name, all))) {
      continue;
    }
    if (goods) {
      key.fail(like_mask ? "could be one good or a bitmask; put each bundle in braces, or name the "
                           "goods with " +
                               option_name("names")
                         : one_good_or_several());
    }
    key.fail(fmt::format(
        "could be one agent or several; separate members by commas, or give {} (it is "
        "one), words (spaces separate them), chars (a character each) or mask (a bitmask)",
        option_with("keys", "names")));
  }
}

/// Names that hold a separator, like R+D, which a key such as "R+D, Sales" gives away.
void add_names_with_marks(std::span<const KeyText> keys, NameSet& names) {
  MemberNames members;
  for (const KeyText& key : keys) {
    if (!has(key.text, '+') && !has(key.text, '|') && !(has(key.text, ';') && has(key.text, ','))) {
      continue;
    }
    if (split_names(unwrap_key(key.text), members) == '|') continue;
    for (const std::string_view name : members) {
      if (has(name, '+') || has(name, ';') || has(name, '|')) names.insert(name);
    }
  }
}

/// A member takes at least two bytes of a key, with its separator, unless it is a character.
std::size_t likely_members(std::span<const KeyText> keys) {
  std::size_t members = 0;
  for (const KeyText& key : keys) members += (key.text.size() + 1) / 2;
  return members;
}

/// The quick way through most keys: short, plain names that have been seen before, with commas
/// between. Such a name fits in a word, so one pass over the bytes both splits and hashes.
class ShortNames {
 public:
  void learn(std::string_view name, int agent) {
    if (name.size() > sizeof(Word) || name.find_first_of(kNotPlain) != std::string_view::npos) {
      return;
    }
    Word word = 0;
    for (const char c : name) word = extended(word, c);
    agents_.emplace(word, agent);
  }

  /// Returns false, with only some of the agents, for a key of any other kind.
  bool split(std::string_view key, std::vector<int>& agents) const {
    Word word = 0;
    for (const char c : key) {
      if (c == ',') {
        if (!add(std::exchange(word, 0), agents)) return false;
      } else if (c == '\0' || word >> (kWordBits - CHAR_BIT) != 0) {
        return false;
      } else if (word != 0 || c != ' ') {
        word = extended(word, c);
      }
    }
    return add(word, agents);
  }

 private:
  using Word = std::uint64_t;
  static constexpr int kWordBits = 64;
  static constexpr std::string_view kNotPlain{"'\",;+|\0", 7};

  static Word extended(Word word, char c) {
    return word << CHAR_BIT | static_cast<unsigned char>(c);
  }

  bool add(Word word, std::vector<int>& agents) const {
    const auto known = agents_.find(word);
    if (known != agents_.end()) agents.push_back(known->second);
    return known != agents_.end();
  }

  boost::unordered_flat_map<Word, int> agents_;
};

/// Finds the agents that keys name.
class KeyReader {
 public:
  KeyReader(std::span<const KeyText> keys, const ReadOptions& options)
      : style_(options.keys.value_or(KeyStyle::names)),
        whole_names_(options.names.begin(), options.names.end()),
        index_(options.names, kMaxListedAgents, options.noun(), options.declarer()),
        counts_units_(options.goods) {
    if (!options.keys && !options.stock) check_unambiguous(keys, whole_names_, options.goods);
    if (style_ == KeyStyle::names) add_names_with_marks(keys, whole_names_);
  }

  [[nodiscard]] const NameIndex& index() const { return index_; }

  /// Appends them to the list's members, by their numbers in the index.
  void read(const KeyText& key, ListDraft& list) {
    std::vector<int>& agents = list.members;
    const std::string_view inside = unwrap_key(key.text);
    const std::size_t start = agents.size();
    if (style_ == KeyStyle::words) {
      split_words(inside, members_);
    } else if (style_ == KeyStyle::chars) {
      split_characters(inside, members_);
    } else if (!whole_names_.empty() && whole_names_.contains(inside)) {
      members_.assign(1, inside);
    } else if (short_names_.split(inside, agents) &&
               !has_repeat(std::span(agents).subspan(start))) {
      return;
    } else {
      agents.resize(start);
      split_names(inside, members_);
    }
    read_members(key, list);
  }

 private:
  void read_members(const KeyText& key, ListDraft& list) {
    ++reading_;
    for (const std::string_view member : members_) {
      const auto counted = counts_units_ ? split_count(member, whole_names_) : std::nullopt;
      const std::string_view name = counted ? unquote(counted->name) : member;
      const int units = counted ? units_in({counted->count, key.line}, 0) : 1;
      const int agent = index_.agent(name, key);
      if (units == 0) continue;
      list.members.push_back(agent);
      list.count_last(units);
      if (std::cmp_greater_equal(agent, last_reading_.size())) last_reading_.resize(agent + 1);
      if (last_reading_[agent] == 0) short_names_.learn(name, agent);
      if (std::exchange(last_reading_[agent], reading_) == reading_) {
        key.fail(fmt::format("names {} twice", quote(name)));
      }
    }
  }

  bool has_repeat(std::span<const int> agents) {
    ++reading_;
    return std::ranges::any_of(agents, [&](int agent) {
      return std::exchange(last_reading_[agent], reading_) == reading_;
    });
  }

  KeyStyle style_;
  NameSet whole_names_;
  NameIndex index_;
  bool counts_units_;
  ShortNames short_names_;
  MemberNames members_;
  /// Counts the goes through a key. Each agent has the last that met it, or 0.
  std::size_t reading_ = 0;
  std::vector<std::size_t> last_reading_;
};

void parse_names(std::span<const KeyText> keys, const ReadOptions& options, ListDraft& list) {
  KeyReader reader(keys, options);
  list.members.reserve(likely_members(keys));
  for (const KeyText& key : keys) {
    reader.read(key, list);
    list.end_entry(key.line);
    if (list.entries.size() % kPollInterval == 0) options.poll();
  }

  list.names = reader.index().finish(list.members);
}

void parse_masks(std::span<const KeyText> keys, const ReadOptions& options, ListDraft& list) {
  list.names = options.names;
  if (list.names.size() > kMaxAgents) {
    throw InputError(fmt::format("{} takes up to {} agents, and {} has {}",
                                 option_with("keys", "mask"), kMaxAgents, option_name("names"),
                                 list.names.size()));
  }
  const int most = list.names.empty() ? kMaxAgents : static_cast<int>(list.names.size());
  for (const KeyText& key : keys) {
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

void parse_keys(std::span<const KeyText> keys, const ReadOptions& options, ListDraft& list) {
  list.entries.reserve(keys.size());
  if (options.keys == KeyStyle::mask) {
    parse_masks(keys, options, list);
  } else {
    parse_names(keys, options, list);
  }
}

}  // namespace coalix::detail
