#include "support/set_problems.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace coalix::test {
namespace {

using detail::SetProblem;

double draw_worth(Worth worth, int size, std::mt19937& random) {
  const double share = 0.8 + 0.4 * static_cast<double>(random() % (1 << 30)) / (1 << 30);
  const double cents = std::round(10'000 * size * share) / 100;
  switch (worth) {
    case Worth::ties: return std::round(size * share / 3);
    case Worth::cents: return cents;
    case Worth::tiny: return cents * 1e-12;
    case Worth::huge: return cents * 1e12;
    case Worth::reals: return size * std::sqrt(share);
    case Worth::penalties: return random() % 10 == 0 ? -1e9 : cents;
  }
  return 0;
}

std::vector<detail::Row> random_rows(const ProblemRecipe& recipe, bool is_exact,
                                     std::mt19937& random) {
  std::vector<detail::Row> rows;
  for (int i = 0; i < recipe.rows; ++i) {
    const int most =
        recipe.shape == Shape::units && i % 3 == 2 ? 2 + static_cast<int>(random() % 4) : 1;
    const bool is_dear = recipe.worth == Worth::penalties && !is_exact && i % 20 == 0;
    rows.push_back({is_exact ? 1 : 0, most, is_dear ? -1e9 : 0});
  }
  const int parts = recipe.rows / recipe.size;
  if (recipe.shape == Shape::counted) rows.push_back({parts - 1, parts + 1});
  return rows;
}

/// Each column in turn is taken, if it fits, or left out.
struct PlainSearch {
  void run(std::size_t first, long double value) {
    long double total = value;
    bool is_solution = true;
    for (int i = 0; const detail::Row& row : problem.rows) {
      is_solution = is_solution && used[i] >= row.least;
      total += row.spare * (row.most - used[i++]);
    }
    if (is_solution) values.push_back(static_cast<double>(total));
    for (std::size_t j = first; j < problem.columns.size(); ++j) {
      if (!used.has_room_for(problem.columns[j])) continue;
      used.add(problem.columns[j]);
      run(j + 1, value + problem.columns[j].value);
      used.add(problem.columns[j], -1);
    }
  }

  const SetProblem& problem;
  detail::RowUsage used;
  std::vector<double> values;
};

}  // namespace

SetProblem random_problem(const ProblemRecipe& recipe) {
  std::mt19937 random(recipe.seed);
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const bool is_exact = recipe.shape == Shape::partition || recipe.shape == Shape::counted;
  SetProblem problem{random_rows(recipe, is_exact, random), {}};

  // Partitions cut one order of the rows, which changes a little, so that they can be mixed.
  std::vector<int> order(recipe.rows);
  std::iota(order.begin(), order.end(), 0);
  const int grain = is_exact ? (recipe.size + 1) / 2 : 1;
  for (int j = 0, next = 0; j < recipe.columns; ++j) {
    int size = is_exact ? grain * (1 + below(3)) : recipe.size / 2 + 1 + below(recipe.size);
    if (!is_exact) std::ranges::shuffle(order, random);
    size = std::min(size, recipe.rows - next);
    std::vector<int> members(order.begin() + next, order.begin() + next + size);
    next = is_exact ? (next + size) % recipe.rows : 0;
    if (is_exact && next == 0) std::swap(order[below(recipe.rows)], order[below(recipe.rows)]);
    if (recipe.shape == Shape::counted) members.push_back(recipe.rows);
    std::ranges::sort(members);
    std::vector<int> counts;
    if (recipe.shape == Shape::units) {
      if (members.front() % 3 == 2) --members.front();
      for (const int row : members) counts.push_back(1 + below(problem.rows[row].most));
    }
    problem.columns.add(members, draw_worth(recipe.worth, size, random), j, counts);
  }
  return problem;
}

std::vector<double> plain_best_values(const SetProblem& problem, std::size_t top) {
  PlainSearch search{problem, detail::RowUsage(problem), {}};
  search.run(0, 0);
  std::ranges::sort(search.values, std::greater());
  search.values.resize(std::min(search.values.size(), top));
  return search.values;
}

}  // namespace coalix::test
