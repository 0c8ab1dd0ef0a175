// The rules on single coalitions, for lists of any width.
#pragma once

#include <coalix/solve.hpp>
#include <optional>
#include <string>

#include "model/wide_list.hpp"

namespace coalix::detail {

/// The rows that are not forbidden and break no rule. It takes time for each member of each row,
/// and for her groups and edges.
Rows allowed_rows(int agents, const Rows& rows, const Options& options);

/// If some agent is in no allowed row: who, and which rule is to blame if one alone is.
std::optional<std::string> describe_stranded(const Game& game, const Rows& rows,
                                             const Rows& allowed, const Options& options);

/// "{Ada, Ben}".
std::string format_members(std::span<const int> members, const Game& game);

}  // namespace coalix::detail
