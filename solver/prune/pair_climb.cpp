#include "prune/pair_climb.hpp"

#include <algorithm>
#include <utility>

namespace coalix::detail {
namespace {

/// A step is not undone for so many more.
constexpr int kTabuSteps = 5;

/// Moves stop after this many sweeps, in case rounding lets them go round in a circle.
constexpr int kMostSweeps = 100;

/// The sum of the weights between two disjoint sets.
double bond(const PairMatrix& matrix, Mask one, Mask other) {
  double sum = 0;
  for (; one != 0; one &= one - 1) {
    for (Mask rest = other; rest != 0; rest &= rest - 1) {
      sum += matrix.pairs[lowest_agent(one)][lowest_agent(rest)];
    }
  }
  return sum;
}

/// Moves a group, which is within one coalition, to where it is worth most. Some coalitions are
/// empty.
bool move(const PairMatrix& matrix, Mask group, std::vector<Mask>& coalitions) {
  Mask& home = *std::ranges::find_if(coalitions, [&](Mask other) { return (other & group) != 0; });
  home ^= group;
  Mask* best = &home;
  double most = bond(matrix, group, home);
  for (Mask& other : coalitions) {
    if (size_of(other | group) > matrix.max_size) continue;
    if (const double gain = bond(matrix, group, other); gain > most) {
      most = gain;
      best = &other;
    }
  }
  *best |= group;
  return best != &home;
}

/// A coalition that changes an agent at a time.
struct Climber {
  const PairMatrix& matrix;
  AgentAmounts gains;
  Mask coalition = 0;
  double surplus = 0;
  /// The step from which each agent may change sides again.
  std::array<int, kMaskBits> free_from{};

  void flip(int agent, int step) {
    const double sign = contains(coalition, agent) ? -1 : 1;
    surplus += sign * gains[agent];
    coalition ^= bit(agent);
    free_from[agent] = step + 1 + kTabuSteps;
    // A forbidden pair stays forbidden for the rest of the climb.
    for (int a = 0; a < matrix.agents; ++a) {
      const double weight = matrix.pairs[agent][a];
      gains[a] += weight > kForbidden ? sign * weight : weight;
    }
  }

  /// The agent whose flip gains most, or −1, and the gain.
  [[nodiscard]] std::pair<int, double> best_flip(int step) const {
    std::pair best(-1, kForbidden);
    for (int a = 0; a < matrix.agents; ++a) {
      const bool member = contains(coalition, a);
      const bool possible = member ? coalition != bit(a) : size_of(coalition) < matrix.max_size;
      const double gain = member ? -gains[a] : gains[a];
      if (possible && step >= free_from[a] && gain > best.second) best = {a, gain};
    }
    return best;
  }
};

}  // namespace

std::vector<Mask> settle_partition(const PairMatrix& matrix, std::uint64_t seed) {
  std::vector<Mask> groups;
  for (int i = 0; i < matrix.agents; ++i) {
    if ((matrix.rules.partners[i] & first_agents(i)) == 0) {
      groups.push_back(matrix.rules.partners[i] | bit(i));
    }
  }
  std::ranges::sort(groups, {}, [&](Mask group) { return scramble(scramble(group) + seed); });
  std::vector<Mask> coalitions = groups;
  bool moved = true;
  for (int sweep = 0; sweep < kMostSweeps && moved; ++sweep) {
    moved = false;
    for (const Mask group : groups) moved = move(matrix, group, coalitions) || moved;
    if (moved) continue;
    for (const Mask coalition : coalitions) {
      moved = (coalition != 0 && move(matrix, coalition, coalitions)) || moved;
    }
  }
  std::erase(coalitions, Mask{0});
  return coalitions;
}

std::vector<Mask> climb(const PairMatrix& matrix, const Prices& prices, Mask start, double least) {
  Climber climber{matrix, matrix.gains(0, prices)};
  for (; start != 0; start &= start - 1) climber.flip(lowest_agent(start), -1);

  std::vector<Mask> peaks;
  bool rising = true;
  for (int step = 0; step < matrix.agents; ++step) {
    const auto [agent, gain] = climber.best_flip(step);
    if (rising && (gain <= 0 || step + 1 == matrix.agents) && climber.surplus > least) {
      peaks.push_back(climber.coalition);
    }
    if (agent < 0) break;
    rising = gain > 0;
    climber.flip(agent, step);
  }
  return peaks;
}

}  // namespace coalix::detail
