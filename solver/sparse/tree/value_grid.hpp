// Between a problem's values and the whole numbers in which a tree bounds them.
#pragma once

#include "sparse/relaxation.hpp"

namespace coalix::detail {

/// What all of a problem's values are whole multiples of, such as a cent, in its scaled unit. It is
/// 0 if there is no such thing. A double next to a decimal is taken to mean that decimal.
double common_step(const ScaledProblem& problem);

/// Says which solutions are still wanted.
struct Aim {
  const ScaledProblem& problem;
  /// The problem's common step.
  double step;
  /// None that is worth this or less, in the scaled unit.
  Sum floor = Sum(-kInfinity);

  /// What is worth no more than this is not wanted, in the scaled unit.
  [[nodiscard]] Sum cutoff(const Incumbents& incumbents) const;
};

/// A solution is worth `origin`, plus at most a unit for each that its columns have on the grid.
/// Values are rounded up, so the tree drops nothing that is wanted, and what it finds is then
/// judged by the values themselves.
class ValueGrid {
 public:
  ValueGrid() = default;

  /// The finest on which `largest` takes at most so many units. If it can, it holds the step.
  ValueGrid(const Aim& aim, Sum origin, double error, double largest, double units);

  [[nodiscard]] double unit() const { return unit_; }

  /// What is further below 0 than `largest` counts as that.
  [[nodiscard]] int above(double amount) const;

  /// A solution with no more units than this is worth no more than the cutoff.
  [[nodiscard]] double bar_for(Sum cutoff) const;

  /// No solution with so many units is worth more.
  [[nodiscard]] double worth_at_most(double units) const;

 private:
  Sum origin_;
  double unit_ = 1;
  double most_units_ = 0;
  /// In units: what a value may lie above a grid line and count as on it, and what a solution may
  /// be worth beyond its units for that and for rounding.
  double noise_ = 0;
  double error_ = 0;
};

}  // namespace coalix::detail
