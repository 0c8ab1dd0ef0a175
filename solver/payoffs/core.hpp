// The least core of a game whose coalitions are too many to list, by constraint generation
// (Hallefjord, Helming and Jörnsten, 1995). Payoffs are prices, so each round is one of pruning's
// passes.
#pragma once

#include <coalix/solve.hpp>
#include <optional>
#include <span>
#include <vector>

#include "prune/pricer.hpp"

namespace coalix::detail {

struct Core {
  std::vector<double> payoffs;
  /// −infinity if it has no floor. Then the payoffs are some that no coalition blocks.
  double epsilon = -kInfinity;
  std::optional<Part> blocking = {};
};

/// The least core around an optimal partition, with values to maximise. Payoffs are prices, so
/// passes find the coalitions that are most discontent, and only those enter the linear program.
/// Throws NoPayoffs.
Core find_least_core(const Game& game, std::span<const Coalition> optimum, Pricer& pricer,
                     Context& context);

}  // namespace coalix::detail
