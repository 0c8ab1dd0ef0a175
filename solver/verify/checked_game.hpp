// The game under check, and the arithmetic in which it is checked.
#pragma once

#include <cmath>
#include <coalix/game.hpp>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/decimal.hpp"
#include "model/source.hpp"
#include "verify/rulebook.hpp"
#include "verify/verify.hpp"

namespace coalix::reference {

using detail::bit, detail::first_agents, detail::kForbidden, detail::lowest_agent, detail::size_of;

/// It has 11 more bits than a double, and no sum of doubles overflows it.
using Wide = long double;

/// Stands in for −infinity, on which the x87 unit is very slow.
constexpr Wide kNever = -1e1000L;

constexpr bool is_possible(Wide sum) { return sum > kNever / 2; }

/// A sum of 64 terms is off by less than this share of their sizes.
constexpr Wide kSlip = 0x1p-57L;

/// Sums of raised terms are upper bounds, however they round.
inline Wide raised(Wide term) { return term + kSlip * std::abs(term); }

inline bool is_whole(double value) { return value == std::floor(value); }

inline Wide magnitude_of(std::span<const double> amounts) {
  Wide sum = 0;
  for (const double amount : amounts) sum += std::abs(amount);
  return sum;
}

/// A sum as a report shows it: 30.3, if that is within the rounding of its terms.
inline double shown(Wide sum, Wide magnitude) {
  return detail::without_noise(static_cast<double>(sum), static_cast<double>(0x1p-52L * magnitude));
}

/// A game under its rules, with values to maximise.
class CheckedGame {
 public:
  /// Both must outlive it.
  CheckedGame(const Game& game, const VerifyOptions& options);

  /// The same game under other options.
  CheckedGame(const CheckedGame& other, const VerifyOptions& options);

  [[nodiscard]] int agents() const { return source_.agents(); }
  [[nodiscard]] const Rulebook& rules() const { return rules_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const detail::Source& source() const { return source_; }
  [[nodiscard]] const VerifyOptions& options() const { return options_; }
  [[nodiscard]] detail::Sense sense() const { return sense_; }

  [[nodiscard]] MemberList everyone() const {
    MemberList all(agents());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  /// From a value to maximise to the user's, or back.
  [[nodiscard]] double turned(Wide value) const {
    return static_cast<double>(sign_of(sense_) * value) + 0.0;
  }

  /// kForbidden for a coalition that is not allowed. Throws InputError for NaN and +infinity.
  [[nodiscard]] double value(const MemberList& coalition) const;

  /// The same, for a game that fits masks.
  [[nodiscard]] double value(Mask coalition) const;

  /// A value as the user gave it, turned to maximise. Throws InputError for NaN and +infinity.
  [[nodiscard]] double checked(std::span<const int> coalition, double given,
                               std::optional<std::size_t> line = {}) const;

  /// The sizes of the terms that the coalition's value is a sum of.
  [[nodiscard]] Wide magnitude(const MemberList& coalition) const;

  /// Whether it is no list, and yet cannot be read by the cube.
  [[nodiscard]] bool goes_by_members() const;

  /// Whether the game is of pair weights, and all are whole numbers.
  [[nodiscard]] bool has_whole_weights() const;

  /// How far double rounding may move a sum over the agents whose terms have this magnitude.
  [[nodiscard]] Wide rounding(Wide magnitude) const;

  /// "{Ada, Ben}".
  [[nodiscard]] std::string spell(std::span<const int> coalition) const;

 private:
  const detail::Source& source_;
  const std::vector<std::string>& names_;
  const VerifyOptions& options_;
  detail::Sense sense_;
  Rulebook rules_;
};

/// No partition is worth more than `most`, which is impossible if there is no partition.
struct UpperBound {
  Wide most = 0;
  /// Whether every allowed value is a whole number.
  bool whole = true;
};

}  // namespace coalix::reference
