#pragma once

#include <algorithm>
#include <vector>

namespace coalix::detail {

/// There is at least one number. Of two in the middle, it is the higher.
inline double median_of(std::vector<double> numbers) {
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

}  // namespace coalix::detail
