// Solutions, and the one definition of which is better and when the best is settled.
#pragma once

#include <algorithm>
#include <exception>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "base/standing.hpp"
#include "base/sum.hpp"
#include "model/prices.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// The most solutions that a user may ask for.
constexpr int kMostAlternatives = 10'000;

/// A column that a solution takes. A coalition of a game has its mask for an id.
struct Part {
  std::uint64_t id = 0;
  double value = 0;
};

/// A value is NaN or above kLargestValue. The caller knows the names with which to say so.
struct InvalidValue : std::exception {
  explicit InvalidValue(Part where) : part(where) {}
  Part part;
};

/// The same for a coalition of any width.
struct InvalidCoalition : std::exception {
  InvalidCoalition(std::vector<int> whose, double invalid)
      : members(std::move(whose)), value(invalid) {}
  std::vector<int> members;
  double value;
};

/// The best solution's value is too far below zero for a double.
struct SumOverflow : std::exception {};

/// A partition, or an allocation.
struct Solution {
  std::vector<Part> parts;
  /// What the things that it leaves unused are worth.
  Sum spare = {};

  static auto fields(auto& self) { return std::tie(self.parts, self.spare); }

  [[nodiscard]] Sum value() const {
    Sum sum = spare;
    for (const Part& part : parts) sum += part.value;
    return sum;
  }
};

/// A lead of this much is no lead, between sums of so many terms of this total size. It is less
/// than the `step` in which values come, or else a little under a unit in the last place for each
/// term.
inline double lead_tolerance(double size, double step, int terms) {
  if (!(size * 0x1p-53 < step)) return terms * 0x1.dp-53 * size;
  // Multiples of a fraction are rounded.
  return std::max(0.0, step * (1 - 0x1p-20) - (step < 1 ? size * 0x1p-51 : 0));
}

/// The best solutions so far, and a bound on the rest. Every method offers to these, and they stay
/// true however it ends.
class Incumbents {
 public:
  /// Keeps the best `top` solutions with so many parts. A value is a sum of up to `terms` numbers.
  Incumbents(std::size_t top, int terms, CountRange count = {})
      : top_(top), terms_(terms), count_(count) {}

  [[nodiscard]] std::size_t top() const { return top_; }
  [[nodiscard]] CountRange count() const { return count_; }

  /// Keeps a solution if its count is allowed, and it is new and good enough.
  void offer(Solution solution);

  [[nodiscard]] bool empty() const { return ranked_.empty(); }
  [[nodiscard]] const Solution& best() const { return ranked_.front(); }

  /// Best first, and among equals the first that was found. Parts are in the order of their ids.
  [[nodiscard]] const std::vector<Solution>& ranked() const& { return ranked_; }
  [[nodiscard]] std::vector<Solution> ranked() && { return std::move(ranked_); }

  /// The value of the last that is wanted, once so many are known.
  [[nodiscard]] std::optional<Sum> to_beat() const;

  /// What is worth no more than this is no better than `value`.
  [[nodiscard]] Sum cutoff_for(Sum value) const;

  /// The same for the value to beat.
  [[nodiscard]] std::optional<Sum> cutoff() const;

  /// What loses this much or more against a total price is not wanted.
  [[nodiscard]] double gap_to(Sum total) const;

  /// No solution is worth more, unless it has been offered.
  [[nodiscard]] double bound() const { return bound_; }
  void bound_by(double bound);

  /// Whether the bound leaves no room for anything that is wanted.
  [[nodiscard]] bool is_settled() const;

  /// The best value and the bound, with what else is `known`. They are equal if the best is proved.
  [[nodiscard]] Standing standing(const Standing& known = {}) const;

  void write(Writer& writer) const { writer(ranked_, bound_, step, prices, overflowed); }

  /// Adds what others of the same problem and the same `top` have written.
  void take_in(Reader& reader);

  /// Values are multiples of this, if it is not 0.
  double step = 0;
  /// If there are any, no column is worth more than the prices of its rows.
  std::vector<double> prices;
  /// Whether a solution was offered that is allowed, but whose value is beyond a double.
  bool overflowed = false;

 private:
  std::size_t top_;
  int terms_;
  CountRange count_;
  double bound_ = kInfinity;
  std::vector<Solution> ranked_;
  /// Of each that is ranked: its value, and its ids if there may be several.
  std::vector<Sum> values_;
  std::set<std::vector<std::uint64_t>> known_;
};

}  // namespace coalix::detail
