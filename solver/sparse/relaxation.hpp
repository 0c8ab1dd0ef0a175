// Prices for the rows of a SetProblem, from the linear program in which columns are taken in part.
//
// HiGHS only suggests how to move the prices. Each suggestion is mended until no loss (reduced
// cost) is negative, so the bound holds whatever it says. What it got wrong is magnified and shown
// to it again, which is iterative refinement (Gleixner, Steffy and Wolter, 2016). A round costs one
// column generation and three passes over the columns, and most problems need one or two.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "lp/program.hpp"
#include "model/set_problem.hpp"

namespace coalix::detail {

/// Some columns of a problem, under limits on the rows that may be tighter than its own.
struct Subproblem {
  std::vector<Row> rows;
  std::vector<std::size_t> columns;
};

/// A problem's values times a power of two, at which nothing overflows and nothing is subnormal.
/// Spare values, prices, losses and bounds are all in this unit.
class ScaledProblem {
 public:
  explicit ScaledProblem(const SetProblem& problem);

  [[nodiscard]] double value(std::size_t column) const { return values_[column]; }

  /// What a column adds to leaving its units unused.
  [[nodiscard]] double gain(std::size_t column) const;

  [[nodiscard]] double scaled(double amount) const { return std::ldexp(amount, exponent_); }
  [[nodiscard]] Sum scaled(Sum sum) const {
    return Sum(scaled(sum.rounded())) += scaled(sum.remainder());
  }

  [[nodiscard]] double unscaled(double amount) const { return std::ldexp(amount, -exponent_); }

  /// No less than the amount, in the problem's own unit.
  [[nodiscard]] double unscaled_above(double amount) const {
    return next_above(unscaled(next_above(amount)));
  }

  /// What 1 has become if all values are whole numbers, and otherwise 0.
  [[nodiscard]] double step() const { return step_; }

  /// A solution whose values have this total size is as good as one that leads it by this much.
  [[nodiscard]] double margin(double magnitude) const {
    return lead_tolerance(step_ > 0 ? magnitude : std::max(magnitude, smallest_), step_, 1);
  }

  [[nodiscard]] Subproblem whole() const;

  const SetProblem& original;

 private:
  std::vector<double> values_;
  int exponent_ = 0;
  double step_ = 0;
  double smallest_ = kInfinity;
};

/// Prices with twice a double's digits. A solution is worth `total`, less its columns' losses, less
/// the size of a row's premium for each unit by which it misses that row's favoured end.
class Duals {
 public:
  Duals(std::vector<Sum> prices, std::span<const Row> rows);

  [[nodiscard]] const std::vector<Sum>& prices() const { return prices_; }
  [[nodiscard]] double loss(const ScaledProblem& problem, std::size_t column) const;

  /// The price less the spare value. It is never negative for a row that may stay unused.
  [[nodiscard]] double premium(int row) const { return premiums_[row]; }

  [[nodiscard]] int favoured(int row, const Row& limits) const {
    return limits.least == 0 || premium(row) >= 0 ? limits.most : limits.least;
  }

  Sum total;
  /// Of all the terms in the total.
  double size = 0;

 private:
  std::vector<Sum> prices_;
  /// Each price as a part that adds up exactly, and a small rest.
  std::vector<std::pair<double, double>> split_;
  std::vector<double> premiums_;
};

/// A subproblem, with prices at which none of its columns has a negative loss.
struct Relaxation : Subproblem {
  Duals duals;
  /// For each of those columns: its loss, and how much of it the linear program takes.
  std::vector<double> losses = {};
  std::vector<double> amounts = {};
  /// How much it takes of each row.
  std::vector<double> activities = {};
  /// The most by which rounding can have moved the duals' total, or the loss of a solution.
  double error = 0;
  /// The total size of the values that the linear program takes.
  double magnitude = 0;

  /// No solution that is worth more than this loses more, nor does any of its columns.
  [[nodiscard]] double gap_to(Sum value) const;

  /// The sum of the amounts.
  [[nodiscard]] double columns_taken() const;

  /// The columns that lose no more.
  [[nodiscard]] std::vector<std::size_t> within(double gap) const;
};

/// Adds a variable for the units by which a row misses its favoured end. The row's constraint is to
/// meet that end.
void add_slack(LinearProgram& program, const Duals& duals, int row, const Row& limits, double cost,
               double most);

struct RelaxSettings {
  /// Whether nine digits will do, as they do for a search. Otherwise it aims at the last one.
  bool is_rough = false;
  /// Prices for some first rows, in the problem's own unit. They change only the speed.
  std::span<const double> guess = {};
};

/// Empty if not even fractions of the columns make a solution. Throws Stopped and OverBudget.
std::optional<Relaxation> relax(const ScaledProblem& problem, Subproblem part,
                                const RelaxSettings& settings, Context& context);

/// Of the whole problem, at any prices once they are mended, and with any amounts or none. Each row
/// that needs a column must have one.
Relaxation relax_at(const ScaledProblem& problem, std::vector<Sum> prices,
                    std::vector<double> amounts);

/// How many times as much as a solution the relaxation adds to leaving all rows unused.
double bound_ratio(const ScaledProblem& problem, const Relaxation& root, Sum value);

/// Takes what the linear program takes most of, and fills the holes with what loses least.
std::optional<Solution> round_off(const ScaledProblem& problem, const Relaxation& relaxation);

/// Offers that solution, and the bound and the prices of a relaxation of the whole problem.
void learn_from(const ScaledProblem& problem, const Relaxation& root, Incumbents& incumbents);

}  // namespace coalix::detail
