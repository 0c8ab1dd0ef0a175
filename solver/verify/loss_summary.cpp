// Chooses how to find the surpluses, and derives the bound from them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "verify/judge.hpp"
#include "verify/surplus.hpp"

namespace coalix::reference {
namespace {

/// The most surplus in any allowed number of sizes that add up to all the agents.
Wide most_surplus(const CheckedGame& game, const Surpluses& surpluses) {
  std::vector<Wide> most(game.agents() + 1, kNever);  // by agents, in `count` coalitions
  most[0] = 0;
  Wide best = kNever;
  for (int count = 0; count <= game.rules().max_coalitions(); ++count) {
    if (count >= game.rules().min_coalitions()) best = std::max(best, most.back());
    for (int agents = game.agents(); agents >= 0; --agents) {
      most[agents] = kNever;
      for (int size = 1; size <= agents; ++size) {
        most[agents] =
            std::max(most[agents], most[agents - size] + raised(surpluses.by_size[size].most));
      }
    }
  }
  return best;
}

LossSummary summary_of(const CheckedGame& game, std::span<const double> prices,
                       const Surpluses& surpluses) {
  LossSummary summary{{kNever}};
  for (const Surplus& surplus : surpluses.by_size) {
    if (surplus.coalition != 0) summary.closest.push_back(members_of(surplus.coalition));
  }
  if (surpluses.covered != first_agents(game.agents())) return summary;
  Wide total = 0;
  for (const double price : prices) total += price;
  summary.ceiling = {
      raised(most_surplus(game, surpluses) + total) + 2 * kSlip * magnitude_of(prices),
      surpluses.whole};
  return summary;
}

}  // namespace

LossSummary summarise_losses(const CheckedGame& game, std::span<const double> prices, Aim aim) {
  if (game.source().wide_list() != nullptr) return pass_over_wide_list(game, prices);
  if (game.goes_by_members()) {
    throw PastLimits(
        game.source().is_costly()
            ? "its function is costly to call"
            : fmt::format("pair weights are searched for up to {} agents", detail::kMaskBits));
  }
  const CheckLimits& limits = game.options().limits;
  const double cost = pass_cost(game);
  const bool search =
      game.source().pair_weights() != nullptr && cost > std::ldexp(1, limits.quick_pass_bits);
  if (search) {
    if (auto surpluses = search_pairs(game, prices, aim)) {
      return summary_of(game, prices, *surpluses);
    }
  }
  if (cost <= std::ldexp(1, limits.pass_bits)) {
    return summary_of(game, prices, pass_over_values(game, prices));
  }
  throw PastLimits(fmt::format(
      "{}a pass would read more than 2^{} values, its limit",
      search ? fmt::format("a search gave up after {} steps, and ", limits.search_steps) : "",
      limits.pass_bits));
}

}  // namespace coalix::reference
