// Column generation, for every linear program that Coalix solves.
//
// HiGHS solves a restricted master that holds few of the variables. Its duals price the others,
// those with the most negative reduced costs join, and it goes on from its last basis (Dantzig and
// Wolfe, 1960; for a long explicit list this is the sifting of Bixby and others, 1992). A round
// costs one pass over the variables, and some dozens of pivots for each constraint.
#pragma once

#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "lp/program.hpp"

namespace coalix::detail {

struct GenerationSettings {
  /// How many variables join the seeds at first, and how many join in each round.
  std::size_t first = 0;
  std::size_t per_round = 0;
  /// Duals that choose the first ones, if any are known. They change only the speed.
  std::span<const double> guess = {};
  /// Whether the seeds, or no variables at all, meet the constraints.
  bool starts_feasible = false;
  /// A reduced cost above minus this is HiGHS's own rounding.
  double dual_tolerance = 1e-7;
  double primal_tolerance = 1e-7;
  /// Past these, the last solution stands.
  int most_rounds = std::numeric_limits<int>::max();
  int most_pivots = std::numeric_limits<int>::max();
  /// What a pass over the variables takes, as Work.
  double seconds_per_pass = 0;

  /// Enough for the first master to hold a solution, in a program with so many constraints.
  static GenerationSettings ample(std::size_t constraints) {
    return {.first = 500 + 8 * constraints, .per_round = 500 + 2 * constraints};
  }
};

struct LpSolution {
  LpStatus status = LpStatus::unfinished;
  /// If solved: the variables that joined, with their amounts. The others have none.
  std::vector<std::pair<std::size_t, double>> joined = {};
  /// For each constraint: its dual, and what its variables add up to.
  std::vector<double> duals = {};
  std::vector<double> activities = {};

  /// Of each of so many first variables.
  [[nodiscard]] std::vector<double> amounts(std::size_t count) const;
};

/// Throws Stopped and OverBudget.
LpSolution generate_columns(ColumnSource& source, const GenerationSettings& settings,
                            Context& context);

class RestrictedMaster;

/// The same for a program that is solved again and again, each time from the last basis. In between
/// it may gain variables, and their costs and limits may change.
class StandingProgram {
 public:
  /// The program must outlive it.
  StandingProgram(LinearProgram& program, const GenerationSettings& settings, Context& context);
  StandingProgram(const StandingProgram&) = delete;
  StandingProgram& operator=(const StandingProgram&) = delete;
  ~StandingProgram();

  LpSolution solve();

 private:
  LinearProgram& program_;
  std::unique_ptr<RestrictedMaster> master_;
};

}  // namespace coalix::detail
