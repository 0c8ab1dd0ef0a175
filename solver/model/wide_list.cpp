#include "model/wide_list.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "model/list.hpp"

namespace coalix::detail {

void Rows::add(std::span<const int> members, double value, std::size_t line) {
  if (members.empty()) return;
  const auto first = members_.insert(members_.end(), members.begin(), members.end());
  std::sort(first, members_.end());
  starts_.push_back(members_.size());
  values_.push_back(value);
  lines_.push_back(line);
}

WideList::WideList(int agents, const Rows& rows) : Source(agents) {
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t i, std::size_t j) {
    const Row a = rows[i];
    const Row b = rows[j];
    return std::ranges::equal(a.members, b.members)
               ? a.line < b.line
               : std::ranges::lexicographical_compare(a.members, b.members);
  });
  for (const std::size_t i : order) rows_.add(rows[i].members, rows[i].value, rows[i].line);
}

Rows WideList::best_rows(Sense sense) const {
  const double sign = sign_of(sense);
  Rows distinct;
  for (std::size_t i = 0; i < rows_.size();) {
    Row best = rows_[i];
    for (++i; i < rows_.size() && std::ranges::equal(rows_[i].members, best.members); ++i) {
      if (sign * rows_[i].value > sign * best.value || std::isnan(rows_[i].value)) best = rows_[i];
    }
    distinct.add(best.members, sign * best.value, best.line);
  }
  return distinct;
}

Game list_game(std::vector<std::string> names, const Rows& rows) {
  const int agents = static_cast<int>(names.size());
  if (agents > kMaxAgents) {
    return GameAccess::make(std::make_shared<WideList>(agents, rows), std::move(names));
  }
  std::vector<Listing> listings;
  listings.reserve(rows.size());
  for (const Row row : rows.all()) {
    Mask coalition = 0;
    for (const int agent : row.members) coalition |= bit(agent);
    listings.push_back({coalition, row.value, row.line});
  }
  return GameAccess::make(
      std::make_shared<ListSource>(agents, std::move(listings), Missing::forbid), std::move(names));
}

}  // namespace coalix::detail
