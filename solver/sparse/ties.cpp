#include "sparse/ties.hpp"

#include <algorithm>

namespace coalix::detail {
namespace {

/// Each column names one row, and the ties are those that all their columns name.
std::vector<bool> always_named(const SetProblem& problem, auto name) {
  std::vector<bool> is_tie(problem.size());
  for (int row = 0; row < problem.size(); ++row) is_tie[row] = problem.rows[row].has_slack();
  for (const Column column : problem.columns.all()) {
    const int named = column.members.size() > 1 ? name(column.members) : -1;
    for (const int row : column.members) {
      if (row != named) is_tie[row] = false;
    }
  }
  return is_tie;
}

}  // namespace

// An auction puts its bidders last. In a list they may be anywhere, but are in few columns.
Ties::Ties(const SetProblem& problem)
    : is_tie(always_named(problem, [](std::span<const int> rows) { return rows.back(); })) {
  bits = static_cast<int>(std::ranges::count(is_tie, false));
  if (bits <= kMaxAgents) return;
  std::vector<int> uses(problem.size());
  for (const Column column : problem.columns.all()) {
    for (const int row : column.members) ++uses[row];
  }
  std::vector<bool> rarest = always_named(problem, [&](std::span<const int> rows) {
    return std::ranges::min(rows, {}, [&](int row) { return uses[row]; });
  });
  if (std::ranges::count(rarest, true) > std::ranges::count(is_tie, true)) {
    is_tie = std::move(rarest);
  }
  bits = static_cast<int>(std::ranges::count(is_tie, false));
}

}  // namespace coalix::detail
