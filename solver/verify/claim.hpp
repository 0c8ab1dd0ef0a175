#pragma once

#include <coalix/auction.hpp>
#include <coalix/solve.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace coalix::reference {

/// By name. Empty if the result has none.
using NamedAmounts = std::vector<std::pair<std::string, double>>;

enum class ClaimKind : std::uint8_t { optimal, infeasible, unfinished };

struct ClaimedCoalition {
  std::vector<std::string> members;
  std::optional<double> value = {};
};

struct ClaimedPartition {
  std::vector<ClaimedCoalition> coalitions;
  std::optional<double> value = {};
};

/// What a result says of a game, with values as the user gave them. None of it is trusted, except
/// that its numbers must be finite.
struct Claim {
  ClaimKind kind = ClaimKind::unfinished;
  std::optional<bool> minimize = {};
  std::optional<double> agents = {};
  std::optional<double> value = {};
  std::optional<double> bound = {};
  std::optional<std::vector<ClaimedCoalition>> coalitions = {};
  NamedAmounts prices = {};
  std::vector<ClaimedPartition> alternatives = {};
  /// Payoffs are checked only if the result names their rule.
  Payoffs payoff_rule = Payoffs::none;
  std::optional<NamedAmounts> payoffs = {};
  std::optional<double> epsilon = {};
  std::optional<bool> stable = {};
  std::optional<ClaimedCoalition> blocking = {};
  /// It claims its payoffs, or that there are none, and no optimum.
  bool is_shared = false;
  /// Whether its Shapley values are estimates.
  bool is_sampled = false;
  /// Of the agents who may be alone.
  std::optional<NamedAmounts> alone = {};
  std::optional<ClaimedCoalition> tempted = {};
  std::optional<double> excess = {};
};

struct ClaimedWinner {
  std::string bidder;
  std::string bid;
  std::vector<std::string> goods;
  std::optional<double> value = {};
  std::optional<double> payment = {};
  /// Without them, one of each good.
  std::optional<NamedAmounts> quantities = {};
};

struct ClaimedLoser {
  std::string bidder;
  std::string bid;
  std::optional<double> shortfall = {};
};

struct ClaimedAllocation {
  std::vector<ClaimedWinner> winners;
  std::optional<double> value = {};
};

/// The same of an auction.
struct AuctionClaim {
  ClaimKind kind = ClaimKind::unfinished;
  std::optional<double> value = {};
  std::optional<double> bound = {};
  std::optional<double> reserve = {};
  std::optional<double> revenue = {};
  std::optional<std::vector<ClaimedWinner>> winners = {};
  NamedAmounts prices = {};
  std::vector<ClaimedAllocation> alternatives = {};
  Payments payment_rule = Payments::none;
  std::optional<bool> procures = {};
  /// Units, of the goods that have any.
  std::optional<NamedAmounts> unsold = {};
  std::optional<NamedAmounts> surplus = {};
  std::optional<NamedAmounts> elsewhere = {};
  std::optional<std::vector<ClaimedLoser>> losers = {};
};

}  // namespace coalix::reference
