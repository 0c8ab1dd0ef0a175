// Prices for a component, from the linear program in which coalitions may form in part.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/context.hpp"
#include "lists/component.hpp"
#include "lp/program.hpp"

namespace coalix::detail {

/// A component's values times a power of two, at which nothing overflows and nothing is subnormal.
/// Prices, losses and bounds are all in this unit.
class Problem {
 public:
  Problem(const Component& part, std::optional<CountRange> range);

  [[nodiscard]] double value(std::size_t row) const { return values_[row]; }
  [[nodiscard]] double unscaled(double amount) const { return std::ldexp(amount, -exponent_); }

  /// What 1 has become if all values are whole numbers, and otherwise 0.
  [[nodiscard]] double step() const { return step_; }

  /// A partition whose values have this total size is as good as one that leads it by this much:
  /// the lead is less than a step, or mere rounding.
  [[nodiscard]] double margin(double magnitude) const;

  const Component& component;
  const std::optional<CountRange> count;

 private:
  std::vector<double> values_;
  int exponent_ = 0;
  double step_ = 0;
  double smallest_ = kInfinity;
};

/// Prices with twice a double's digits. A partition is worth `total`, less its rows' losses, less
/// the size of `per_coalition` for each coalition by which it misses the favoured count.
struct Tariff {
  std::vector<Sum> of_agent;
  Sum per_coalition = {};

  [[nodiscard]] double loss(const Problem& problem, std::size_t row) const;
  [[nodiscard]] int favoured_count(const CountRange& count) const {
    return per_coalition.rounded() > 0 ? count.most : count.least;
  }
  [[nodiscard]] Sum total(const Problem& problem) const;
};

/// The program whose columns are these rows, at their losses in `unit`s. If the count is limited,
/// one more column makes up the difference from the favoured count. No loss exceeds `cap`,
/// and no row is taken more than `most` times.
Program program_of(const Problem& problem, const Tariff& tariff, std::span<const std::size_t> rows,
                   double unit, double cap, double most);

/// Some of a problem's rows, with prices at which none of them has a negative loss.
struct Relaxation {
  std::vector<std::size_t> rows;
  Tariff tariff;
  /// For each of those rows: its loss, and how much of it the linear program takes.
  std::vector<double> losses = {};
  std::vector<double> amounts = {};
  Sum bound = {};
  /// The most by which rounding can have moved the bound, or the loss of a partition.
  double error = 0;
  /// The total size of the values that the linear program takes.
  double magnitude = 0;
};

/// Empty if not even fractions of these rows make a partition. Throws Stopped.
std::optional<Relaxation> relax(const Problem& problem, std::vector<std::size_t> rows,
                                Context& context);

}  // namespace coalix::detail
