// The value of a coalition in each family of games. Seeds are a promise to users: no change to
// this file or to random.hpp may alter a bit of any value.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "generators/random.hpp"
#include "model/cube.hpp"

namespace coalix::detail {

/// The numbers take part in seeding, so new families of games go after the others.
enum class Family : std::uint8_t {
  uniform,
  normal,
  ndcs,
  modified_uniform,
  modified_normal,
  exponential,
  beta,
  gamma,
  agent_uniform,
  agent_normal,
  team_size,
  team_skill,
  even_size,
  integer_ties,
  trucks,
  planted,
  synergies,  ///< no game, but one bidder's valuation of goods
};

struct FamilyFacts {
  std::string_view name;
  /// v(C) / |C| lies between these, since no normal draw is 9 deviations out and no exponential
  /// one reaches 37.
  double least_per_member;
  double most_per_member;
};

constexpr std::array<FamilyFacts, 17> kFamilies{{
    {"uniform", 0, 1},
    {"normal", 9, 11},
    {"ndcs", -8, 10},
    {"modified-uniform", 0, 60},
    {"modified-normal", 9, 61},
    {"exponential", 0, 37},
    {"beta", 0, 1.125},
    {"gamma", 0, 148},
    {"agent-uniform", 0, 20},
    {"agent-normal", 8, 12},
    {"team-size", 0, 1.125},
    {"team-skill", 0, 10.125},
    {"even-size", 0.5, 1.125},
    {"integer-ties", 0, 10},
    {"trucks", -101, 0},
    {"planted", -3, 10},
    {"synergies", 0, 583},
}};

constexpr auto kGameFamilies = std::span(kFamilies).first<kFamilies.size() - 1>();

/// Calls visit(std::integral_constant<Family, family>), so that loops need not branch on it.
template <class Visit, std::size_t Index = 0>
void with_family(Family family, Visit visit) {
  if constexpr (Index < kFamilies.size()) {
    constexpr auto kCandidate = static_cast<Family>(Index);
    if (family == kCandidate) return visit(std::integral_constant<Family, kCandidate>{});
    with_family<Visit, Index + 1>(family, visit);
  }
}

/// A hidden partition that beats every other, although prices do not single it out.
///
/// Values are the agents' weights less a loss, and the hidden coalitions lose `gap` between them.
/// Three agents of one hidden coalition, the core, are marked. Every partition has a coalition
/// with an odd number of marks, and any such but the core loses more than `gap`. So does any
/// coalition that misses the core and is not hidden. That rules out every other partition.
/// The remaining coalitions are decoys. Their losses reach down to 0, and fractions of them can
/// cover everyone, so the linear relaxation prefers them.
struct Plant {
  std::array<Mask, kMaxAgents> coalition_of{};  ///< each agent's hidden coalition
  Mask leaders = 0;                             ///< the lowest member of each
  Mask core = 0;
  Mask marked = 0;
  double gap = 0;
  double loss_per_member = 0;  ///< of a hidden coalition

  /// The first test spares nearly all coalitions the look-up, which threads of a GPU make in turn.
  [[nodiscard]] COALIX_HOST_DEVICE bool is_hidden(Mask coalition) const {
    return (coalition & leaders) == (coalition & -coalition) &&
           coalition == coalition_of[lowest_agent(coalition)];
  }

  [[nodiscard]] COALIX_HOST_DEVICE double loss(Mask coalition, double noise) const {
    if (is_hidden(coalition)) {
      return loss_per_member * size_of(coalition);
    }
    const bool decoy = size_of(coalition & marked) % 2 == 0 && (coalition & core) != 0;
    return decoy ? noise : 2 * gap + noise;
  }
};

/// Goods that a bidder values more if she has them all.
struct Synergy {
  Mask goods = 0;
  double bonus = 0;
};

/// One generated game, or valuation.
struct Formula {
  Family family = Family::uniform;
  int agents = 0;
  std::uint64_t key = 0;
  /// Multiples of 2^-40, so that their sums are exact in any order.
  std::array<double, kMaxAgents> weights{};
  /// How well a team of each size works: exp(−((size − 7) / 3)²) in a game.
  std::array<double, kMaxAgents + 1> team_fit{};
  Plant plant;
  std::array<Synergy, 4> synergies{};

  template <Family F>
  static constexpr bool kUsesWeight =
      F == Family::agent_normal || F == Family::team_skill || F == Family::trucks ||
      F == Family::planted || F == Family::synergies;

  [[nodiscard]] COALIX_HOST_DEVICE double weight(Mask coalition) const {
    double sum = 0;
    for (; coalition != 0; coalition &= coalition - 1) sum += weights[lowest_agent(coalition)];
    return sum;
  }

  [[nodiscard]] double planted_optimum() const { return weight(first_agents(agents)) - plant.gap; }

  /// v(C) for a coalition that is not empty, given its size and, if kUsesWeight, its weight.
  /// C++ leaves the order of operands open, so no expression draws twice.
  template <Family F>
  [[nodiscard]] COALIX_HOST_DEVICE __attribute__((always_inline)) double value(
      Mask coalition, int size, double weight) const {
    Draws draws(key, coalition);
    const double s = size;
    if constexpr (F == Family::uniform) {
      return s * draws.uniform();
    } else if constexpr (F == Family::normal) {
      return s * draws.normal(10, 0.1);
    } else if constexpr (F == Family::ndcs) {
      return draws.normal(s, std::sqrt(s));
    } else if constexpr (F == Family::modified_uniform) {
      const double base = 10 * s * draws.uniform();
      return base + occasional_bonus(draws);
    } else if constexpr (F == Family::modified_normal) {
      const double base = draws.normal(10 * s, 0.1);
      return base + occasional_bonus(draws);
    } else if constexpr (F == Family::exponential) {
      return s * draws.exponential();
    } else if constexpr (F == Family::beta) {
      return s * draws.arcsine();
    } else if constexpr (F == Family::gamma) {
      const double first = draws.uniform();
      return -2 * s * portable_log(first * draws.uniform());
    } else if constexpr (F == Family::agent_uniform) {
      double sum = 0;
      for (Mask rest = coalition; rest != 0; rest &= rest - 1) {
        sum += 2 * weights[lowest_agent(rest)] * draws.uniform();
      }
      return sum;
    } else if constexpr (F == Family::agent_normal) {
      return draws.normal(weight, 0.1 * std::sqrt(s));
    } else if constexpr (F == Family::team_size) {
      return s * team_fit[size] + 0.01 * draws.uniform();
    } else if constexpr (F == Family::team_skill) {
      return weight * team_fit[size] + 0.01 * draws.uniform();
    } else if constexpr (F == Family::even_size) {
      return (size % 4 == 0 ? s : s / 2) + 0.001 * draws.uniform();
    } else if constexpr (F == Family::integer_ties) {
      return std::floor(10 * s * draws.uniform() + 0.5);
    } else if constexpr (F == Family::trucks) {
      return -100 * std::ceil(weight / 30) - s * draws.uniform();
    } else if constexpr (F == Family::synergies) {
      return weight * team_fit[size] * (0.9 + 0.2 * draws.uniform()) + bonuses(coalition);
    } else {
      static_assert(F == Family::planted);
      return weight - plant.loss(coalition, s * draws.uniform());
    }
  }

  /// sign · v(C) for any coalition.
  template <Family F>
  [[nodiscard]] COALIX_HOST_DEVICE double signed_value(Mask coalition, double sign) const {
    if (coalition == 0) return 0;
    return sign * value<F>(coalition, size_of(coalition), kUsesWeight<F> ? weight(coalition) : 0);
  }

 private:
  [[nodiscard]] COALIX_HOST_DEVICE double bonuses(Mask bundle) const {
    double sum = 0;
    for (const Synergy synergy : synergies) {
      sum += (synergy.goods & ~bundle) == 0 ? synergy.bonus : 0;
    }
    return sum;
  }

  /// U(0, 50), one time in five.
  COALIX_HOST_DEVICE static double occasional_bonus(Draws& draws) {
    const bool lucky = draws.uniform() < 0.2;
    const double bonus = 50 * draws.uniform();
    return lucky ? bonus : 0;
  }
};

/// Throws InputError for an unknown name or an impossible number of agents.
Formula make_formula(std::string_view name, int agents, std::uint64_t seed);

class Source;

/// Its values, computed on the device that asks for them.
std::shared_ptr<const Source> formula_source(const Formula& formula);

}  // namespace coalix::detail
