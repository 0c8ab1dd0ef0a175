#include "evolve/habitat.hpp"

#include <algorithm>

namespace coalix::detail {

// Paths grow from single units. Under a least size, hardly any move changes the count.
Labelling scattered_units(const WideRules& rules, int units, int wanted, Dice& dice) {
  Labelling labels = dice.order(units);
  if (rules.neighbours) return labels;
  int least = std::max(rules.count.least, (rules.agents - 1) / rules.max_size + 1);
  int most = std::min(rules.count.most, rules.agents / rules.min_size);
  for (const WideRules::WideQuota& quota : rules.quotas) {
    const auto load = static_cast<int>(std::ranges::count(quota.counts, true));
    if (quota.range.most > 0) least = std::max(least, (load - 1) / quota.range.most + 1);
    if (quota.range.least > 0) most = std::min(most, load / quota.range.least);
  }
  if (wanted == 0 || rules.min_size > 1 || !rules.quotas.empty()) {
    wanted = static_cast<int>(dice.between(least, std::max(least, most) + 1));
  }
  for (int& label : labels) label %= std::max(1, std::min(std::max(least, wanted), most));
  renumber(labels);
  return labels;
}

}  // namespace coalix::detail
