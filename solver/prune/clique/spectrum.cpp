#include "prune/clique/spectrum.hpp"

#include <algorithm>
#include <cmath>

namespace coalix::detail {
namespace {

/// With fewer agents the cuts soon do better, and with more a trial takes seconds.
constexpr int kFewestSpectralAgents = 150;
constexpr int kMostSpectralAgents = 1500;

/// Bisection ends once the shares are this near.
constexpr double kShareResolution = 1.0 / 256;

constexpr double kSecondsPerElimination = 5e-10;

}  // namespace

SpectralBound::SpectralBound(const PairProblem& problem) : problem_(problem) {
  if (problem.agents() < kFewestSpectralAgents || problem.agents() > kMostSpectralAgents) return;
  gains_.resize(problem.agents());
  for (int a = 0; a < problem.agents(); ++a) {
    for (int b = 0; b < problem.agents(); ++b) {
      gains_[a] += a != b ? std::max(0.0, problem.weight(a, b)) : 0;
    }
  }
}

bool SpectralBound::is_promising() const {
  return !gains_.empty() && high_ - low_ > kShareResolution;
}

// Rows and columns are scaled to gains of 1. Raising a weight keeps the bound true, so penalties
// are cut, and an agent with nothing to gain has no weights.
bool SpectralBound::suffices(double share, Context& context) const {
  const int agents = problem_.agents();
  std::vector<double> scales(agents);
  std::ranges::transform(gains_, scales.begin(),
                         [](double gain) { return gain > 0 ? 1 / std::sqrt(gain) : 0; });
  std::vector<std::vector<double>> rows(agents);
  for (int a = 0; a < agents; ++a) {
    std::vector<double>& row = rows[a];
    row.assign(agents - a, 0);
    row[0] = share;
    for (int b = a + 1; b < agents && scales[a] > 0; ++b) {
      if (scales[b] > 0) row[b - a] = std::min(1.0, -problem_.weight(a, b) * scales[a] * scales[b]);
    }
    for (int k = 0; k < a; ++k) {
      const double* above = &rows[k][a - k];
      const double factor = above[0];
      for (std::size_t i = 0; i < row.size(); ++i) row[i] -= factor * above[i];
    }
    if (!(row[0] > 0)) return false;
    const double root = std::sqrt(row[0]);
    for (double& entry : row) entry /= root;
    context.advance_blindly();
  }
  return true;
}

// A factorisation that ends in floating point shows a matrix to be definite but for about n
// rounding errors of its trace (Rump, 2006). The margin is several times that.
double SpectralBound::advance(Context& context, Incumbents& incumbents) {
  const double agents = problem_.agents();
  const double share = (low_ + high_) / 2;
  const bool is_enough = suffices(share, context);
  (is_enough ? high_ : low_) = share;
  if (is_enough) {
    Sum weight;
    for (int a = 0; a < problem_.agents(); ++a) {
      (weight += (share + agents * agents * 0x1p-50) * gains_[a] / 2) += problem_.weight(a, a);
    }
    incumbents.bound_by(problem_.weights.divided_up(weight.rounded_up()));
  }
  return kSecondsPerElimination * agents * agents * (agents / 6 + 10);
}

}  // namespace coalix::detail
