// The part of a check that needs only the claimed coalitions' values.
#pragma once

#include <optional>
#include <vector>

#include "verify/checked_game.hpp"
#include "verify/claim.hpp"
#include "verify/judge.hpp"

namespace coalix::reference {

/// A partition into allowed coalitions.
struct CheckedPartition {
  std::vector<MemberList> coalitions;
  Wide value = 0;
  Wide magnitude = 0;
  /// Whether each coalition's value is a whole number.
  bool whole = true;

  /// Whether whole values add up without rounding.
  [[nodiscard]] bool is_exact() const { return magnitude < 0x1p53L; }
};

/// Nothing if a coalition is not allowed, or their number is not.
std::optional<CheckedPartition> appraise(const CheckedGame& game,
                                         std::vector<MemberList> partition);

/// What is said of payoffs.
struct Shares {
  Payoffs rule = Payoffs::none;
  /// One for each agent.
  std::optional<std::vector<double>> payoffs = {};
  std::optional<double> epsilon = {};
  std::optional<bool> stable = {};
  /// It is allowed, and has the value that it is given.
  std::optional<MemberList> blocking = {};
  /// Whether there are payoffs, but no rule to check them by.
  bool are_unnamed = false;
  bool are_sampled = false;
  /// It is allowed too, and is said to have the most excess, which is this.
  std::optional<MemberList> tempted = {};
  double excess = 0;
};

/// A claim that agrees with itself, in the game's terms.
struct CheckedClaim {
  ClaimKind kind = ClaimKind::unfinished;
  std::optional<CheckedPartition> partition = {};
  std::optional<Wide> bound = {};
  /// One for each agent, or none.
  std::vector<double> prices = {};
  /// How many partitions it ranks.
  std::size_t alternatives = 0;
  Shares shares = {};
  bool is_shared = false;
};

/// Checks the names, the partition, its values, and that the status, the bound and any alternatives
/// go with them. Throws Refuted.
CheckedClaim examine(const CheckedGame& game, const Claim& claim);

}  // namespace coalix::reference
