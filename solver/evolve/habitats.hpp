#pragma once

#include <memory>

#include "evolve/habitat.hpp"
#include "model/pair_problem.hpp"

namespace coalix::detail {

/// The problem has agents, and must outlive it.
std::unique_ptr<Habitat> pair_habitat(const PairProblem& problem);

/// For any game that the host can read, unless it is a wide list. It asks only for coalitions that
/// the rules allow. They and the source must outlive it. Its searches throw InvalidCoalition.
std::unique_ptr<Habitat> value_habitat(const Source& source, Sense sense, const WideRules& rules);

}  // namespace coalix::detail
