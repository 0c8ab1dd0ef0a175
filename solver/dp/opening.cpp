#include "dp/opening.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace coalix::detail {
namespace {

/// The first pass may overrun a stop by this many seconds, because it yields the first bound.
constexpr double kFirstPassGrace = 0.5;

double next_above(double x) { return std::nextafter(x, kInfinity); }

Survey survey_subsets(Backend& backend, Mask agents, const Prices& prices, Monitor& monitor,
                      double grace) {
  const Costs costs = backend.costs();
  const Blocks chunks({0, agents}, costs.chunk_bits);
  Survey survey;
  for (std::uint64_t i = 0; i < chunks.count() && survey.invalid == kNoCoalition; ++i) {
    if (i > 0) monitor.advance(costs.of(chunks[i]), grace);
    survey.merge(backend.survey(chunks[i], prices));
  }
  return survey;
}

/// Prices each agent at its value alone, which takes away any large additive part of the values.
Prices prices_alone(const Partition& singletons) {
  Prices prices;
  for (const Part& part : singletons.parts) {
    if (std::abs(part.value) <= kLargestValue) {
      prices.of_agent[lowest_agent(part.coalition)] = part.value;
    }
  }
  const double grid = exact_grid(prices);
  for (double& price : prices.of_agent) price = std::round(price / grid) * grid;
  return prices;
}

/// Raises every price by `share`, and by enough more to cover the two roundings in a Survey's
/// share and the one in the addition.
Prices raised(Prices prices, double share, int agents) {
  const double raise = next_above(next_above(next_above(share)));
  for (int i = 0; i < agents; ++i) prices.of_agent[i] = next_above(prices.of_agent[i] + raise);
  return prices;
}

double total_above(const Prices& prices) {
  Sum total;
  for (const double price : prices.of_agent) total += price;
  return next_above(total.rounded());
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
    coalition =
        survey_subsets(backend, left, prices, monitor, kFirstPassGrace).surplus_share.coalition;
  }
}

}  // namespace

bool Opening::is_settled(const Findings& findings, int agents) const {
  if (!findings.best) return false;
  const double value = findings.best->value().rounded();
  const double gap = findings.bound - value;
  if (integral && std::abs(value) < 0x1p53) return gap < 1;
  return gap <= agents * 0x1p-52 * std::abs(value);
}

Opening open_game(Backend& backend, int agents, Monitor& monitor, Findings& findings) {
  const Mask all = first_agents(agents);
  Partition singletons;
  for (int i = 0; i < agents; ++i) singletons.parts.push_back({bit(i), backend.value(bit(i))});
  const Prices alone = prices_alone(singletons);
  findings.offer(std::move(singletons));
  findings.offer({{{all, backend.value(all)}}});

  monitor.plan(backend.costs().of({0, all}));
  const Survey survey = survey_subsets(backend, all, alone, monitor, kFirstPassGrace);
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
