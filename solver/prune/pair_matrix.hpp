#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "model/pair_weights.hpp"
#include "model/prices.hpp"

namespace coalix::detail {

using AgentAmounts = std::array<double, kMaskBits>;

/// Pair weights as pricing works with them: to be maximised, and in the units of the values.
/// Their sums may differ from the game's values by rounding.
struct PairMatrix {
  PairMatrix(const Source& source, Sense sense)
      : agents(source.agents()),
        max_size(std::min(agents, source.rules().max_size)),
        rules(source.rules()),
        pairs(agents),
        half_attractions(agents) {
    const PairWeights& weights = *source.pair_weights();
    for (int a = 0; a < agents; ++a) {
      for (int b = 0; b < agents; ++b) {
        const double weight = sign_of(sense) * weights.weight(a, b) / weights.divisor();
        (a == b ? own[a] : pairs[a][b]) = contains(rules.rivals[a], b) ? kForbidden : weight;
        half_attractions[a][b] = std::max(0.0, pairs[a][b]) / 2;
        magnitude += half_attractions[a][b];
      }
      if (own[a] > kForbidden) magnitude += std::abs(own[a]);
    }
  }

  /// A coalition that positive weights do not hold together is worth no more than its pieces. If
  /// the rules allow those, this forbids it, which spares the ties that weights of zero would make.
  void require_cohesion() {
    const auto has_partners = [](Mask partners) { return partners != 0; };
    if (rules.connected || rules.min_size > 1 || rules.quotas > 0 ||
        std::ranges::any_of(rules.partners, has_partners)) {
      return;
    }
    for (int a = 0; a < agents; ++a) {
      for (int b = 0; b < agents; ++b) {
        if (pairs[a][b] > 0) rules.neighbours[a] |= bit(b);
        rules.connected = rules.connected || (a != b && pairs[a][b] == 0);
      }
    }
  }

  /// What each agent would add to the coalition's value less its price, or adds now if a member.
  [[nodiscard]] AgentAmounts gains(Mask coalition, const Prices& prices) const {
    AgentAmounts gains{};
    for (int a = 0; a < agents; ++a) gains[a] = own[a] - prices.of_agent[a];
    for (; coalition != 0; coalition &= coalition - 1) {
      for (int a = 0; a < agents; ++a) gains[a] += pairs[lowest_agent(coalition)][a];
    }
    return gains;
  }

  int agents;
  int max_size;
  Rules rules;
  AgentAmounts own{};
  /// With zeros on the diagonal, and with rivals forbidden.
  std::vector<AgentAmounts> pairs;
  /// Half of each weight that is positive.
  std::vector<AgentAmounts> half_attractions;
  /// No coalition is worth more.
  double magnitude = 0;
};

}  // namespace coalix::detail
