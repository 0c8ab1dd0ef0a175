#pragma once

#include "model/pair_weights.hpp"
#include "model/wide_rules.hpp"

namespace coalix::detail {

/// A game of pair weights under its rules, for any number of agents.
struct PairProblem {
  const PairWeights& weights;
  Sense sense;
  const WideRules& rules;

  [[nodiscard]] int agents() const { return weights.agents(); }

  /// To maximise, and not yet divided.
  [[nodiscard]] double weight(int a, int b) const { return sign_of(sense) * weights.weight(a, b); }

  /// As if every agent could have her best partners. It is in the units of the values.
  [[nodiscard]] double easy_bound() const;
};

}  // namespace coalix::detail
