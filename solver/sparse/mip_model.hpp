// What HiGHS is shown of a SetProblem. See mip.hpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "lp/integer_program.hpp"
#include "sparse/relaxation.hpp"

namespace coalix::detail {

/// HiGHS sees no cost above this, so that its rounding stays below its tolerances.
constexpr double kDearest = 0x1p24;

/// The columns that HiGHS gets to see.
struct Restriction {
  /// In increasing order.
  std::vector<std::size_t> columns;
  double largest_loss = 0;
  /// If any columns within the gap were left out, the least that one of them loses.
  std::optional<double> reach = {};

  /// Where these columns are. Empty unless all are here.
  [[nodiscard]] std::optional<std::vector<int>> places_of(
      std::span<const std::size_t> chosen) const {
    std::vector<int> places;
    for (const std::size_t j : chosen) {
      const auto place = std::ranges::lower_bound(columns, j);
      if (place == columns.end() || *place != j) return std::nullopt;
      places.push_back(static_cast<int>(place - columns.begin()));
    }
    return places;
  }
};

/// The columns that lose no more than the gap, or the best `count` if there are many more.
inline Restriction restrict_to(const Relaxation& node, double gap, std::size_t count) {
  std::vector<std::pair<double, std::size_t>> within;
  for (std::size_t k = 0; k < node.columns.size(); ++k) {
    if (node.losses[k] <= gap) within.emplace_back(node.losses[k], node.columns[k]);
  }
  Restriction kept;
  if (within.size() / 2 > count) {
    std::ranges::nth_element(within, within.begin() + static_cast<std::ptrdiff_t>(count));
    kept.reach = within[count].first;
    within.resize(count);
  }
  for (const auto& [loss, column] : within) {
    kept.columns.push_back(column);
    kept.largest_loss = std::max(kept.largest_loss, loss);
  }
  std::ranges::sort(kept.columns);
  return kept;
}

/// The columns that lose least: with the slacks that do, about as many as there are rows.
inline Restriction least_losing(const Relaxation& node) {
  std::vector<double> losses = node.losses;
  for (int i = 0; i < std::ssize(node.rows); ++i) {
    if (node.rows[i].has_slack()) losses.push_back(std::abs(node.duals.premium(i)));
  }
  const auto last = losses.begin() + std::min(std::ssize(node.rows), std::ssize(losses) - 1);
  std::ranges::nth_element(losses, last);
  Restriction kept{.columns = {}, .reach = *last};
  for (std::size_t k = 0; k < node.columns.size(); ++k) {
    if (node.losses[k] >= *last && node.amounts[k] == 0) continue;
    kept.columns.push_back(node.columns[k]);
    kept.largest_loss = std::max(kept.largest_loss, node.losses[k]);
  }
  return kept;
}

/// The nearest prices in whole steps. They keep costs whole, which HiGHS notices and prunes by.
inline Duals in_steps(const Relaxation& node, double step) {
  std::vector<Sum> prices;
  for (const Sum price : node.duals.prices()) {
    Sum& whole = prices.emplace_back();
    for (const double part : {price.rounded(), price.remainder()}) {
      whole += part - std::remainder(part, step);
    }
  }
  return {std::move(prices), node.rows};
}

/// The prices at which a column's loss is minus its gain.
inline Duals at_spare_values(const Relaxation& node) {
  std::vector<Sum> prices;
  prices.reserve(node.rows.size());
  for (const Row& row : node.rows) prices.emplace_back(row.spare);
  return {std::move(prices), node.rows};
}

/// The program for HiGHS: the restriction's columns, then a slack for each row that has one. A
/// plain model has inequalities instead, and is at the spare values.
class IntegerModel {
 public:
  IntegerModel(const ScaledProblem& problem, const Relaxation& node, const Restriction& kept,
               const Duals& duals, double unit, double gap, bool is_plain)
      : problem_(problem.original), node_(node), kept_(kept), duals_(duals) {
    const std::vector<double> demands = problem_.demands_of(kept.columns);
    std::vector<Interval> constraints;
    for (int i = 0; const Row& row : node.rows) {
      const double end = (is_plain ? node.duals : duals).favoured(i, row);
      constraints.push_back({end, end});
      if (is_plain && std::abs(node.duals.premium(i)) <= gap) {
        constraints.back() = {row.least > 0 ? row.least : -kInfinity, 1.0 * row.most};
        if (row.most > 1 && row.most >= demands[i]) constraints.back().most = kInfinity;
      }
      if (row.has_slack() && !is_plain) slack_rows_.push_back(i);
      ++i;
    }
    program = LinearProgram(std::move(constraints));
    // Only a slack can be dearer, and a solution that takes it is no better anyway.
    const double cap = 2 * (kDearest * unit + problem.step() * problem_.size());
    for (const std::size_t j : kept.columns) {
      program.add({std::min(duals.loss(problem, j), cap) / unit, 1}, problem_.columns[j].members,
                  problem_.columns[j].counts);
    }
    for (const int i : slack_rows_) {
      const Row& row = node.rows[i];
      add_slack(program, duals, i, row, std::min(std::abs(duals.premium(i)), cap) / unit,
                std::abs(node.duals.premium(i)) <= gap ? row.most - row.least : 0);
    }
    if (!is_plain) add_remainder_cuts();
    request.has_knapsacks = is_plain;
  }

  /// Each single row is covered by a column or by its slack, so no other solution takes all of
  /// these.
  void exclude(std::span<const std::size_t> chosen) {
    const std::optional<std::vector<double>> amounts = amounts_of(chosen);
    if (!amounts) return;
    Cut& cut = request.cuts.emplace_back();
    for (int v = 0; v < std::ssize(*amounts); ++v) {
      if ((*amounts)[v] > 0 && program.variable(v).most == 1) cut.variables.push_back(v);
    }
    cut.most = static_cast<double>(cut.variables.size()) - 1;
  }

  void start_from(std::span<const std::size_t> chosen) {
    request.start = amounts_of(chosen).value_or(std::vector<double>());
  }

  LinearProgram program;
  MipRequest request;

 private:
  [[nodiscard]] std::optional<std::vector<double>> amounts_of(
      std::span<const std::size_t> chosen) const {
    const std::optional<std::vector<int>> places = kept_.places_of(chosen);
    if (!places) return std::nullopt;
    std::vector<double> amounts(kept_.columns.size());
    for (const int place : *places) amounts[place] = 1;
    RowUsage used(problem_);
    for (const std::size_t j : chosen) used.add(problem_.columns[j]);
    for (const int i : slack_rows_) {
      amounts.push_back(std::abs(duals_.favoured(i, node_.rows[i]) - used[i]));
      if (amounts.back() > program.variable(amounts.size() - 1).most) return std::nullopt;
    }
    return amounts;
  }

  /// An odd number of single rows cannot all be in pairs, and likewise for other sizes. HiGHS does
  /// not see that, so it is told wherever the linear program pretends otherwise.
  void add_remainder_cuts() {
    const auto is_single = [this](int row) { return node_.rows[row].is_single(); };
    for (const int divisor : {2, 3, 4, 5, 6, 7, 8}) {
      if (std::ranges::count_if(node_.rows, &Row::is_single) % divisor == 0) continue;
      const auto is_odd = [&](std::span<const int> rows) {
        return std::ranges::count_if(rows, is_single) % divisor != 0;
      };
      double taken = 0;
      for (std::size_t k = 0; k < node_.columns.size(); ++k) {
        if (is_odd(problem_.columns[node_.columns[k]].members)) taken += node_.amounts[k];
      }
      for (const int i : slack_rows_) taken += is_single(i) ? 1 - node_.activities[i] : 0;
      if (taken > 0.99) continue;
      Cut& cut = request.cuts.emplace_back(Cut{.variables = {}, .least = 1});
      for (int v = 0; v < std::ssize(program); ++v) {
        if (is_odd(program.coefficients(v).members)) cut.variables.push_back(v);
      }
    }
  }

  const SetProblem& problem_;
  const Relaxation& node_;
  const Restriction& kept_;
  const Duals& duals_;
  std::vector<int> slack_rows_;
};

}  // namespace coalix::detail
