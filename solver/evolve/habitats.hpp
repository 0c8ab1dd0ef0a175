#pragma once

#include <functional>
#include <memory>

#include "device/chain/chains.hpp"
#include "evolve/habitat.hpp"
#include "model/pair_problem.hpp"

namespace coalix::detail {

/// The problem has agents, and must outlive it.
std::unique_ptr<Habitat> pair_habitat(const PairProblem& problem);

using ChainOpener = std::function<std::unique_ptr<Chains>(const ChainGraph&)>;

/// The same on a GPU, for partitions of about so many coalitions. It knows nothing of paths.
std::unique_ptr<Habitat> chain_habitat(const PairProblem& problem, int coalitions,
                                       const ChainOpener& open, Ranks& ranks);

/// For any game whose values the host can gather, unless it is a wide list. It asks only for
/// coalitions that the rules allow. They and the source must outlive it. Its searches throw
/// InvalidCoalition.
std::unique_ptr<Habitat> value_habitat(const Source& source, Sense sense, const WideRules& rules);

}  // namespace coalix::detail
