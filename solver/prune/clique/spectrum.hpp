// A bound for pair weights from their largest eigenvalue.
//
// The matrix of who is with whom is positive semidefinite, with ones on its diagonal. So if D − W
// is too, for the weights W and a diagonal D, no partition has more than half of D's trace. Here D
// is a share of each agent's positive weights, and the least share is found by bisection. A trial
// is a Cholesky factorisation, of n³/6 steps. Among many agents that is far tighter than a few
// cuts.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "model/incumbents.hpp"
#include "model/pair_problem.hpp"

namespace coalix::detail {

class SpectralBound {
 public:
  /// The problem must outlive it.
  explicit SpectralBound(const PairProblem& problem);

  /// Whether another trial could lower the bound enough to be worth its time.
  [[nodiscard]] bool is_promising() const;

  /// Makes one, and returns its work on one core. Throws Stopped.
  double advance(Context& context, Incumbents& incumbents);

 private:
  [[nodiscard]] bool suffices(double share, Context& context) const;

  const PairProblem& problem_;
  /// The sum of each agent's positive weights.
  std::vector<double> gains_;
  /// Shares that do not suffice, and do.
  double low_ = 0;
  double high_ = 1;
};

}  // namespace coalix::detail
