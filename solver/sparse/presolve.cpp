#include "sparse/presolve.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <map>

namespace coalix::detail {
namespace {

bool have_same_rows(const Column& a, const Column& b) {
  return std::ranges::equal(a.members, b.members) && std::ranges::equal(a.counts, b.counts);
}

/// Columns in the same rows lie together, the best first.
std::vector<std::size_t> twins_together(const Columns& columns) {
  std::vector<std::pair<std::size_t, std::size_t>> hashed;  // hashes spare most comparisons
  hashed.reserve(columns.size());
  for (const Column column : columns.all()) {
    std::size_t hash = boost::hash_range(column.members.begin(), column.members.end());
    boost::hash_range(hash, column.counts.begin(), column.counts.end());
    hashed.emplace_back(hash, hashed.size());
  }
  std::ranges::sort(hashed, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::pair(-columns[a.second].value, a) < std::pair(-columns[b.second].value, b);
  });
  const auto order = hashed | std::views::values;
  return {order.begin(), order.end()};
}

}  // namespace

// Each filling leads to those with one more step down, at the place of its last step or later.
std::vector<Filling> with_stand_ins(std::span<const Filling> best, std::size_t top,
                                    const NextStandIn& next) {
  struct Substitution {
    const Filling* from;
    std::size_t place = 0;
    std::optional<std::size_t> filler = {};
  };
  std::multimap<Sum, Substitution, std::greater<>> waiting;
  for (const Filling& filling : best) waiting.emplace(filling.value, Substitution{&filling});
  std::vector<Filling> ranked;
  ranked.reserve(top);  // substitutions point into it
  while (ranked.size() < top && !waiting.empty()) {
    const auto [value, step] = *waiting.begin();
    waiting.erase(waiting.begin());
    Filling& filling = ranked.emplace_back(Filling{step.from->places, value});
    if (step.filler) filling.places[step.place] = *step.filler;
    for (std::size_t place = step.place; place < filling.places.size(); ++place) {
      if (const std::optional<StandIn> stand_in = next(place, filling.places[place])) {
        waiting.emplace(value - stand_in->loss, Substitution{&filling, place, stand_in->filler});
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

std::vector<Solution> Presolved::restore(std::span<const Solution> best, std::size_t top) const {
  std::vector<Filling> fillings;
  for (const Solution& solution : best) {
    Filling& filling = fillings.emplace_back(Filling{{}, solution.value()});
    RowUsage used(problem);
    for (const Part& part : solution.parts) {
      filling.places.push_back(part.id);
      used.add(problem.columns[problem.index_of(part.id)]);
    }
    for (const auto& [row, twin] : folded_) {
      if (used[row] == 0) filling.places.push_back(twin);
    }
  }
  const auto next = [&](std::size_t, std::size_t twin) -> std::optional<StandIn> {
    if (twins_[twin].is_last) return std::nullopt;
    return StandIn{twin + 1, Sum(twins_[twin].value) += -twins_[twin + 1].value};
  };
  std::vector<Solution> solutions;
  for (const Filling& filling : with_stand_ins(fillings, top, next)) {
    std::vector<std::size_t> chosen;
    for (const std::size_t twin : filling.places) {
      if (const std::optional<std::size_t> column = twins_[twin].column) chosen.push_back(*column);
    }
    solutions.push_back(original_.found(chosen));
  }
  return solutions;
}

}  // namespace coalix::detail
