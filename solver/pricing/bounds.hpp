// From losses, which are rounded, to statements about values, which have to be true.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "model/partition.hpp"
#include "pricing/sieve.hpp"

namespace coalix::detail {

/// What any set of agents must lose, going by its size alone.
struct SizeBounds {
  BySize<double> whole;  ///< as one coalition
  BySize<double> split;  ///< as several
  BySize<double> any;

  SizeBounds(const BySize<double>& least_losses, int agents)
      : whole(least_losses), split(for_every_size(kInfinity)), any(split) {
    any[0] = 0;
    for (int size = 1; size <= agents; ++size) {
      for (int part = 1; part < size; ++part) {
        split[size] = std::min(split[size], whole[part] + any[size - part]);
      }
      any[size] = std::min(whole[size], split[size]);
    }
  }
};

/// The most by which a coalition's value exceeds its price, for each member.
inline double most_excess(const BySize<double>& least_losses, int agents) {
  double excess = -kInfinity;
  for (int size = 1; size <= agents; ++size) excess = std::max(excess, -least_losses[size] / size);
  return excess;
}

/// Relates total losses to values under some prices. A partition is worth the total price less its
/// total loss, whatever the prices, so nothing here relies on their being good.
class Gauge {
 public:
  Gauge(const Prices& prices, int agents, const BySize<double>& least_losses, double step,
        double doubt)
      : agents_(agents),
        total_price_(prices.of(first_agents(agents))),
        most_gain_(agents * std::max(0.0, most_excess(least_losses, agents))),
        step_(step),
        doubt_(doubt) {}

  /// The most by which rounding can lift a lower bound on a total loss above that loss. A bound has
  /// at most a term for each agent, and their sizes add up to the loss and twice the negative ones.
  [[nodiscard]] double error(double loss) const {
    return (agents_ + 8) * 0x1p-53 * (std::abs(loss) + 2 * most_gain_) +
           agents_ * std::numeric_limits<double>::denorm_min();
  }

  /// Whatever has a lower bound of this much or more cannot beat `value`: not at all if values come
  /// in steps, and otherwise not by more than the rounding of their sum.
  [[nodiscard]] double limit(const Sum& value) const {
    Sum excess = value;
    excess += -total_price_;
    const double loss = -excess.rounded();
    const double size = std::abs(value.rounded());
    const double unnoticed =
        size < step_ * 0x1p53 ? step_ * (1 - 0x1p-20) : agents_ * (0x1.dp-53 * size + doubt_);
    return loss < kInfinity ? loss - unnoticed + error(loss) : kInfinity;
  }

  [[nodiscard]] double limit(const std::optional<Partition>& best) const {
    return best ? limit(best->value()) : kInfinity;
  }

  /// The most that a partition can be worth if its loss has this lower bound.
  [[nodiscard]] double bound(double loss) const {
    if (loss == kInfinity) return -kInfinity;
    const double bound = next_above(total_price_ - (loss - error(loss)));
    return step_ == 1 ? std::floor(bound) : bound;
  }

  [[nodiscard]] double step() const { return step_; }

 private:
  int agents_;
  double total_price_;
  double most_gain_;
  double step_;
  double doubt_;
};

}  // namespace coalix::detail
