// Taking one key apart, and putting one together.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coalix::detail {

using MemberNames = std::vector<std::string_view>;

/// What lies within a key's brackets: {a,b}, (a,b), [a,b], c(a,b) or frozenset({a,b}).
/// Empty for each spelling of the empty coalition. A key without brackets is returned whole.
std::string_view unwrap_key(std::string_view key);

/// Takes a name out of its quotes, if it has any.
std::string_view unquote(std::string_view name);

/// Splits at commas, or if there are none at semicolons, then at plus signs, then at bars, so that
/// a name may hold the marks that come later. Names in quotes may hold any. Returns the mark, or 0
/// for none.
char split_names(std::string_view key, MemberNames& members);

/// Splits at white space, commas, semicolons, plus signs and bars.
void split_words(std::string_view key, MemberNames& members);

/// Takes each character that `split_words` keeps as a name.
void split_characters(std::string_view key, MemberNames& members);

/// These write a key in such a way that it is taken apart into the same names.
void append_member(std::string& key, std::string_view name);
void append_member(std::string& key, std::string_view name, int units);
std::string in_brackets(std::string_view key);

}  // namespace coalix::detail
