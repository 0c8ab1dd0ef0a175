#pragma once

#include <span>
#include <vector>

#include "model/source.hpp"

namespace coalix::detail {

/// Sums of weights up to this size stay within kLargestValue.
constexpr double kLargestWeight = 1e290;

/// Their matrix takes 200 MB.
constexpr int kMostPairAgents = 5000;

/// A game in which a coalition is worth the weights of the pairs within it.
class PairWeights final : public Source {
 public:
  /// `weights` is a symmetric matrix, row by row, for up to kMostPairAgents. Each pair counts
  /// once, and the diagonal holds what each agent adds to any coalition. Sums are divided by
  /// `divisor`, so that weights which are fractions can be kept as whole numbers. Decimals of a few
  /// places are put in that form here, so that their sums are exact.
  ///
  /// With `masses`, one for each agent, most pairs weigh about minus the product of theirs. That
  /// changes only the speed.
  PairWeights(int agents, std::vector<double> weights, double divisor = 1,
              std::vector<double> masses = {});

  [[nodiscard]] double weight(int a, int b) const { return weights_[a * agents() + b]; }
  [[nodiscard]] std::span<const double> weights() const { return weights_; }
  [[nodiscard]] double divisor() const { return divisor_; }

  [[nodiscard]] std::span<const double> masses() const { return masses_; }

  [[nodiscard]] double value_of(std::span<const int> members, Sense sense) const override;

  /// No less than the value of coalitions whose weights add up to this.
  [[nodiscard]] double divided_up(double weight) const;

  /// Values are multiples of this but for the division's rounding, if it is not 0.
  [[nodiscard]] double step(Sense sense) const;

  [[nodiscard]] const PairWeights* pair_weights() const override { return this; }
  [[nodiscard]] double seconds_per_value() const override { return 5e-9; }
  [[nodiscard]] double most_per_member(Sense sense) const override;

  /// Members join from the highest down, whatever the cube, so a value is always the same double.
  const double* read(Cube cube, Sense sense, double* scratch) const override;

 private:
  double* list_sums(Cube cube, double sum, const double* gains, double* out) const;

  std::vector<double> weights_;
  double divisor_;
  std::vector<double> masses_;
};

}  // namespace coalix::detail
