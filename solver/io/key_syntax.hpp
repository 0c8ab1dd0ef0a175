// Taking one key apart.
#pragma once

#include <string_view>
#include <vector>

namespace coalix::detail {

using MemberNames = std::vector<std::string_view>;

/// What lies within a key's brackets: {a,b}, (a,b), [a,b], c(a,b) or frozenset({a,b}).
/// Empty for each spelling of the empty coalition. A key without brackets is returned whole.
std::string_view unwrap_key(std::string_view key);

/// Takes a name out of its quotes, if it has any.
std::string_view unquote(std::string_view name);

/// Splits at commas, or if there are none at semicolons, or else at plus signs, so that a name may
/// hold the marks that come later. Names in quotes may hold any. Returns the mark, or 0 for none.
char split_names(std::string_view key, MemberNames& members);

/// Splits at white space, commas, semicolons and plus signs.
void split_words(std::string_view key, MemberNames& members);

/// Takes each character that `split_words` keeps as a name.
void split_characters(std::string_view key, MemberNames& members);

}  // namespace coalix::detail
