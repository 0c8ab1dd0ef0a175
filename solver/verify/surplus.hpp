// A coalition's surplus is its value less its members' prices. Every partition is worth the sum of
// all prices plus its coalitions' surpluses, so limits on those give a bound, whatever the prices.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "verify/checked_game.hpp"

namespace coalix::reference {

struct Surplus {
  /// No allowed coalition of some size has more, but for the slip in its price.
  Wide most = kNever;
  /// One that has about as much, or 0 if none is known.
  Mask coalition = 0;
};

struct Surpluses {
  std::array<Surplus, detail::kMaskBits + 1> by_size{};
  /// The agents who may be in some allowed coalition.
  Mask covered = 0;
  /// Whether every allowed value is a whole number.
  bool whole = true;
};

/// What prices show.
struct LossSummary {
  UpperBound ceiling;
  /// If any coalition beats its members' prices, one of these does.
  std::vector<MemberList> closest = {};
};

enum class Aim : std::uint8_t {
  bound,
  /// Of all coalitions but the grand one, the one with the most surplus must be among the closest.
  /// The ceiling may then be wrong.
  most_surplus,
};

/// By the quickest of the means below. Throws PastLimits.
LossSummary summarise_losses(const CheckedGame& game, std::span<const double> prices, Aim aim);

/// For a wide list: reads each row once. The ceiling heeds no limit on the number of coalitions.
LossSummary pass_over_wide_list(const CheckedGame& game, std::span<const double> prices);

/// What a pass would cost, in values read from a table.
double pass_cost(const CheckedGame& game);

/// Reads the value of every coalition that could be allowed, once.
Surpluses pass_over_values(const CheckedGame& game, std::span<const double> prices);

/// For a game of pair weights: searches depth first for the most surplus, which for a bound is the
/// most a member. Returns nothing if that takes more steps than the limit.
std::optional<Surpluses> search_pairs(const CheckedGame& game, std::span<const double> prices,
                                      Aim aim);

}  // namespace coalix::reference
