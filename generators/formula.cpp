// What a generated game draws once: the agents' weights, and the hidden partition.
#include "generators/formula.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <coalix/generate.hpp>
#include <numeric>
#include <vector>

#include "base/text.hpp"

namespace coalix::detail {
namespace {

/// Counters that no coalition has.
constexpr std::uint64_t kWeightsCounter = bit(63);
constexpr std::uint64_t kPlantCounter = bit(63) + 1;

/// exp(−x) for x ≥ 0, by a Taylor series whose terms are all positive.
double portable_decay(double x) {
  double sum = 0;
  double term = 1;
  for (int k = 1; sum + term != sum; ++k) {
    sum += term;
    term *= x / k;
  }
  return 1 / sum;
}

Plant make_plant(int agents, Draws draws) {
  std::vector<int> order(agents);
  std::iota(order.begin(), order.end(), 0);
  for (int i = agents; i > 1; --i) std::swap(order[i - 1], order[draws.below(i)]);

  Plant plant;
  const int marks = agents >= 3 ? 3 : std::min(agents, 1);
  for (int i = 0; i < marks; ++i) plant.marked |= bit(order[i]);
  for (int begin = 0; begin < agents;) {
    const int end = std::min(agents, begin + (begin == 0 ? 3 : 1) + draws.below(2 + agents / 4));
    Mask coalition = 0;
    for (int i = begin; i < end; ++i) coalition |= bit(order[i]);
    for (int i = begin; i < end; ++i) plant.coalition_of[order[i]] = coalition;
    plant.leaders |= coalition & -coalition;
    if (begin == 0) plant.core = coalition;
    begin = end;
  }
  // Up to 40 agents, this leaves a few thousand decoys that lose less than the gap.
  plant.loss_per_member = std::ldexp(1.0, 12 - std::clamp(agents, 17, 40));
  plant.gap = plant.loss_per_member * agents;
  return plant;
}

}  // namespace

Formula make_formula(std::string_view name, int agents, std::uint64_t seed) {
  const auto index =
      std::ranges::find(kGameFamilies, name, &FamilyFacts::name) - kGameFamilies.begin();
  if (index == std::ssize(kGameFamilies)) {
    throw InputError(fmt::format("there is no generator {}; choose one of {}", quote(name),
                                 fmt::join(generator_names(), ", ")));
  }
  if (agents < 0 || agents > kMaxAgents) {
    throw InputError(
        fmt::format("a generated game has 0 to {} agents, not {}", kMaxAgents, agents));
  }
  Formula formula;
  formula.family = static_cast<Family>(index);
  formula.agents = agents;
  formula.key = Draws(Draws(seed, 0).bits(), index).bits();

  Draws draws(formula.key, kWeightsCounter);
  for (int i = 0; i < agents; ++i) {
    const double weight =
        formula.family == Family::agent_normal ? draws.normal(10, 0.1) : 10 * draws.uniform();
    formula.weights[i] = std::ceil(weight * 0x1p40) * 0x1p-40;
  }
  for (int size = 0; size <= agents; ++size) {
    formula.team_fit[size] = portable_decay((size - 7) * (size - 7) / 9.0);
  }
  if (formula.family == Family::planted) {
    formula.plant = make_plant(agents, Draws(formula.key, kPlantCounter));
  }
  return formula;
}

}  // namespace coalix::detail
