#include "device/ruled_view.hpp"

#include "device/ruled.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {
namespace {

/// Gives each member of the group all the others.
void link(Mask group, Rules::ByAgent& links) {
  for (Mask rest = group; rest != 0; rest &= rest - 1) {
    links[lowest_agent(rest)] |= group ^ (rest & -rest);
  }
}

}  // namespace

Rules rules_of(const Options& options, int agents) {
  Rules rules;
  rules.min_size = options.min_size.value_or(1);
  if (options.max_size.value_or(agents) < agents) {
    rules.max_size = options.max_size.value_or(agents);
  }
  for (const std::vector<int>& group : options.together) {
    Mask joined = mask_of(group);
    for (const int agent : group) joined |= rules.partners[agent];
    link(joined, rules.partners);
  }
  for (const std::vector<int>& group : options.apart) link(mask_of(group), rules.rivals);
  for (int agent = 0; agent < agents; ++agent) {
    rules.constrained |= rules.partners[agent] | rules.rivals[agent];
  }
  if (options.connected) {
    rules.connected = true;
    for (const auto& [a, b] : *options.connected) link(bit(a) | bit(b), rules.neighbours);
  }
  for (const Quota& quota : options.quota) {
    rules.counted[rules.quotas] = mask_of(quota.agents);
    rules.ranges[rules.quotas++] = {quota.least, quota.most};
  }
  return rules;
}

RuledView::RuledView(const Source& source, const Rules& rules, Context& context)
    : source_(&source), watched_(source.watched([this, &context] { poll(context); })) {
  if (watched_) source_ = watched_.get();
  if (rules != kNoRules) {
    ruled_ = under_rules(*source_, rules);
    source_ = ruled_.get();
  }
}

/// Only the caller's thread may use the context. The others stop once it has.
void RuledView::poll(Context& context) {
  if (const Status status = stop_; status != Status::optimal) throw Stopped(status);
  if (std::this_thread::get_id() != caller_ || !may_stop_) return;
  try {
    context.poll();
  } catch (const Stopped& stop) {
    stop_ = stop.status;
    throw;
  }
}

}  // namespace coalix::detail
