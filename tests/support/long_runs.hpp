// A problem for each method that ranks share and checkpoints keep.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/ranks.hpp"
#include "support/games.hpp"

namespace coalix::test {

/// What a run has to repeat, as text. It is empty unless the run ended by itself.
using Answer = std::string;

struct LongRun {
  std::string name;
  /// Of the options, it heeds the device, the threads, the time limit and the checkpoint.
  std::function<Answer(const Options&, detail::Ranks&)> solve;
};

/// Each takes a tenth of a second or so on the CPU.
std::vector<LongRun> long_runs();

/// Bids on four of so many goods each, with no two allocations of one value.
Auction scattered_bids(int goods, int count);

}  // namespace coalix::test
