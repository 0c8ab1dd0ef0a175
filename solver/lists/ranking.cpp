// Sort the components by what their runners-up cost. A combination is then a chain of departures
// from the optimum, each in a later component than the one before, and it has three successors
// that cost no less: take the last departure one rank further, add a departure in the next
// component, or move the last one there. Each combination is reached once, so a heap yields the
// best K in K log K steps.
#include "lists/ranking.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <ranges>
#include <utility>

namespace coalix::detail {
namespace {

struct Departure {
  /// The departure before this one. The first of all stands for the optimum.
  std::size_t before = 0;
  /// Which of the sorted components, and which of its partitions.
  std::size_t place = 0;
  std::size_t rank = 0;
  /// What the whole chain costs.
  Sum regret = {};
};

Sum regret_of(const Standing& standing, std::size_t rank) {
  return standing.best[0].value - standing.best[rank].value;
}

}  // namespace

std::vector<std::vector<std::size_t>> best_combinations(std::span<const Standing> standings,
                                                        std::size_t top) {
  std::vector<std::pair<Sum, std::size_t>> regrets;
  for (std::size_t i = 0; i < standings.size(); ++i) {
    if (standings[i].best.empty()) return {};
    if (standings[i].best.size() > 1) regrets.emplace_back(regret_of(standings[i], 1), i);
  }
  const auto used = static_cast<std::ptrdiff_t>(std::min(regrets.size(), top));
  std::ranges::partial_sort(regrets, regrets.begin() + used);
  const auto order = regrets | std::views::take(used) | std::views::values;

  std::vector<Departure> departures(1);
  using Entry = std::pair<Sum, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
  const auto push = [&](std::size_t before, std::size_t place, std::size_t rank) {
    if (place >= order.size() || rank >= standings[order[place]].best.size()) return;
    Sum regret = departures[before].regret;
    regret += regret_of(standings[order[place]], rank);
    heap.emplace(regret, departures.size());
    departures.push_back({before, place, rank, regret});
  };

  std::vector combinations(1, std::vector<std::size_t>(standings.size(), 0));
  for (push(0, 0, 1); combinations.size() < top && !heap.empty();) {
    const std::size_t index = heap.top().second;
    heap.pop();
    std::vector<std::size_t>& ranks = combinations.emplace_back(standings.size(), 0);
    for (std::size_t i = index; i != 0; i = departures[i].before) {
      ranks[order[departures[i].place]] = departures[i].rank;
    }
    const Departure last = departures[index];
    push(last.before, last.place, last.rank + 1);
    push(index, last.place + 1, 1);
    if (last.rank == 1) push(last.before, last.place + 1, 1);
  }
  return combinations;
}

}  // namespace coalix::detail
