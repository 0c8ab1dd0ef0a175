#include "measure.hpp"

#include <algorithm>

#include "device/cpu/scanner.hpp"

namespace coalix::benchmarks {

void tabulate_on_host(const Game& game, double* table) {
  using namespace detail;
  Scanner(GameAccess::source(game), Sense::maximize, default_threads())
      .for_each_block({0, first_agents(game.agents())}, {}, [&](const ScannedBlock& block) {
        std::copy_n(block.values, block.coalitions.size(), table + block.offset);
      });
}

}  // namespace coalix::benchmarks
