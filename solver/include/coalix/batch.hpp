// Many small games in one call.
#pragma once

#include <coalix/api.hpp>
#include <coalix/solve.hpp>
#include <coalix/tables.hpp>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace coalix {

/// Those that Options has too mean the same.
struct BatchOptions {
  bool minimize = false;
  Device device = Device::automatic;
  int threads = 0;
  double time_limit = std::numeric_limits<double>::infinity();
  std::function<bool(const Progress&)> progress = {};
  /// Room for the results, in host memory or on the tables' GPU. What is written here is left out
  /// of the BatchResult.
  std::span<double> values = {};
  std::span<std::int8_t> labels = {};
};

struct BatchResult {
  /// `optimal` if every game was either solved or found to have no partition.
  Status status = Status::optimal;
  /// Each game's optimum. NaN if it has no partition, or if a stop came first.
  std::vector<double> values;
  /// For each game and agent, the number of her coalition. Coalitions count from 0 in the order of
  /// their lowest members. −1 where the value is NaN.
  std::vector<std::int8_t> labels;
  /// The games before this one were finished.
  std::size_t finished = 0;
  Device device = Device::automatic;
  Seconds seconds;
  /// Why the status is not `optimal`.
  std::string message;
};

/// Solves each table as a game of its own. Throws as `solve` does.
COALIX_API BatchResult solve_batch(const Tables& games, const BatchOptions& options = {});

}  // namespace coalix
