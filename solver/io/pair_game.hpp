// From the weights that a file holds to the game that they define.
#pragma once

#include "io/edge_list.hpp"
#include "io/read.hpp"

namespace coalix::detail {

/// Throws InputError, with the edge's line if it has one, for a weight that cannot be used.
void check_weight(const Edge& edge, const std::vector<std::string>& names,
                  const ReadOptions& options);

/// The game of the graph's pair weights, or of its modularity. Throws InputError.
Reading read_graph(EdgeList graph, const ReadOptions& options);

}  // namespace coalix::detail
