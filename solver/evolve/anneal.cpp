#include "evolve/anneal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "evolve/dense_partition.hpp"

namespace coalix::detail {
namespace {

/// Rounding could let gains go round in a circle.
constexpr int kMostGreedySweeps = 24;

/// Exponential draws, from which each sweep takes a run. Drawing anew would cost more than a move.
const float* noise_for(Dice& dice) {
  static const std::vector<float> noise = [] {
    std::vector<float> draws(kMostPairAgents + kPullLanes + 2 * kSpareNoise);
    Dice fixed(0);
    for (float& draw : draws) draw = static_cast<float>(-std::log(fixed.uniform()));
    return draws;
  }();
  return noise.data() + dice.below(kSpareNoise);
}

/// A partition of a sparse graph. To rate a unit's moves takes a step for each of its links.
class SparsePartition {
 public:
  SparsePartition(const PairGraph& graph, Labelling labels, SearchEffort& effort)
      : graph_(graph),
        effort_(effort),
        labels_(std::move(labels)),
        counts_(graph.units()),
        masses_(graph.units()),
        links_(graph.units()) {
    for (int unit = 0; unit < graph.units(); ++unit) {
      ++counts_[labels_[unit]];
      masses_[labels_[unit]] += graph.mass(unit);
    }
    for (int label = 0; label < graph.units(); ++label) {
      if (counts_[label] == 0) unused_.push_back(label);
    }
  }

  bool sweep(const Tolerance& tolerance) {
    bool changed = false;
    const int first = effort_.dice.below(graph_.units());
    for (int i = 0; i < graph_.units(); ++i) {
      const int unit = first + i - (first + i < graph_.units() ? 0 : graph_.units());
      changed = try_move(unit, tolerance.heat * tolerance.noise[unit]) || changed;
    }
    effort_.seconds += graph_.seconds_per_pass();
    return changed;
  }

  [[nodiscard]] Labelling labels() const { return labels_; }

 private:
  // No mass is negative, so a coalition with no link to the unit is no better than a new one.
  bool try_move(int unit, double tolerance) {
    const int home = labels_[unit];
    const double mass = graph_.mass(unit);
    graph_.for_each_link(unit, [&](int other, float link) { links_[labels_[other]] += link; });
    const double own = std::exchange(links_[home], 0) - mass * (masses_[home] - mass);
    int target = counts_[home] > 1 ? unused_.back() : home;
    double best = target != home ? 0 : kForbidden;
    graph_.for_each_link(unit, [&](int other, float) {
      const int label = labels_[other];
      const double link = std::exchange(links_[label], 0);
      const double pull = link - mass * masses_[label];
      if (link != 0 && pull > best) std::tie(target, best) = std::pair(label, pull);
    });
    if (!(own - best < tolerance)) return false;
    if (counts_[target]++ == 0) unused_.pop_back();
    if (--counts_[home] == 0) unused_.push_back(home);
    masses_[home] -= mass;
    masses_[target] += mass;
    labels_[unit] = target;
    return true;
  }

  const PairGraph& graph_;
  SearchEffort& effort_;
  Labelling labels_;
  /// For each label.
  std::vector<int> counts_;
  std::vector<double> masses_;
  /// All 0 between moves.
  std::vector<float> links_;
  std::vector<int> unused_;
};

Labelling cool(auto partition, const Cooling& cooling, SearchEffort& effort) {
  constexpr double kSecondsPerSweep = 1e-7;
  const double start = effort.seconds;
  while (effort.seconds - start < cooling.seconds) {
    const double done = (effort.seconds - start) / cooling.seconds;
    const double heat = cooling.hot + (cooling.cold - cooling.hot) * done;
    partition.sweep({static_cast<float>(heat), noise_for(effort.dice)});
    effort.seconds += kSecondsPerSweep;
  }
  const double end = effort.seconds + kLongestSearch;
  for (int sweep = 0; sweep < kMostGreedySweeps && effort.seconds < end; ++sweep) {
    if (!partition.sweep({0, noise_for(effort.dice)})) break;
  }
  Labelling labels = partition.labels();
  renumber(labels);
  return labels;
}

}  // namespace

Labelling anneal(const PairGraph& graph, Labelling labels, const Cooling& cooling,
                 SearchEffort& effort) {
  return graph.is_dense()
             ? cool(DensePartition(graph, labels, effort), cooling, effort)
             : cool(SparsePartition(graph, std::move(labels), effort), cooling, effort);
}

}  // namespace coalix::detail
