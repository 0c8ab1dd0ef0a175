// A dynamic program over the vector of units, one bidder at a time, for few rows with many units.
//
// Columns that share a single row are one bidder's. The other rows' units are packed into a word,
// and of all ways to the same word only the best goes on, so identical bids cost nothing. Prices
// keep it sparse: a word is dropped once it has lost more than a reach, which grows until it holds
// the optimum. At worst it takes a step for each column and each vector of units.
#pragma once

#include <optional>

#include "sparse/relaxation.hpp"

namespace coalix::detail {

/// How many vectors of units there are. Nothing if they do not fit in a word.
std::optional<double> unit_vectors(const SetProblem& problem);

/// Offers the best solutions. The root is a relaxation of the whole problem. Throws Stopped,
/// OverBudget and OutOfMemory.
void solve_by_units(const ScaledProblem& problem, const Relaxation& root, double most_bytes,
                    Context& context, Incumbents& incumbents);

}  // namespace coalix::detail
