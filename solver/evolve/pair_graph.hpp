// Pair weights as the heuristic sees them. It only guesses, so they are floats, and what is
// forbidden merely costs a penalty.
#pragma once

#include <vector>

#include "device/chain/shapes.hpp"
#include "evolve/habitat.hpp"
#include "model/pair_problem.hpp"

namespace coalix::detail {

/// Its nodes are units: agents, or groups of them that move as one.
///
/// A sparse graph lists each unit's links, and a pair weighs its link less the product of their
/// masses, which is the form of modularity. A dense one has a matrix, and no masses.
class PairGraph {
 public:
  /// With a unit for each group that must be together. The rules must outlive it.
  static PairGraph of(const PairProblem& problem, bool may_be_sparse = true);

  /// With a unit for each of these groups of units. No number is skipped.
  [[nodiscard]] PairGraph contracted(const Labelling& groups) const;

  [[nodiscard]] const WideRules& rules() const { return *rules_; }
  [[nodiscard]] int units() const { return static_cast<int>(masses_.size()); }
  [[nodiscard]] Shapes shapes() const { return {ranges_, rules_->count, loads_}; }
  [[nodiscard]] double mass(int unit) const { return masses_[unit]; }
  [[nodiscard]] const Labelling& unit_of_agent() const { return unit_of_agent_; }

  /// The same partition of the units, for one that keeps each unit's agents together.
  [[nodiscard]] Labelling of_units(const Labelling& of_agents) const;

  [[nodiscard]] bool is_dense() const { return starts_.empty(); }
  [[nodiscard]] int stride() const { return stride_; }
  [[nodiscard]] const float* row(int unit) const {
    return &weights_[static_cast<std::size_t>(unit) * stride_];
  }

  /// Calls visit(other unit, link).
  void for_each_link(int unit, auto visit) const {
    if (is_dense()) {
      for (int other = 0; other < units(); ++other) visit(other, row(unit)[other]);
      return;
    }
    for (int i = starts_[unit]; i < starts_[unit + 1]; ++i) visit(ends_[i], weights_[i]);
  }

  /// What it takes one core to visit every link.
  [[nodiscard]] double seconds_per_pass() const;

  /// The size of a typical pull. Temperatures are shares of it.
  [[nodiscard]] double scale() const { return scale_; }

  /// For each breach of a rule. No move gains as much.
  [[nodiscard]] float penalty() const { return penalty_; }

  /// Of a partition of the units with no skipped numbers.
  [[nodiscard]] Fitness fitness(const Labelling& labels) const;

 private:
  PairGraph(const WideRules& rules, Labelling unit_of_agent);

  void make_dense();
  void take_weights(const PairProblem& problem, bool may_be_sparse);
  void keep_only_links();
  void find_scale();

  const WideRules* rules_;
  Labelling unit_of_agent_;
  std::vector<CountRange> ranges_;
  std::vector<int> loads_;
  std::vector<double> masses_;
  int stride_ = 0;
  std::vector<float> weights_;
  std::vector<int> starts_;
  std::vector<int> ends_;
  double scale_ = 1;
  float penalty_ = 1;
};

}  // namespace coalix::detail
