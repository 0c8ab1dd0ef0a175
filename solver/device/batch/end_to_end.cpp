#include "device/batch/end_to_end.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace coalix::detail {
namespace {

/// For tables that are in another order, or have no entry for the empty coalition.
class GameByGame final : public Source {
 public:
  GameByGame(TableStack games, int bits) : Source(bits), games_(std::move(games)) {}

  const double* read(Cube cube, Sense sense, double* scratch) const override {
    const int agents = games_.first.agents;
    const Blocks pieces(cube, agents);
    for (std::uint64_t i = 0; i < pieces.count(); ++i) {
      const Cube piece = pieces[i];
      // Such tables are never read in place.
      table_source(games_.from(piece.fixed >> agents, 1).first)
          ->read({piece.fixed & first_agents(agents), piece.free}, sense,
                 scratch + i * pieces.block_size());
    }
    return scratch;
  }

 private:
  TableStack games_;
};

}  // namespace

std::shared_ptr<const Source> end_to_end(const TableStack& games, int spare_bits) {
  Table all = games.first;
  all.agents = std::min<int>(all.agents + std::bit_width(games.count) + spare_bits, kMaxAgents);
  if (all.order == Order::binary && all.has_empty) return table_source(std::move(all));
  return std::make_shared<GameByGame>(games, all.agents);
}

}  // namespace coalix::detail
