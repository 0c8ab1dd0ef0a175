#include "model/set_problem.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace coalix::detail {

std::size_t SetProblem::index_of(std::uint64_t id) const {
  const auto all = columns.all();
  return std::ranges::lower_bound(all, id, {}, &Column::id) - all.begin();
}

bool SetProblem::is_whole() const {
  const auto whole = [](double value) { return value == std::floor(value); };
  return std::ranges::all_of(rows, whole, &Row::spare) &&
         std::ranges::all_of(columns.all(), whole, &Column::value);
}

bool SetProblem::has_units() const { return !std::ranges::all_of(rows, &Row::is_single); }

bool SetProblem::is_packing() const {
  return std::ranges::all_of(rows,
                             [](const Row& row) { return row.is_single() && row.has_slack(); });
}

bool SetProblem::is_plain_packing() const {
  constexpr double kHeavyPenalty = 4;
  constexpr double kGiantValue = 1e5;
  if (!is_packing()) return false;
  double small = 0;
  for (const Row& row : rows) small = std::max(small, -row.spare / kHeavyPenalty);
  for (const Column column : columns.all()) small = std::max(small, column.value / kGiantValue);
  std::size_t dwarfed = 0;
  for (const Column column : columns.all()) dwarfed += std::abs(column.value) < small ? 1 : 0;
  return 2 * dwarfed <= columns.size();
}

std::optional<Solution> SetProblem::solution_of(std::span<const std::size_t> chosen) const {
  Solution solution;
  RowUsage used(*this);
  for (const std::size_t j : chosen) {
    if (!used.has_room_for(columns[j])) return std::nullopt;
    used.add(columns[j]);
    solution.parts.push_back({columns[j].id, columns[j].value});
  }
  for (int i = 0; i < size(); ++i) {
    if (used[i] < rows[i].least) return std::nullopt;
    if (rows[i].spare != 0) solution.spare += Sum(rows[i].spare).times(rows[i].most - used[i]);
  }
  return solution;
}

Solution SetProblem::found(std::span<const std::size_t> chosen) const {
  std::optional<Solution> solution = solution_of(chosen);
  if (!solution) throw std::logic_error("the columns that were found are no solution");
  return *std::move(solution);
}

}  // namespace coalix::detail
