#include "dp/opening.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace coalix::detail {
namespace {

Survey survey_subsets(Backend& backend, Mask agents, const Prices& prices, Monitor& monitor) {
  const Costs costs = backend.costs();
  const Blocks chunks({0, agents}, costs.chunk_bits);
  Survey survey;
  for (std::uint64_t i = 0; i < chunks.count() && survey.invalid == kNoCoalition; ++i) {
    if (i > 0) monitor.advance(costs.of(chunks[i]));
    survey.merge(backend.survey(chunks[i], prices));
  }
  return survey;
}

/// Prices each agent at its value alone, which takes away any large additive part of the values.
Prices prices_alone(const Partition& singletons) {
  Prices prices;
  for (const Part& part : singletons.parts) {
    prices.of_agent[lowest_agent(part.coalition)] = part.value;
  }
  return on_grid(prices);
}

/// Starts with `coalition`, then keeps taking the most surplus a member from those who are left.
void offer_greedy(Backend& backend, Mask left, Mask coalition, const Prices& prices,
                  Monitor& monitor, Findings& findings) {
  Partition partition;
  while (coalition != kNoCoalition) {
    partition.parts.push_back({coalition, backend.value(coalition)});
    left ^= coalition;
    if (left == 0) {
      findings.offer(std::move(partition));
      return;
    }
    coalition = survey_subsets(backend, left, prices, monitor).surplus_share.coalition;
  }
}

}  // namespace

bool Opening::is_settled(const Findings& findings, int agents) const {
  const std::optional<Sum> last = findings.to_beat();
  if (!last) return false;
  const double value = last->rounded();
  const double gap = findings.bound - value;
  if (integral && std::abs(value) < 0x1p53) return gap < 1;
  return gap <= agents * 0x1p-52 * std::abs(value);
}

Opening open_game(Backend& backend, int agents, Monitor& monitor, Findings& findings) {
  if (const auto last = findings.to_beat();
      findings.prices && last && last->rounded() >= -kLargestValue) {
    return {*findings.prices, 0, findings.integral};
  }
  const Mask all = first_agents(agents);
  Partition singletons;
  for (int i = 0; i < agents; ++i) singletons.parts.push_back({bit(i), backend.value(bit(i))});
  const Prices alone = prices_alone(singletons);
  findings.offer(std::move(singletons));
  findings.offer({{{all, backend.value(all)}}});

  monitor.plan(backend.costs().of({0, all}));
  const Survey survey = survey_subsets(backend, all, alone, monitor);
  if (survey.invalid != kNoCoalition) {
    throw InvalidValue({survey.invalid, backend.value(survey.invalid)});
  }
  if (survey.lowest == kInfinity) return {};

  // Equal prices bound better when some agents' values alone are penalties.
  const Prices equal = raised({}, survey.value_share.score, agents);
  const Prices unequal = raised(alone, survey.surplus_share.score, agents);
  const bool use_equal =
      !(survey.surplus_share.score > -kLargestValue) || total_above(equal) <= total_above(unequal);
  const Opening opening{use_equal ? equal : unequal, survey.lowest, survey.integral};
  findings.bound = std::min(findings.bound, total_above(opening.ceiling));
  if (opening.integral) findings.bound = std::floor(findings.bound);

  if (!opening.is_settled(findings, agents)) {
    const Mask first = (use_equal ? survey.value_share : survey.surplus_share).coalition;
    offer_greedy(backend, all, first, use_equal ? Prices{} : alone, monitor, findings);
  }
  return opening;
}

}  // namespace coalix::detail
