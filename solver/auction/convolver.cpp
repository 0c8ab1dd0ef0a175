// As for games, the tables hold losses in whole units, rounded down, and a walk back in doubles
// visits what they cannot rule out. If near-ties make that walk long, the tables are made again in
// doubles.
#include "auction/convolver.hpp"

#include <algorithm>
#include <utility>

#include "auction/chain.hpp"
#include "auction/chain_walk.hpp"
#include "device/tiling.hpp"

namespace coalix::detail {

Choice Valuations::choice(std::vector<std::size_t> bundles, Sum bids,
                          std::optional<int> absent) const {
  Mask left = first_agents(goods());
  for (int i = 0; i < bidders(); ++i) {
    left ^= bundles[i];
    if (bundles[i] == 0 && i != absent) bids += idle[i];
  }
  for (; left != 0; left &= left - 1) bids += unsold[lowest_agent(left)];
  return {std::move(bundles), bids};
}

Sum Ceiling::total() const {
  Sum sum;
  for (const double price : prices.of_agent) sum += price;
  for (const double surplus : surpluses) sum += surplus;
  return sum;
}

DpDemand demand_of(int goods, int bidders, bool absences) {
  const double chains = absences ? 2 : 1;
  return {.steps = chains * std::max(0, bidders - 2) * std::pow(3.0, goods),
          .scores = std::ldexp((chains + 1) * bidders + 1, goods),
          .bits = goods};
}

struct Convolver::State {
  State(Valuations given, bool absences, Venue& place)
      : valuations(std::move(given)),
        demand(demand_of(valuations.goods(), valuations.bidders(), absences)),
        venue(place),
        stack(valuations.tables),
        backend(venue.open_for_dp(stack, demand)) {}

  Valuations valuations;
  DpDemand demand;
  Venue& venue;
  Stack stack;
  std::unique_ptr<Backend> backend;
  std::optional<Chain<Quantiser>> integers;
  std::optional<Chain<Verbatim>> doubles;
};

Convolver::Convolver(Valuations valuations, Ceiling ceiling, double gap, bool absences,
                     Venue& venue)
    : state_(std::make_unique<State>(std::move(valuations), absences, venue)) {
  if (gap > kLargestValue) return;
  // The margin takes the rounding of each surplus. The floor gives all bidders the same unit.
  const double span = std::max(gap * 1.125, ceiling.total().rounded() * 0x1p-20);
  state_->integers.emplace(state_->valuations, *state_->backend, venue.context(),
                           [ceiling = std::move(ceiling), span](int bidder) {
                             Prices prices = ceiling.prices;
                             prices.of_agent[Stack::kBidder] = ceiling.surpluses[bidder];
                             return Quantiser(prices, span);
                           });
  venue.context().plan(state_->demand.steps);
}

Convolver::~Convolver() { state_->venue.count_upload(*state_->backend); }

void Convolver::improve(std::optional<int> absent, Leaders& leaders, const Translation& translate) {
  State& state = *state_;
  if (state.integers && ChainWalk(*state.integers, absent, leaders, translate).run()) return;
  if (!state.doubles) {
    state.integers.reset();
    require_room(*state.backend, state.demand, sizeof(double),
                 "ranking near-ties in double precision");
    state.doubles.emplace(state.valuations, *state.backend, state.venue.context(),
                          [](int) { return Verbatim(); });
    state.venue.context().plan(state.demand.steps);
  }
  ChainWalk(*state.doubles, absent, leaders, translate).run();
}

}  // namespace coalix::detail
