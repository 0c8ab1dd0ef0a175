// What evolution needs to know of a kind of game.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "base/numbers.hpp"
#include "model/dice.hpp"
#include "model/wide_rules.hpp"

namespace coalix::detail {

/// The kinds of search that make a child partition from one or two parents.
enum class Species : std::uint8_t {
  reheat,   ///< Moves single agents, and swaps them.
  regroup,  ///< Splits some coalitions, and joins the pieces anew.
  cross,    ///< Takes from a mate.
};

constexpr std::array kSpecies{Species::reheat, Species::regroup, Species::cross};

/// A search cannot always be stopped, so none is given more work than this.
constexpr double kLongestSearch = 0.08;

/// What one search has to itself.
struct SearchEffort {
  Dice dice;
  /// Its work so far, on one core.
  double seconds = 0;
};

/// Fewer breaches of the rules outrank any value.
struct Fitness {
  /// Minus their number.
  double order = -kInfinity;
  double value = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the comparison with 0 for a pointer's
  auto operator<=>(const Fitness&) const = default;
};

/// A partition that keeps together those who must be, and skips no number. It may break other
/// rules. Without labels it is yet to be born.
struct Individual {
  Labelling labels = {};
  Fitness fitness = {};
};

/// One search, of about so much work. Without a parent it starts from nothing.
struct Birth {
  Species species;
  const Labelling& parent;
  const Labelling& mate;
  double seconds;
  SearchEffort effort;
  Individual child = {};
};

/// A random partition of the units, which are the groups that must be together, into about `wanted`
/// coalitions if the rules leave that open. With 0, into any number.
Labelling scattered_units(const WideRules& rules, int wanted, Dice& dice);

class Habitat {
 public:
  Habitat() = default;
  Habitat(const Habitat&) = delete;
  Habitat& operator=(const Habitat&) = delete;
  virtual ~Habitat() = default;

  /// The work of trying a move for every agent.
  [[nodiscard]] virtual double seconds_per_pass() const = 0;

  /// Whether values are so costly that the population should be small, and keep to one thread.
  [[nodiscard]] virtual bool is_costly() const { return false; }

  [[nodiscard]] virtual Fitness fitness(const Labelling& labels) const = 0;

  /// Gives it its child. If this throws Stopped, that is the best so far, if any.
  virtual void bear(Birth& birth) const = 0;
};

}  // namespace coalix::detail
