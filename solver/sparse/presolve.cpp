#include "sparse/presolve.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>
#include <numeric>

namespace coalix::detail {
namespace {

bool have_same_rows(const Column& a, const Column& b) {
  return std::ranges::equal(a.members, b.members) && std::ranges::equal(a.counts, b.counts);
}

/// Columns in the same rows lie together, the best first. Otherwise they keep their order.
std::vector<std::size_t> twins_together(const Columns& columns) {
  const auto hash = [&](std::size_t j) {
    const Column column = columns[j];
    return boost::hash_range(column.members.begin(), column.members.end()) +
           3 * boost::hash_range(column.counts.begin(), column.counts.end());
  };
  const auto same = [&](std::size_t i, std::size_t j) {
    return have_same_rows(columns[i], columns[j]);
  };
  boost::unordered_flat_set<std::size_t, decltype(hash), decltype(same)> firsts(columns.size(),
                                                                                hash, same);
  std::vector<std::size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::size_t> first_of(order.size());
  for (const std::size_t j : order) first_of[j] = *firsts.insert(j).first;
  if (firsts.size() == order.size()) return order;
  std::ranges::stable_sort(
      order, {}, [&](std::size_t j) { return std::pair(first_of[j], -columns[j].value); });
  return order;
}

}  // namespace

// Each assignment leads to those with one more step down, at the place of its last step or later.
std::vector<Assignment> with_substitutes(std::span<const Assignment> best, std::size_t top,
                                         const NextSubstitute& next) {
  struct Substitution {
    const Assignment* from;
    std::size_t place = 0;
    std::optional<std::size_t> filler = {};
  };
  std::multimap<Sum, Substitution, std::greater<>> waiting;
  for (const Assignment& assignment : best) {
    waiting.emplace(assignment.value, Substitution{&assignment});
  }
  std::vector<Assignment> ranked;
  ranked.reserve(top);  // substitutions point into it
  while (ranked.size() < top && !waiting.empty()) {
    const auto [value, step] = *waiting.begin();
    waiting.erase(waiting.begin());
    Assignment& assignment = ranked.emplace_back(Assignment{step.from->places, value});
    if (step.filler) assignment.places[step.place] = *step.filler;
    for (std::size_t place = step.place; place < assignment.places.size(); ++place) {
      if (const std::optional<Substitute> substitute = next(place, assignment.places[place])) {
        waiting.emplace(value - substitute->loss,
                        Substitution{&assignment, place, substitute->filler});
      }
      if (waiting.size() > top) waiting.erase(std::prev(waiting.end()));
    }
  }
  return ranked;
}

Presolved::Presolved(const SetProblem& original) : problem{original.rows, {}}, original_(original) {
  const std::vector<std::size_t> order = twins_together(original.columns);
  problem.columns.reserve_like(original.columns);
  twins_.reserve(order.size() + original.rows.size());
  const RowUsage unused(original);
  for (auto first = order.begin(); first != order.end();) {
    const auto end = std::find_if_not(first + 1, order.end(), [&](std::size_t j) {
      return have_same_rows(original.columns[*first], original.columns[j]);
    });
    if (unused.has_room_for(original.columns[*first])) add_twins({first, end});
    first = end;
  }
}

void Presolved::add_twins(std::span<const std::size_t> columns) {
  const std::size_t first = twins_.size();
  for (const std::size_t j : columns) twins_.push_back({original_.columns[j].value, j});
  const Column best = original_.columns[columns.front()];
  if (best.members.size() > 1) {
    problem.columns.add(best.members, best.value, first, best.counts);
  } else {
    Row& row = problem.rows[best.members.front()];
    if (row.has_slack()) {  // which outranks a column that is worth the same
      const auto place = std::ranges::lower_bound(std::span(twins_).subspan(first), row.spare,
                                                  std::greater(), &Twin::value);
      twins_.insert(twins_.begin() + (std::to_address(place) - twins_.data()), {row.spare, {}});
    }
    row = Row::at_most_one(twins_[first].value);
    folded_.emplace_back(best.members.front(), first);
  }
  twins_.back().is_last = true;
}

Solution Presolved::reduce(const Solution& solution) const {
  std::vector<bool> is_taken(original_.columns.size());
  for (const Part& part : solution.parts) is_taken[original_.index_of(part.id)] = true;
  std::vector<std::size_t> chosen;
  for (std::size_t j = 0; j < problem.columns.size(); ++j) {
    for (std::size_t twin = problem.columns[j].id;; ++twin) {
      if (is_taken[twins_[twin].column.value_or(0)]) chosen.push_back(j);
      if (twins_[twin].is_last) break;
    }
  }
  return problem.found(chosen);
}

std::vector<Solution> Presolved::restore(std::span<const Solution> best, std::size_t top) const {
  std::vector<Assignment> assignments;
  for (const Solution& solution : best) {
    Assignment& assignment = assignments.emplace_back(Assignment{{}, solution.value()});
    RowUsage used(problem);
    for (const Part& part : solution.parts) {
      assignment.places.push_back(part.id);
      used.add(problem.columns[problem.index_of(part.id)]);
    }
    for (const auto& [row, twin] : folded_) {
      if (used[row] == 0) assignment.places.push_back(twin);
    }
  }
  const auto next = [&](std::size_t, std::size_t twin) -> std::optional<Substitute> {
    if (twins_[twin].is_last) return std::nullopt;
    return Substitute{twin + 1, Sum(twins_[twin].value) += -twins_[twin + 1].value};
  };
  std::vector<Solution> solutions;
  for (const Assignment& assignment : with_substitutes(assignments, top, next)) {
    std::vector<std::size_t> chosen;
    for (const std::size_t twin : assignment.places) {
      if (const std::optional<std::size_t> column = twins_[twin].column) chosen.push_back(*column);
    }
    solutions.push_back(original_.found(chosen));
  }
  return solutions;
}

}  // namespace coalix::detail
