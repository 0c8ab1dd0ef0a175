// What the devices are asked to do with a batch.
//
// Both run the DP of dp/subset_table.hpp in doubles, and walk back by giving the highest agent who
// is left her best coalition, the lowest mask among equals. They round the same sums, so they agree
// to the bit.
#pragma once

#include <cmath>
#include <coalix/batch.hpp>
#include <cstddef>
#include <cstdint>
#include <exception>

#include "device/dp_job.hpp"
#include "model/table_stack.hpp"

namespace coalix::detail {

/// The most agents that the batch kernels take. Beyond that, one game can keep a device busy.
constexpr int kMaxBatchAgents = 16;

/// Where the results of some games go, as in a BatchResult.
struct Answers {
  double* values = nullptr;
  std::int8_t* labels = nullptr;

  [[nodiscard]] COALIX_HOST_DEVICE Answers from(std::size_t game, int agents) const {
    return {values + game, labels + game * agents};
  }
};

struct BatchJob {
  const TableStack& games;
  Sense sense;
  int threads;
  Answers answers;

  [[nodiscard]] int agents() const { return games.first.agents; }

  /// One game's work in the Context's unit. Reading a value takes about as long as eight steps.
  [[nodiscard]] double steps() const {
    return DpJob{agents()}.splittings() + std::ldexp(8.0, agents()) + 64;
  }
};

/// The first game that has an invalid value, or whose optimum overflows.
struct FaultyGame : std::exception {
  explicit FaultyGame(std::size_t which) : game(which) {}
  std::size_t game;
};

}  // namespace coalix::detail
