#include "dp/initial_bound.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace coalix::detail {
namespace {

ValueSummary summarise_subsets(Backend& backend, Mask agents, const Prices& prices,
                               Context& context) {
  const Costs costs = backend.costs();
  const Blocks chunks({0, agents}, costs.chunk_bits);
  Ranks& ranks = chunks.count() > 1 ? context.ranks() : Ranks::alone();
  if (chunks.count() > 1) context.poll_gap();
  ValueSummary summary;
  for (std::uint64_t i = ranks.rank(); i < chunks.count() && summary.invalid == kNoCoalition;
       i += ranks.size()) {
    if (i > 0) context.advance(costs.of(chunks[i]) * ranks.size());
    summary.merge(backend.summarise(chunks[i], prices));
  }
  for (const ValueSummary& other : ranks.gather(summary)) summary.merge(other);
  return summary;
}

/// Prices each agent at its value alone, which takes away any large additive part of the values.
Prices prices_alone(const Solution& singletons) {
  Prices prices;
  for (const Part& part : singletons.parts) {
    prices.of_agent[lowest_agent(part.id)] = part.value;
  }
  return on_grid(prices);
}

/// Starts with `coalition`, then keeps taking the most surplus a member from those who are left.
void offer_greedy(Backend& backend, Mask left, Mask coalition, const Prices& prices,
                  Context& context, Incumbents& incumbents) {
  Solution partition;
  while (coalition != kNoCoalition) {
    partition.parts.push_back({coalition, backend.value(coalition)});
    left ^= coalition;
    if (left == 0) {
      incumbents.offer(std::move(partition));
      return;
    }
    coalition = summarise_subsets(backend, left, prices, context).surplus_share.coalition;
  }
}

}  // namespace

InitialBound find_initial_bound(Backend& backend, int agents, Context& context,
                                Incumbents& incumbents) {
  if (const auto last = incumbents.to_beat();
      !incumbents.prices.empty() && last && last->rounded() >= -kLargestValue) {
    return {Prices::from(incumbents.prices), 0};
  }
  const Mask all = first_agents(agents);
  Solution singletons;
  for (int i = 0; i < agents; ++i) singletons.parts.push_back({bit(i), backend.value(bit(i))});
  const Prices alone = prices_alone(singletons);
  incumbents.offer(std::move(singletons));
  incumbents.offer({{{all, backend.value(all)}}});

  context.plan(backend.costs().of({0, all}));
  const ValueSummary summary = summarise_subsets(backend, all, alone, context);
  if (summary.invalid != kNoCoalition) {
    throw InvalidValue({summary.invalid, backend.value(summary.invalid)});
  }
  if (summary.lowest == kInfinity) return {};

  // Equal prices bound better when some agents' values alone are penalties.
  const Prices equal = raised({}, summary.value_share.score, agents);
  const Prices unequal = raised(alone, summary.surplus_share.score, agents);
  const bool use_equal =
      !(summary.surplus_share.score > -kLargestValue) || total_above(equal) <= total_above(unequal);
  const InitialBound initial{use_equal ? equal : unequal, summary.lowest};
  incumbents.step = summary.integral ? 1 : 0;
  incumbents.bound_by(total_above(initial.ceiling));

  if (!incumbents.is_settled()) {
    const Mask first = (use_equal ? summary.value_share : summary.surplus_share).coalition;
    offer_greedy(backend, all, first, use_equal ? Prices{} : alone, context, incumbents);
  }
  return initial;
}

}  // namespace coalix::detail
