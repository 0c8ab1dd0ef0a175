// Solves a SetProblem of any size: split, presolve, solve each component, and combine.
//
// A first look gives every component a solution and a bound, so that the whole has them at any
// time.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "plan/component.hpp"
#include "sparse/components.hpp"

namespace coalix::detail {

/// A result's alternatives hold at most so many members in all, in half a gigabyte or less.
constexpr std::size_t kMostListed = 10'000'000;

/// After a stop they hold as many as can be listed and printed in a tenth of a second.
constexpr std::size_t kQuicklyListed = 300'000;

struct SetRequest {
  std::size_t top = 1;
  /// A lead of so many units in the last place of a value may be missed.
  int terms = 1;
  /// For messages: "the bids link", so many first rows that are "goods", and "allocations".
  std::string_view subject = {};
  std::size_t named_rows = 0;
  std::string_view rows_noun = {};
  std::string_view noun = {};
  /// A listed solution counts as so many members, or as so many for each part if that is more.
  std::size_t listed_size = 1;
  std::size_t listed_size_per_part = 0;
  /// Prices for some first rows. They change only the speed.
  std::span<const double> guess = {};
  /// Whether it has more rows than the user's problem, perhaps too many for a method that was
  /// forced.
  bool is_widened = false;
  /// The ids of a solution to begin from, in rising order. Any that no column has are ignored.
  std::span<const std::uint64_t> start = {};
};

class SetSolver {
 public:
  /// Splits the problem, which must outlive it.
  SetSolver(const SetProblem& problem, const SetRequest& request, Planner& planner);

  /// Calls `take` with the best solutions, best first. If a limit comes, it still does so with what
  /// is known, and then throws Stopped, OutOfMemory or std::bad_alloc. Throws NoGpu and SumOverflow
  /// too.
  void run(const std::function<void(const Solution&)>& take);

  /// Whether the first solution is proved best, whatever came of the runners-up.
  [[nodiscard]] bool is_proved() const { return is_proved_; }

  /// If there is no solution: the rows of a component that has none.
  [[nodiscard]] std::span<const std::size_t> stuck_rows() const { return stuck_rows_; }

  [[nodiscard]] double bound() const;

  /// One for each row, if every component has them.
  [[nodiscard]] const std::vector<double>& prices() const { return prices_; }

 private:
  [[nodiscard]] Incumbents incumbents_for(const SetProblem& component) const;

  [[nodiscard]] Standing standing_of(std::size_t index) const;
  [[nodiscard]] Standing standing() const;

  void solve_all();
  void begin(std::size_t index);
  bool enumerate_next(const SetProblem& component);
  void estimate_next(const SetProblem& component);
  void scout_last(const SetProblem& component);
  void solve_open(double own_gap);
  void solve(std::size_t index, double own_gap);
  void run_method(std::size_t index, const SetProblem& problem, Incumbents& incumbents);
  void keep(std::size_t index, std::vector<Solution> best, double bound,
            std::span<const double> prices);
  void wind_up();
  void list(const std::function<void(const Solution&)>& take);

  SetRequest request_;
  Planner unforced_;
  Planner& planner_;
  Components components_;
  std::size_t top_;
  /// Of each component so far. Nothing but those solutions is worth more than its bound, which is
  /// −infinity once they are proved.
  std::vector<std::vector<Solution>> best_;
  std::vector<double> bounds_;
  /// NaN for the rows of a component that has none.
  std::vector<double> prices_;
  std::span<const std::size_t> stuck_rows_;
  bool is_proved_ = false;
};

}  // namespace coalix::detail
