// A coalition's surplus is its value less its members' prices. Every partition is worth the sum of
// all prices plus its coalitions' surpluses, so limits on those give a bound, whatever the prices.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "reference/subject.hpp"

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
struct Survey {
  Ceiling ceiling;
  /// If any coalition beats its members' prices, one of these does.
  std::vector<Members> closest = {};
};

/// For a wide list: reads each row once. The ceiling heeds no limit on the number of coalitions.
Survey pass_over_wide_list(const Subject& game, std::span<const double> prices);

/// What a pass would cost, in values read from a table.
double pass_cost(const Subject& game);

/// Reads the value of every coalition that could be allowed, once.
Surpluses pass_over_values(const Subject& game, std::span<const double> prices);

/// For a game of pair weights: searches depth first for the most surplus a member. Returns nothing
/// if that takes more steps than the limit.
std::optional<Surpluses> search_pairs(const Subject& game, std::span<const double> prices);

}  // namespace coalix::reference
