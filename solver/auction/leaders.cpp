#include "auction/leaders.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace coalix::detail {

void Leaders::offer(Choice choice) {
  if (best.size() == top && choice.value <= best.back().value) return;
  if (!known.insert(choice.rows).second) return;
  const auto place = std::ranges::upper_bound(best, choice.value, std::greater(), &Choice::value);
  best.insert(place, std::move(choice));
  if (best.size() <= top) return;
  known.erase(best.back().rows);
  best.pop_back();
}

std::optional<Sum> Leaders::bar() const {
  if (best.size() < top) return std::nullopt;
  Sum last = best.back().value;
  const double size = std::abs(last.rounded());
  return last += whole && size < 0x1p53 ? 1 - 0x1p-10 : terms * 0x1p-51 * size;
}

double Leaders::gap(Sum total) const {
  const std::optional<Sum> last = bar();
  // The factor covers the rounding of the gap, and that of a sum of a few hundred losses.
  return last ? (total - *last).rounded() * (1 + 0x1p-40) : kInfinity;
}

/// Each choice leads to those with one more step down, at the place of its last step or later.
std::vector<Choice> with_stand_ins(std::span<const Choice> best, std::size_t top,
                                   const NextStandIn& next) {
  struct Step {
    const Choice* from;
    std::size_t place = 0;
    std::optional<std::size_t> row = {};
  };
  std::multimap<Sum, Step, std::greater<>> waiting;
  for (const Choice& choice : best) waiting.emplace(choice.value, Step{&choice});
  std::vector<Choice> ranked;
  ranked.reserve(top);  // steps point into it
  while (ranked.size() < top && !waiting.empty()) {
    const auto [value, step] = *waiting.begin();
    waiting.erase(waiting.begin());
    Choice& choice = ranked.emplace_back(Choice{step.from->rows, value});
    if (step.row) choice.rows[step.place] = *step.row;
    for (std::size_t place = step.place; place < choice.rows.size(); ++place) {
      const std::optional<StandIn> stand_in = next(place, choice.rows[place]);
      if (stand_in) waiting.emplace(value - stand_in->loss, Step{&choice, place, stand_in->row});
      if (waiting.size() > top) waiting.erase(std::prev(waiting.end()));
    }
  }
  return ranked;
}

}  // namespace coalix::detail
