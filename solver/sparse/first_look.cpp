#include "sparse/first_look.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace coalix::detail {
namespace {

/// How many columns `enumerate` may look at, which takes less time than setting up any other
/// method.
constexpr std::size_t kMostTries = 2000;

/// Depth first: each row in turn takes columns that it is the first row of.
class Enumeration {
 public:
  explicit Enumeration(const SetProblem& problem)
      : problem_(problem), led_by_(problem.size()), used_(problem) {
    for (std::size_t j = 0; j < problem.columns.size(); ++j) {
      led_by_[problem.columns[j].members.front()].push_back(j);
    }
  }

  /// Returns whether it has found every way to go on from this row's column number `next`.
  bool run(int row, std::size_t next) {
    for (; row < problem_.size(); ++row, next = 0) {
      for (; next < led_by_[row].size() && used_[row] < problem_.rows[row].most; ++next) {
        if (++tries_ > kMostTries + led_by_.size()) return false;
        const Column column = problem_.columns[led_by_[row][next]];
        if (!used_.has_room_for(column)) continue;
        used_.add(column);
        path_.push_back(led_by_[row][next]);
        if (!run(row, next + 1)) return false;
        path_.pop_back();
        used_.add(column, -1);
      }
      if (used_[row] < problem_.rows[row].least) return true;
      if (used_[row] < problem_.rows[row].most) ++tries_;
    }
    found.push_back(path_);
    return true;
  }

  std::vector<std::vector<std::size_t>> found;

 private:
  const SetProblem& problem_;
  std::vector<std::vector<std::size_t>> led_by_;
  RowUsage used_;
  std::vector<std::size_t> path_;
  std::size_t tries_ = 0;
};

/// A column's value for each of its single rows, once the units of its other rows are paid for.
double value_per_row(const SetProblem& problem, const Column& column) {
  Sum value(column.value);
  int singles = 0;
  for (std::size_t k = 0; k < column.members.size(); ++k) {
    const Row& row = problem.rows[column.members[k]];
    if (row.is_single()) ++singles;
    if (!row.is_single()) value -= Sum(row.spare).times(column.count(k));
  }
  const double most = value.rounded_up();
  return singles == 1 ? most : next_above(most / singles);
}

}  // namespace

bool enumerate(const SetProblem& problem, Incumbents& incumbents) {
  if (problem.columns.size() > kMostTries) return false;
  Enumeration enumeration(problem);
  if (!enumeration.run(0, 0)) return false;
  // Backwards, so that leaving a row unused outranks a column that is worth the same.
  for (const std::vector<std::size_t>& chosen : enumeration.found | std::views::reverse) {
    incumbents.offer(problem.found(chosen));
  }
  return true;
}

std::optional<Solution> choose_greedily(const SetProblem& problem,
                                        std::span<const std::size_t> order) {
  RowUsage used(problem);
  std::vector<std::size_t> chosen;
  for (const std::size_t j : order) {
    const Column column = problem.columns[j];
    if (!used.has_room_for(column)) continue;
    double gain = column.value;
    bool is_needed = false;
    for (std::size_t k = 0; const int row : column.members) {
      gain -= column.count(k++) * problem.rows[row].spare;
      is_needed = is_needed || used[row] < problem.rows[row].least;
    }
    if (!is_needed && gain <= 0) continue;
    used.add(column);
    chosen.push_back(j);
  }
  return problem.solution_of(chosen);
}

std::vector<double> share_prices(const SetProblem& problem) {
  std::vector<double> prices(problem.size());
  std::ranges::transform(problem.rows, prices.begin(), [](const Row& row) {
    return row.is_single() && !row.has_slack() ? -kInfinity : row.spare;
  });
  for (const Column column : problem.columns.all()) {
    const double share = value_per_row(problem, column);
    for (const int row : column.members) {
      if (problem.rows[row].is_single()) prices[row] = std::max(prices[row], share);
    }
  }
  return prices;
}

void estimate(const SetProblem& problem, Incumbents& incumbents) {
  Sum total;
  for (int row = 0; const double price : share_prices(problem)) {
    total += Sum(price).times(problem.rows[row++].most);
  }
  incumbents.bound_by(next_above(total.rounded()));
  std::vector<double> shares;
  for (const Column column : problem.columns.all()) {
    shares.push_back(value_per_row(problem, column));
  }
  std::vector<std::size_t> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t j) { return shares[j]; });
  if (auto solution = choose_greedily(problem, order)) incumbents.offer(*std::move(solution));
}

}  // namespace coalix::detail
