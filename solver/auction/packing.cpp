#include "auction/packing.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace coalix::detail {

Packing::Packing(const Component& part)
    : component(part), idle_(part.size()), is_tie_(part.size(), true) {
  for (std::size_t j = 0; j < part.rows.size(); ++j) {
    const Row row = part.rows[j];
    whole_ = whole_ && row.value == std::floor(row.value);
    if (row.members.size() == 1) {
      idle_[row.members.front()] = j;
      continue;
    }
    bids_.push_back(j);
    for (const int item : row.members.first(row.members.size() - 1)) is_tie_[item] = false;
  }
  bits_ = static_cast<int>(std::ranges::count(is_tie_, false));
}

Choice Packing::choose(std::vector<std::size_t> rows) const {
  rows.insert(rows.end(), idle_.begin(), idle_.end());
  std::optional<Choice> choice = choose_greedily(component, rows);
  if (!choice) throw std::logic_error("an item of an auction cannot stay idle");
  return *std::move(choice);
}

}  // namespace coalix::detail
