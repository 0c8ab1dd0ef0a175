// From losses, which are rounded, to statements about values, which have to be true.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "device/pricing.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// What any set of agents must lose, going by its size and by how many coalitions it may form.
class SizeBounds {
 public:
  struct Layer {
    BySize<double> whole = for_every_size(kInfinity);  ///< as one coalition
    BySize<double> split = whole;                      ///< as several
    BySize<double> any = whole;
  };

  SizeBounds(const BySize<double>& least_losses, int agents, CountRange count)
      : least_(least_losses), layers_(count.binds(agents) ? agents + 2 : 1) {
    for (int taken = is_layered() ? agents : 0; taken >= 0; --taken) {
      Layer& layer = layers_[taken];
      const BySize<double>& rest = after(taken + 1).any;
      if (!is_layered() || count.holds(taken)) layer.any[0] = 0;
      for (int size = 1; size + taken <= agents; ++size) {
        for (int part = 1; part < size; ++part) {
          layer.split[size] = std::min(layer.split[size], least_[part] + rest[size - part]);
        }
        layer.whole[size] = least_[size] + rest[0];
        layer.any[size] = std::min(layer.whole[size], layer.split[size]);
      }
    }
  }

  /// Of one coalition.
  [[nodiscard]] const BySize<double>& least() const { return least_; }

  [[nodiscard]] bool is_layered() const { return layers_.size() > 1; }

  /// For those who are left once so many coalitions have been taken.
  [[nodiscard]] const Layer& after(std::size_t taken) const {
    return layers_[std::min(taken, layers_.size() - 1)];
  }

 private:
  BySize<double> least_;
  std::vector<Layer> layers_;
};

/// The most by which a coalition's value exceeds its price, for each member.
inline double most_excess(const BySize<double>& least_losses, int agents) {
  double excess = -kInfinity;
  for (int size = 1; size <= agents; ++size) excess = std::max(excess, -least_losses[size] / size);
  return excess;
}

/// Relates total losses to values under some prices. A partition is worth the total price less its
/// total loss, whatever the prices, so nothing here relies on their being good.
class LossGauge {
 public:
  LossGauge(const Prices& prices, int agents, const BySize<double>& least_losses)
      : agents_(agents),
        total_price_(prices.of(first_agents(agents))),
        most_gain_(agents * std::max(0.0, most_excess(least_losses, agents))) {}

  /// The most by which rounding can lift a lower bound on a total loss above that loss. A bound has
  /// at most a term for each agent, and their sizes add up to the loss and twice the negative ones.
  [[nodiscard]] double error(double loss) const {
    return (agents_ + 8) * 0x1p-53 * (std::abs(loss) + 2 * most_gain_) +
           agents_ * std::numeric_limits<double>::denorm_min();
  }

  /// Whatever has a lower bound of this much or more is worth no more than `cutoff`.
  [[nodiscard]] double limit(Sum cutoff) const {
    const double loss = -(cutoff += -total_price_).rounded();
    return loss < kInfinity ? loss + error(loss) : kInfinity;
  }

  [[nodiscard]] double limit(const Incumbents& incumbents) const {
    const std::optional<Sum> cutoff = incumbents.cutoff();
    return cutoff ? limit(*cutoff) : kInfinity;
  }

  /// The most that a partition can be worth if its loss has this lower bound.
  [[nodiscard]] double bound(double loss) const {
    if (loss == kInfinity) return -kInfinity;
    return next_above(total_price_ - (loss - error(loss)));
  }

 private:
  int agents_;
  double total_price_;
  double most_gain_;
};

}  // namespace coalix::detail
