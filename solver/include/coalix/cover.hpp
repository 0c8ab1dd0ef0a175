#pragma once

#include <coalix/api.hpp>
#include <coalix/game.hpp>
#include <coalix/solve.hpp>
#include <string>
#include <vector>

namespace coalix {

struct Cover {
  Status status = Status::optimal;
  /// For each mask, the value of the best partition of those agents, or the value that forbids if
  /// they have none. Empty unless the status is `optimal`.
  std::vector<double> values;
  Device device = Device::automatic;
  Seconds seconds;
  /// Why the status is not `optimal`.
  std::string message;
};

/// The optimum of every subset of the agents. Throws as `solve` does, and InputError for options
/// that are about one whole partition: a number of coalitions, `top`, `payoffs` and `checkpoint`.
COALIX_API Cover superadditive_cover(const Game& game, const Options& options = {});

}  // namespace coalix
