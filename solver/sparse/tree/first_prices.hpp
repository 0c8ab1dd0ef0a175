#pragma once

#include "sparse/relaxation.hpp"

namespace coalix::detail {

/// Prices for a problem whose rows may all stay unused, from the rounds that the tree takes at any
/// node. They are good to three or four digits, in a small part of the simplex method's time.
/// A hasty call takes only a few rounds. `guess` has prices for some first rows. The incumbents
/// learn from them as they improve. Throws Stopped and OverBudget.
Relaxation first_prices(const ScaledProblem& problem, std::span<const double> guess, bool is_hasty,
                        Context& context, Incumbents& incumbents);

}  // namespace coalix::detail
