// Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) of a partition. A sweep offers each
// unit its best move. Under rules on shapes it also offers every swap, which keeps sizes.
#pragma once

#include "evolve/pair_graph.hpp"

namespace coalix::detail {

/// Temperatures, as shares of a graph's scale.
constexpr double kCold = 0.03;
constexpr double kWarm = 0.1;
constexpr double kHot = 0.3;

/// A search from nothing starts with so many coalitions, if the graph is dense.
constexpr int kFewCoalitions = 4;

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
