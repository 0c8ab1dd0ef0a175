#include "sparse/combinations.hpp"

#include <algorithm>

namespace coalix::detail {

Combinations::Combinations(std::span<const std::vector<Solution>> components, std::size_t top)
    : components_(components) {
  for (std::size_t i = 0; i < components.size(); ++i) {
    const std::vector<Solution>& best = components[i];
    if (best.empty()) return;
    if (best.size() > 1) order_.emplace_back(best[0].value() - best[1].value(), i);
  }
  const std::size_t used = std::min(order_.size(), top);
  std::ranges::partial_sort(order_, order_.begin() + static_cast<std::ptrdiff_t>(used));
  order_.resize(used);
  heap_.emplace(Sum(), 0);
}

void Combinations::push(std::size_t before, std::size_t place, std::size_t rank) {
  if (place >= order_.size()) return;
  const std::vector<Solution>& best = components_[order_[place].second];
  if (rank >= best.size()) return;
  const Sum regret = (best[0].value() - best[rank].value()) += departures_[before].regret;
  heap_.emplace(regret, departures_.size());
  departures_.push_back({before, place, rank, regret});
}

std::optional<Solution> Combinations::next() {
  if (heap_.empty()) return std::nullopt;
  const std::size_t index = heap_.top().second;
  heap_.pop();
  const Departure last = departures_[index];
  push(index, index == 0 ? 0 : last.place + 1, 1);
  if (last.rank >= 1) push(last.before, last.place, last.rank + 1);
  if (last.rank == 1) push(last.before, last.place + 1, 1);

  std::vector<std::size_t> ranks(components_.size());
  for (std::size_t i = index; i != 0; i = departures_[i].before) {
    ranks[order_[departures_[i].place].second] = departures_[i].rank;
  }
  Solution whole;
  for (std::size_t c = 0; c < ranks.size(); ++c) {
    const Solution& own = components_[c][ranks[c]];
    whole.parts.insert(whole.parts.end(), own.parts.begin(), own.parts.end());
    whole.spare += own.spare;
  }
  return whole;
}

}  // namespace coalix::detail
