#include "model/wide_list.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "model/list.hpp"

namespace coalix::detail {

WideList::WideList(int agents, const Columns& columns) : Source(agents) {
  std::vector<std::size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t i, std::size_t j) {
    const Column a = columns[i];
    const Column b = columns[j];
    return std::ranges::equal(a.members, b.members)
               ? a.id < b.id
               : std::ranges::lexicographical_compare(a.members, b.members);
  });
  for (const std::size_t i : order) {
    columns_.add(columns[i].members, columns[i].value, columns[i].id);
  }
}

Columns WideList::best_columns(Sense sense) const {
  const double sign = sign_of(sense);
  Columns distinct;
  for (std::size_t i = 0; i < columns_.size();) {
    Column best = columns_[i];
    for (++i; i < columns_.size() && std::ranges::equal(columns_[i].members, best.members); ++i) {
      if (sign * columns_[i].value > sign * best.value || std::isnan(columns_[i].value)) {
        best = columns_[i];
      }
    }
    distinct.add(best.members, sign * best.value, best.id);
  }
  return distinct;
}

Game list_game(std::vector<std::string> names, const Columns& columns) {
  const int agents = static_cast<int>(names.size());
  if (agents > kMaxAgents) {
    return GameAccess::make(std::make_shared<WideList>(agents, columns), std::move(names));
  }
  std::vector<Listing> listings;
  listings.reserve(columns.size());
  for (const Column column : columns.all()) {
    Mask coalition = 0;
    for (const int agent : column.members) coalition |= bit(agent);
    listings.push_back({coalition, column.value, column.id});
  }
  return GameAccess::make(
      std::make_shared<ListSource>(agents, std::move(listings), Missing::forbid), std::move(names));
}

}  // namespace coalix::detail
