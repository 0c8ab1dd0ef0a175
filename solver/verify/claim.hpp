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

/// What a result says of a game, with values as the user gave them. None of it is trusted.
struct Claim {
  enum class Kind : std::uint8_t { optimal, infeasible, unfinished };

  struct Coalition {
    std::vector<std::string> members;
    std::optional<double> value = {};
  };

  struct Alternative {
    std::vector<Coalition> coalitions;
    std::optional<double> value = {};
  };

  Kind kind = Kind::unfinished;
  std::optional<bool> minimize = {};
  std::optional<double> agents = {};
  std::optional<double> value = {};
  std::optional<double> bound = {};
  std::optional<std::vector<Coalition>> coalitions = {};
  NamedAmounts prices = {};
  std::vector<Alternative> alternatives = {};
  /// Payoffs are checked only if the result names their rule.
  Payoffs payoff_rule = Payoffs::none;
  std::optional<NamedAmounts> payoffs = {};
  std::optional<double> epsilon = {};
  std::optional<bool> stable = {};
  std::optional<Coalition> blocking = {};
};

/// The same of an auction.
struct AuctionClaim {
  struct Winner {
    std::string bidder;
    std::string bid;
    std::vector<std::string> goods;
    std::optional<double> value = {};
    std::optional<double> payment = {};
  };

  struct Alternative {
    std::vector<Winner> winners;
    std::optional<double> value = {};
  };

  Claim::Kind kind = Claim::Kind::unfinished;
  std::optional<double> value = {};
  std::optional<double> bound = {};
  std::optional<double> reserve = {};
  std::optional<double> revenue = {};
  std::optional<std::vector<Winner>> winners = {};
  NamedAmounts prices = {};
  std::vector<Alternative> alternatives = {};
  Payments payment_rule = Payments::none;
};

}  // namespace coalix::reference
