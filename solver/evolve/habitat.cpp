#include "evolve/habitat.hpp"

#include <algorithm>

#include "base/shared_work.hpp"

namespace coalix::detail {
namespace {

/// Grows connected coalitions from the first so many units, a ring at a time, and from further ones
/// where those cannot reach.
Labelling grown(const WideRules& rules, const std::vector<std::vector<int>>& units,
                const std::vector<std::vector<int>>& neighbours, std::span<const int> order,
                int seeds) {
  Labelling labels(units.size(), -1);
  std::vector<int> reached;
  std::size_t next = 0;
  for (int count = 0; const int seed : order) {
    if (labels[seed] >= 0) continue;
    labels[seed] = count++;
    reached.push_back(seed);
    for (; count >= seeds && next < reached.size(); ++next) {
      for (const int agent : units[reached[next]]) {
        for (const int other : neighbours[agent]) {
          const int unit = rules.together[other];
          if (labels[unit] >= 0) continue;
          labels[unit] = labels[reached[next]];
          reached.push_back(unit);
        }
      }
    }
  }
  return labels;
}

/// In turn, with those whom the same quotas count one after another.
Labelling dealt(const WideRules& rules, const std::vector<std::vector<int>>& units,
                std::vector<int> order, int count) {
  for (const WideRules::WideQuota& quota : rules.quotas) {
    std::ranges::stable_partition(order, [&](int unit) { return quota.counts[units[unit][0]]; });
  }
  Labelling labels(units.size());
  for (int turn = 0; const int unit : order) labels[unit] = turn++ % count;
  return labels;
}

}  // namespace

Work bear_each(std::span<Birth> births, bool is_parallel, Context& context,
               const std::function<void(Birth&)>& bear) {
  deal_out(births, context, is_parallel ? context.threads() : 1, [&](std::uint64_t i) {
    bear(births[i]);
    if (on_calling_thread()) context.advance_blindly();
  });
  Work work;
  for (const Birth& birth : births) {
    (is_parallel ? work.parallel : work.serial) += birth.effort.seconds;
  }
  return work;
}

// Under rules on shapes, moves may hardly change the count. So each start has another.
Labelling scattered_units(const WideRules& rules, int wanted, Dice& dice) {
  const std::vector<std::vector<int>> units = groups_of(rules.together);
  const std::vector<int> order = dice.order(static_cast<int>(units.size()));
  const auto [least, most] = rules.possible_counts(rules.quotas.size());
  if (wanted == 0 || rules.min_size > 1 || rules.neighbours || !rules.quotas.empty()) {
    wanted = static_cast<int>(dice.between(least, std::max(least, most) + 1));
  }
  const int count = std::max(1, std::min(std::max(least, wanted), most));
  Labelling labels = rules.neighbours ? grown(rules, units, *rules.neighbours, order, count)
                                      : dealt(rules, units, order, count);
  renumber(labels);
  return labels;
}

}  // namespace coalix::detail
