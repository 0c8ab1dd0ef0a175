// How the work of a convolution is cut up, by stripes of its output.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

#include "device/tiling.hpp"

namespace coalix::detail {

/// In pairs of stripes. Each output costs about one more, to clear and to merge.
inline double work_before(std::uint64_t stripe) {
  return static_cast<double>(pairs_before(stripe) + stripe);
}

inline double work_of(Stretch stripes) {
  return work_before(stripes.end) - work_before(stripes.begin);
}

/// The end of the most first stripes that take no more than this work.
inline std::uint64_t stripes_within(Stretch stripes, double work) {
  const auto ends = std::views::iota(stripes.begin + 1, stripes.end + 1);
  const auto fits = [&](std::uint64_t end) { return work_of({stripes.begin, end}) <= work; };
  return stripes.begin + (std::ranges::partition_point(ends, fits) - ends.begin());
}

/// Where to cut them into so many parts, ends included, so that the most work in any is least.
inline std::vector<std::uint64_t> even_cuts(Stretch stripes, int parts) {
  const auto cuts_for = [&](double most) {
    std::vector cuts{stripes.begin};
    while (std::ssize(cuts) <= parts) {
      cuts.push_back(stripes_within({cuts.back(), stripes.end}, most));
    }
    return cuts;
  };
  double high = work_of(stripes);
  for (double low = high / parts; high - low > 1e-3 * low;) {
    const double middle = (low + high) / 2;
    (cuts_for(middle).back() == stripes.end ? high : low) = middle;
  }
  return cuts_for(high);
}

}  // namespace coalix::detail
