// The rules on single coalitions, for lists of any width.
#pragma once

#include <coalix/solve.hpp>
#include <optional>
#include <string>

#include "model/wide_list.hpp"

namespace coalix::detail {

/// The columns that are not forbidden and break no rule, with their indices for ids. It takes time
/// for each member of each column, and for her groups and edges.
Columns allowed_columns(int agents, const Columns& columns, const Options& options);

/// If some agent is in no allowed column: who, and which rule is to blame if one alone is.
std::optional<std::string> describe_stranded(const Game& game, const Columns& columns,
                                             const Columns& allowed, const Options& options);

/// If some column breaks a rule: which, and how.
std::optional<std::string> describe_breach(const Game& game, const Columns& columns,
                                           const Options& options);

/// "quota role=lead:1..2".
std::string format_quota(const Quota& quota, const Game& game);

/// "{Ada, Ben}".
std::string format_members(std::span<const int> members, const Game& game);

}  // namespace coalix::detail
