#include "io/cells/key_syntax.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "io/cells/headings.hpp"
#include "io/cells/strings.hpp"

namespace coalix::detail {
namespace {

constexpr bool is_quote(char c) { return c == '\'' || c == '"'; }
constexpr bool separates_words(char c) {
  return is_space(c) || c == ',' || c == ';' || c == '+' || c == '|';
}
constexpr bool starts_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; }

bool is_empty_set(std::string_view key) {
  if (key.empty() || key.size() > 20 || !has("eEnN-\xE2\xC3\\", key.front()) || has(key, ',')) {
    return false;
  }
  return key == "-" ||
         is_among(plain_heading(key),
                  "|empty|emptyset|emptycoalition|none|null|\\emptyset|\u2205|\u00F8|");
}

void split_at(std::string_view key, char mark, MemberNames& members) {
  members.clear();
  bool may_close = true;
  do {
    key = trim(key);
    std::size_t from = 0;
    if (may_close && !key.empty() && is_quote(key.front())) {
      from = key.find(key.front(), 1);
      may_close = from != std::string_view::npos;
    }
    const std::string_view name = key.substr(0, key.find(mark, may_close ? from : 0));
    members.push_back(unquote(trim(name)));
    key.remove_prefix(name.size());
  } while (skip_prefix(key, {&mark, 1}));
}

}  // namespace

std::string_view unquote(std::string_view name) {
  const bool quoted = name.size() >= 2 && is_quote(name.front()) && name.back() == name.front();
  return quoted ? trim(name.substr(1, name.size() - 2)) : name;
}

std::string_view unwrap_key(std::string_view key) {
  using Brackets = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Brackets, 7> kBrackets{{{"{", "}"},
                                               {"(", ")"},
                                               {"[", "]"},
                                               {"c(", ")"},
                                               {"frozenset({", "})"},
                                               {"frozenset(", ")"},
                                               {"set(", ")"}}};
  if (is_empty_set(key)) return {};
  for (const auto& [opening, closing] : kBrackets) {
    std::string_view inside = key;
    if (!skip_prefix(inside, opening) || !skip_suffix(inside, closing)) continue;
    // In "(old) Ada, Ben (new)" the first bracket does not close at the end.
    if (inside.find(closing.front()) >= inside.find(opening.back())) return trim(inside);
  }
  return key;
}

char split_names(std::string_view key, MemberNames& members) {
  for (const char mark : {',', ';', '+', '|'}) {
    if (!has(key, mark)) continue;
    split_at(key, mark, members);
    if (members.size() == 1) continue;  // the mark was within quotes
    if (mark == '+' && std::ranges::count(members, std::string_view{}) > 0) break;  // C++
    if (members.back().empty()) members.pop_back();                                 // (0,)
    return mark;
  }
  members.assign(key.empty() ? 0 : 1, unquote(key));
  return 0;
}

void split_words(std::string_view key, MemberNames& members) {
  members.clear();
  for (take_until(key, std::not_fn(separates_words)); !key.empty();
       take_until(key, std::not_fn(separates_words))) {
    members.push_back(unquote(take_until(key, separates_words)));
  }
}

void split_characters(std::string_view key, MemberNames& members) {
  members.clear();
  while (!key.empty()) {
    const std::string_view character(key.begin(),
                                     std::find_if(key.begin() + 1, key.end(), starts_character));
    if (!separates_words(key.front())) members.push_back(character);
    key.remove_prefix(character.size());
  }
}

// A separator is looked for only after the next quote of the kind that opened a name.
void append_member(std::string& key, std::string_view name) {
  const auto is_mark = [](char c) { return c == ',' || c == ';' || c == '+' || c == '|'; };
  if (name.empty() || (!is_quote(name.front()) && std::ranges::none_of(name, is_mark))) {
    key += name;
    return;
  }
  const char mark = name.find('\'') >= name.find('"') ? '\'' : '"';
  ((key += mark) += name) += mark;
}

void append_member(std::string& key, std::string_view name, int units) {
  append_member(key,
                units == 1 ? std::string(name) : std::to_string(units) + " x " + std::string(name));
}

// A name must not seem to close the bracket.
std::string in_brackets(std::string_view key) {
  for (const std::string_view pair : {"{}", "[]", "()"}) {
    if (key.find(pair[1]) >= key.find(pair[0])) return pair[0] + std::string(key) + pair[1];
  }
  return std::string(key);
}

}  // namespace coalix::detail
