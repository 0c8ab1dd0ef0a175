#include "payoffs/leavers.hpp"

#include <algorithm>

namespace coalix::detail {

Leavers::Leavers(int agents, Columns allowed, bool has_limits)
    : known_(std::move(allowed)), alone_(agents, kForbidden) {
  for (const Column coalition : known_.all()) {
    if (has_limits && coalition.members.size() == 1) {
      alone_[coalition.members.front()] = coalition.value;
    }
  }
}

Leavers::Leavers(Pricer& pricer) : pricer_(&pricer) {
  std::vector<Mask> singles(pricer.agents());
  for (int agent = 0; Mask& single : singles) single = bit(agent++);
  alone_ = pricer.values(singles);
  for (int agent = 0; agent < agents(); ++agent) {
    if (!(alone_[agent] <= kLargestValue)) throw InvalidValue({bit(agent), alone_[agent]});
    add({bit(agent), alone_[agent]});
  }
}

void Leavers::let_all_leave() {
  may_all_leave_ = true;
  if (is_list()) return;
  const Mask all = first_agents(agents());
  add({all, pricer_->values({&all, 1}).front()});
}

void Leavers::add(const Part& part) {
  if (part.value == kForbidden || !seen_.insert(part.id).second) return;
  known_.add(members_of(part.id), part.value, part.id);
}

bool Leavers::seek(std::span<const double> payoffs, double level, CoalitionSpan* span) {
  constexpr std::size_t kPerAgent = 40;
  if (is_list()) return false;
  const Prices prices = Prices::from(payoffs);
  const Shortlist shortlist =
      pricer_->price_columns({.prices = on_grid(prices),
                              .capacity = kPerAgent * (agents() + 1),
                              .filter = span != nullptr ? span->filter() : SpanFilter()});
  const double rounding = agents() * exact_grid(prices);
  const bool found = std::ranges::any_of(shortlist.candidates, [&](const Candidate& c) {
    return -c.loss > level + rounding && size_of(c.coalition) < agents() &&
           !seen_.contains(c.coalition) &&
           (span == nullptr || !span->holds(members_of(c.coalition)));
  });
  if (!found) return false;
  for (const Candidate& candidate : shortlist.candidates) {
    add({candidate.coalition, candidate.value});
  }
  return true;
}

// Among equals the smallest, and then the first, so that it does not matter how they were found.
std::optional<std::size_t> Leavers::keenest(const std::vector<double>& payoffs) const {
  const auto precedes = [this](std::size_t j, std::size_t k) {
    const std::span<const int> a = known_[j].members;
    const std::span<const int> b = known_[k].members;
    return a.size() == b.size() ? std::ranges::lexicographical_compare(a, b) : a.size() < b.size();
  };
  std::optional<std::size_t> keenest;
  double most = 0;
  for (std::size_t j = 0; j < known_.size(); ++j) {
    if (!may_leave(known_[j].members.size())) continue;
    const double excess = excess_of(known_[j], payoffs).rounded();
    if (keenest && (excess < most || (excess == most && !precedes(j, *keenest)))) continue;
    keenest = j;
    most = excess;
  }
  return keenest;
}

}  // namespace coalix::detail
