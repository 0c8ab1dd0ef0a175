#pragma once

#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "model/prices.hpp"
#include "model/source.hpp"
#include "model/sum.hpp"

namespace coalix::detail {

inline std::vector<int> members_of(Mask coalition) {
  std::vector<int> members;
  for (; coalition != 0; coalition &= coalition - 1) members.push_back(lowest_agent(coalition));
  return members;
}

inline Mask mask_of(std::span<const int> members) {
  Mask coalition = 0;
  for (const int agent : members) coalition |= bit(agent);
  return coalition;
}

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
class Findings {
 public:
  /// Best first, and among equals the first that was found.
  using Ranked = std::multimap<Sum, Partition, std::greater<>>;

  /// What is wanted: the best `top` partitions with so many coalitions.
  std::size_t top = 1;
  CountRange count;

  std::optional<Partition> best;
  /// No partition is worth more, unless it has been offered.
  double bound = kInfinity;
  /// From pricing: no coalition is worth more than its price.
  std::optional<Prices> prices;
  /// From pricing: whether all values are whole numbers.
  bool integral = false;
  /// Whether a partition was offered that is allowed, but whose value is beyond a double.
  bool overflowed = false;

  [[nodiscard]] const Ranked& ranked() const { return ranked_; }

  /// The value of the last that is wanted, once so many are known.
  [[nodiscard]] std::optional<Sum> to_beat() const;

  /// Keeps a partition of all agents if it is allowed, new and good enough.
  void offer(Partition partition);

  /// Keeps such prices if their total is the lowest yet.
  void offer_prices(const Prices& ceiling);

 private:
  Ranked ranked_;
  std::set<std::vector<Mask>> known_;
};

}  // namespace coalix::detail
