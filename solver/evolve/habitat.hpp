// What evolution needs to know of a kind of game.
#pragma once

#include <compare>
#include <functional>
#include <span>

#include "base/context.hpp"
#include "model/dice.hpp"
#include "model/species.hpp"
#include "model/wide_rules.hpp"

namespace coalix::detail {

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

  /// What it leaves.
  static auto fields(auto& self) {
    return std::tie(self.child.labels, self.child.fitness, self.effort.seconds);
  }
};

/// A random partition of the units, which are the groups that must be together, into about `wanted`
/// coalitions if the rules leave that open. With 0, into any number.
Labelling scattered_units(const WideRules& rules, int wanted, Dice& dice);

/// Calls `bear` for each birth, on some rank's threads or on its first alone. Returns the work.
Work bear_each(std::span<Birth> births, bool is_parallel, Context& context,
               const std::function<void(Birth&)>& bear);

/// How many partitions a population has, and how many children they have in a generation.
struct Brood {
  std::size_t individuals = 16;
  std::size_t births = individuals;
};

class Habitat {
 public:
  Habitat() = default;
  Habitat(const Habitat&) = delete;
  Habitat& operator=(const Habitat&) = delete;
  virtual ~Habitat() = default;

  /// The work of trying a move for every agent.
  [[nodiscard]] virtual double seconds_per_pass() const = 0;

  [[nodiscard]] virtual Brood brood() const { return {}; }

  [[nodiscard]] virtual Fitness fitness(const Labelling& labels) const = 0;

  /// Gives each its child, and returns the work. If this throws Stopped, some may have none.
  virtual Work bear(std::span<Birth> births, Context& context) = 0;
};

}  // namespace coalix::detail
