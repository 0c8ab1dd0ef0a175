#include "prune/clique/decisions.hpp"

#include <numeric>

namespace coalix::detail {

PairDecisions::PairDecisions(int agents, int max_size)
    : max_size_(max_size), states_(static_cast<std::size_t>(agents) * agents), next_(agents) {
  std::iota(next_.begin(), next_.end(), 0);
  for (int a = 0; a < agents; ++a) states_[place(a, a)] = PairState::together;
}

/// The agent herself too.
void PairDecisions::for_each_partner(int agent, auto visit) const {
  visit(agent);
  for (int partner = next_[agent]; partner != agent; partner = next_[partner]) visit(partner);
}

void PairDecisions::set(int a, int b, PairState state) {
  if (states_[place(a, b)] != PairState::open) return;
  states_[place(a, b)] = states_[place(b, a)] = state;
  trail_.push_back({static_cast<std::int16_t>(a), static_cast<std::int16_t>(b), false});
}

bool PairDecisions::decide(int a, int b, PairState state) {
  if (this->state(a, b) != PairState::open) return this->state(a, b) == state;
  int size = 0;
  for (const int agent : {a, b}) for_each_partner(agent, [&](int) { ++size; });
  if (state == PairState::together && size > max_size_) return false;
  for_each_partner(a, [&](int x) { for_each_partner(b, [&](int y) { set(x, y, state); }); });
  if (state == PairState::apart) return true;

  std::swap(next_[a], next_[b]);
  trail_.push_back({static_cast<std::int16_t>(a), static_cast<std::int16_t>(b), true});
  for (int other = 0; other < agents(); ++other) {
    if (this->state(a, other) == this->state(b, other)) continue;
    for_each_partner(a, [&](int x) { set(x, other, PairState::apart); });
  }
  return true;
}

void PairDecisions::undo(std::size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) {
    const auto [a, b, is_join] = trail_.back();
    if (is_join) {
      std::swap(next_[a], next_[b]);
    } else {
      states_[place(a, b)] = states_[place(b, a)] = PairState::open;
    }
  }
}

Labelling PairDecisions::groups() const {
  Labelling labels(agents(), -1);
  for (int a = 0, count = 0; a < agents(); ++a) {
    if (labels[a] >= 0) continue;
    for_each_partner(a, [&](int partner) { labels[partner] = count; });
    ++count;
  }
  return labels;
}

}  // namespace coalix::detail
