#pragma once

#include <algorithm>
#include <vector>

namespace coalix::detail {

/// Sorts the items, and keeps one of each. Returns how many it has dropped.
template <class T>
int drop_repeats(std::vector<T>& items) {
  std::ranges::sort(items);
  const auto repeats = std::ranges::unique(items);
  items.erase(repeats.begin(), repeats.end());
  return static_cast<int>(repeats.size());
}

}  // namespace coalix::detail
