// Makes the greatest excess of some coalitions least, for a given partition (Aumann and Drèze,
// 1974). Each of its coalitions shares out its own value, and nobody gets less than she has alone.
//
// HiGHS solves the dual program: weights on the coalitions that add up to 1 and cover the members
// of each fixed coalition equally, for the least slack at the present payoffs. Its duals say how to
// move those. As with prices, what it got wrong is magnified and shown to it again.
#pragma once

#include <coalix/solve.hpp>
#include <optional>
#include <span>
#include <vector>

#include "lp/column_generation.hpp"
#include "lp/nearest_point.hpp"
#include "payoffs/leavers.hpp"

namespace coalix::detail {

class ExcessProgram {
 public:
  /// The coalitions that count are those outside the span, which holds the partition's. The
  /// arguments must outlive it.
  ExcessProgram(Leavers& leavers, std::span<const Coalition> partition, Context& context);

  /// Lowers the level as far as it goes. Returns false if it has no floor, or no coalition counts.
  bool lower();

  /// Fixes the payoffs of the coalitions and agents that the last weights prove to be at their
  /// limits in every optimum, and of no others.
  void fix_proved();

  [[nodiscard]] std::vector<double> payoffs() const;
  /// The greatest excess of those that count.
  [[nodiscard]] double level() const { return level_.rounded(); }
  [[nodiscard]] CoalitionSpan& span() { return span_; }

  /// The shortest move from these payoffs, which add up, into the half-spaces and to what is fixed.
  [[nodiscard]] std::vector<double> move_into(std::vector<HalfSpace> spaces,
                                              const std::vector<Sum>& from, double tolerance) const;

 private:
  /// A known coalition that counts, and its variable.
  struct Rival {
    std::size_t coalition;
    std::size_t variable;
  };

  struct Fixed {
    std::vector<int> members;
    Sum paid;
  };

  bool lower_among_known();
  bool seek_floor();
  void enrol_known();
  void fix(std::span<const int> members);
  void measure();
  void balance();
  void restore_fixed();
  [[nodiscard]] double room(int agent) const;
  [[nodiscard]] double rounding() const;
  [[nodiscard]] double typical_slack() const;
  LpSolution solve(double unit, double inertia);

  Leavers& leavers_;
  std::span<const Coalition> partition_;
  Context& context_;
  int agents_;
  std::vector<Sum> payoffs_;
  CoalitionSpan span_;
  /// Beyond the partition's coalitions. They are independent.
  std::vector<Fixed> fixed_;
  /// Its first variables are each agent's limit, then two for her inertia, and then the floor.
  LinearProgram program_;
  std::optional<StandingProgram> master_;
  std::size_t enrolled_ = 0;
  std::vector<Rival> rivals_;
  /// Whether the level is kept from falling below 0.
  bool is_floored_ = false;
  Sum level_;
  /// By variable: how far it is from its limit, and its weight in the last solution.
  std::vector<double> slacks_;
  std::vector<double> weights_;
};

}  // namespace coalix::detail
