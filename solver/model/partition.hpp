#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "model/source.hpp"
#include "model/sum.hpp"

namespace coalix::detail {

struct Part {
  Mask coalition = 0;
  double value = 0;
};

struct Partition {
  std::vector<Part> parts;

  [[nodiscard]] Sum value() const {
    Sum sum;
    for (const Part& part : parts) sum += part.value;
    return sum;
  }
};

/// What a search has established so far. It stays true however the search ends.
struct Findings {
  std::optional<Partition> best;
  double bound = kInfinity;

  /// Keeps a partition of all agents if it is allowed and beats the best.
  void offer(Partition partition) {
    const Sum value = partition.value();
    if (std::isfinite(value.rounded()) && (!best || value > best->value())) {
      best = std::move(partition);
    }
  }
};

}  // namespace coalix::detail
