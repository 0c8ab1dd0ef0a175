#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <tuple>
#include <utility>

#include "model/partition.hpp"

namespace coalix::detail {

/// What some disjoint coalitions add up to.
struct Tally {
  Sum value;
  /// A sum of hashes, which ranks equal values in a way that adding coalitions does not change.
  std::uint64_t rank = 0;
  bool exact = true;

  [[nodiscard]] Tally with(const Part& part) const {
    Tally next{value, rank + (scramble(part.coalition) >> 8), exact && value.holds(part.value)};
    next.value += part.value;
    return next;
  }

  [[nodiscard]] bool beats(const Tally& other) const {
    return exact && other.exact && std::tie(value, rank) > std::tie(other.value, other.rank);
  }
};

/// The best way known to cover all but some remainder. The optimum starts with no worse way, so
/// this holds whatever the prices, and whether or not the better way is followed up.
class Memo {
 public:
  /// Those who are left, and the number of coalitions so far if that is limited.
  using Remainder = std::pair<Mask, std::size_t>;

  [[nodiscard]] bool knows_better(Remainder left, const Tally& tally) const {
    const auto found = best_.find(left);
    return found != best_.end() && found->second.beats(tally);
  }

  void note(Remainder left, const Tally& tally) {
    if (best_.size() == kMostRemainders) best_.clear();
    const auto [found, added] = best_.try_emplace(left, tally);
    if (tally.beats(found->second)) found->second = tally;
  }

 private:
  static constexpr std::size_t kMostRemainders = 3 << 20;

  boost::unordered_flat_map<Remainder, Tally> best_;
};

}  // namespace coalix::detail
