#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <tuple>
#include <utility>

#include "model/incumbents.hpp"

namespace coalix::detail {

/// What some disjoint coalitions add up to.
struct PrefixValue {
  Sum value;
  /// A sum of hashes, which ranks equal values in a way that adding coalitions does not change.
  std::uint64_t rank = 0;
  bool exact = true;

  static auto fields(auto& self) { return std::tie(self.value, self.rank, self.exact); }

  [[nodiscard]] PrefixValue with(const Part& part) const {
    PrefixValue next{value, rank + (scramble(part.id) >> 8), exact && value.holds(part.value)};
    next.value += part.value;
    return next;
  }

  [[nodiscard]] PrefixValue less(double amount) const {
    return {Sum(value) += -amount, rank, exact && value.holds(-amount)};
  }

  [[nodiscard]] bool beats(const PrefixValue& other) const {
    return exact && other.exact && std::tie(value, rank) > std::tie(other.value, other.rank);
  }
};

/// The best way known to cover all but some remainder. The optimum starts with no worse way, so
/// this holds whatever the prices, and whether or not the better way is followed up.
class Memo {
 public:
  /// The open rows. A game needs one word for those, and has its number of coalitions in the other.
  using Remainder = std::pair<Mask, Mask>;

  [[nodiscard]] bool knows_better(Remainder left, const PrefixValue& prefix) const {
    const auto found = best_.find(left);
    return found != best_.end() && found->second.beats(prefix);
  }

  void note(Remainder left, const PrefixValue& prefix) {
    if (best_.size() == kMostRemainders) best_.clear();
    const auto [found, added] = best_.try_emplace(left, prefix);
    if (prefix.beats(found->second)) found->second = prefix;
  }

  static auto fields(auto& self) { return std::tie(self.best_); }

 private:
  static constexpr std::size_t kMostRemainders = 3 << 20;

  boost::unordered_flat_map<Remainder, PrefixValue> best_;
};

}  // namespace coalix::detail
