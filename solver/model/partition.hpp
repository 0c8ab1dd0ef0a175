#pragma once

#include <algorithm>
#include <cmath>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "model/prices.hpp"
#include "model/source.hpp"
#include "model/sum.hpp"

namespace coalix::detail {

struct Part {
  Mask coalition = 0;
  double value = 0;
};

/// A value is NaN or above kLargestValue. The caller knows the names with which to say so.
struct InvalidValue : std::exception {
  explicit InvalidValue(Part where) : part(where) {}
  Part part;
};

/// The best partition's value is too far below zero for a double.
struct SumOverflow : std::exception {};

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
  /// From pricing: no coalition is worth more than its price.
  std::optional<Prices> prices;
  /// From pricing: whether all values are whole numbers.
  bool integral = false;

  /// Whether a partition was offered that is allowed, but whose value is beyond a double.
  bool overflowed = false;

  /// Keeps such prices if their total is the lowest yet.
  void offer_prices(const Prices& ceiling) {
    if (!prices || total_above(ceiling) < total_above(*prices)) prices = ceiling;
  }

  /// Keeps a partition of all agents if it is allowed and beats the best.
  void offer(Partition partition) {
    const Sum value = partition.value();
    if (!std::isfinite(value.rounded())) {
      overflowed = overflowed || std::ranges::count(partition.parts, kForbidden, &Part::value) == 0;
    } else if (!best || value > best->value()) {
      best = std::move(partition);
    }
  }
};

}  // namespace coalix::detail
