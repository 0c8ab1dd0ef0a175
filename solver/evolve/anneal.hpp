// Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) of a partition. A sweep offers each
// unit its best move. Under rules on shapes it also offers every swap, which keeps sizes.
#pragma once

#include "evolve/pair_graph.hpp"

namespace coalix::detail {

/// The temperature falls from `hot` to `cold` over so much work. Then only gains are taken.
struct Cooling {
  double hot = 0;
  double cold = 0;
  double seconds = 0;
};

/// Neither labelling skips a number.
Labelling anneal(const PairGraph& graph, Labelling labels, const Cooling& cooling,
                 SearchEffort& effort);

}  // namespace coalix::detail
