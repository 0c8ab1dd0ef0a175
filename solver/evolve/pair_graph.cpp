#include "evolve/pair_graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/median.hpp"
#include "device/cpu/pull_kernel.hpp"

namespace coalix::detail {
namespace {

/// Lists of links are faster than a matrix where no more than one pair in so many has one.
constexpr int kPairsPerLink = 10;

/// A power of two by which no agent's positive weights add up to more than 1.
double normaliser(const PairProblem& problem) {
  double most = 0;
  double mildest = kInfinity;
  for (int a = 0; a < problem.agents(); ++a) {
    double sum = 0;
    for (int b = 0; b < problem.agents(); ++b) {
      const double weight = a != b ? problem.weight(a, b) : 0;
      sum += std::max(0.0, weight);
      if (weight < 0) mildest = std::min(mildest, -weight);
    }
    most = std::max(most, sum);
  }
  return 1 / power_of_two_above(most > 0 ? most : std::min(mildest, kLargestWeight));
}

/// The median size of the negative weights that are no infinity, among those of a few agents.
double typical_loss(const PairProblem& problem) {
  std::vector<double> losses;
  for (int a = 0; a < problem.agents(); a += problem.agents() / 64 + 1) {
    for (int b = 0; b < problem.agents(); ++b) {
      const double weight = problem.weight(a, b);
      if (a != b && weight < 0 && weight > kForbidden) losses.push_back(-weight);
    }
  }
  return losses.empty() ? 0 : median_of(std::move(losses));
}

}  // namespace

PairGraph::PairGraph(const WideRules& rules, Labelling unit_of_agent)
    : rules_(&rules),
      unit_of_agent_(std::move(unit_of_agent)),
      ranges_{{rules.min_size, rules.max_size}},
      masses_(std::ranges::max(unit_of_agent_) + 1) {
  for (const WideRules::WideQuota& quota : rules.quotas) ranges_.push_back(quota.range);
  loads_.resize(units() * ranges_.size());
  for (int agent = 0; agent < rules.agents; ++agent) {
    int* load = &loads_[unit_of_agent_[agent] * ranges_.size()];
    ++*load;
    for (const WideRules::WideQuota& quota : rules.quotas) *++load += quota.counts[agent] ? 1 : 0;
  }
}

Labelling PairGraph::of_units(const Labelling& of_agents) const {
  Labelling labels(units());
  for (int agent = 0; const int unit : unit_of_agent_) labels[unit] = of_agents[agent++];
  return labels;
}

PairGraph PairGraph::of(const PairProblem& problem, bool may_be_sparse) {
  Labelling alone(problem.agents());
  std::iota(alone.begin(), alone.end(), 0);
  PairGraph graph(problem.rules, alone);
  graph.take_weights(problem, may_be_sparse);
  graph.find_scale();
  return problem.rules.together == alone ? std::move(graph)
                                         : graph.contracted(problem.rules.together);
}

void PairGraph::make_dense() {
  stride_ = (units() + kPullLanes - 1) / kPullLanes * kPullLanes;
  weights_.assign(static_cast<std::size_t>(units()) * stride_, 0);
}

// Only rules on shapes can make it worth joining a pair that loses more than its agents can gain.
void PairGraph::take_weights(const PairProblem& problem, bool may_be_sparse) {
  constexpr double kMostLosses = 1024;
  const double loss = problem.rules.limits_shapes() ? typical_loss(problem) : 0;
  const double factor =
      std::min(normaliser(problem), loss > 0 ? kMostLosses / power_of_two_above(loss) : kInfinity);
  penalty_ = static_cast<float>(4 * (1 + factor * loss * problem.rules.max_size));
  make_dense();
  const auto cell = [&](int a, int b) -> float& {
    return weights_[static_cast<std::size_t>(a) * stride_ + b];
  };
  for (int a = 0; a < units(); ++a) {
    for (int b = 0; b < units(); ++b) {
      cell(a, b) = static_cast<float>(std::max<double>(factor * problem.weight(a, b), -penalty_));
    }
  }
  for (const std::vector<int>& rivals : problem.rules.apart) {
    for (const int a : rivals) {
      for (const int b : rivals) cell(a, b) = -penalty_;
    }
  }
  for (int a = 0; a < units(); ++a) cell(a, a) = 0;
  if (problem.rules.limits_shapes() || !may_be_sparse) return;
  if (problem.sense == Sense::maximize) {
    std::ranges::transform(problem.weights.masses(), masses_.begin(),
                           [&](double mass) { return mass * std::sqrt(factor); });
  }
  keep_only_links();
}

/// Leaves the graph dense if there are too many.
void PairGraph::keep_only_links() {
  constexpr double kRounding = 0x1p-20;
  const std::size_t most = static_cast<std::size_t>(units()) * units() / kPairsPerLink;
  std::vector<float> links;
  std::vector<int> starts{0};
  std::vector<int> ends;
  for (int a = 0; a < units() && links.size() <= most; ++a) {
    for (int b = 0; b < units(); ++b) {
      const double chance = masses_[a] * masses_[b];
      if (a == b || std::abs(row(a)[b] + chance) <= kRounding * chance) continue;
      links.push_back(static_cast<float>(row(a)[b] + chance));
      ends.push_back(b);
    }
    starts.push_back(static_cast<int>(ends.size()));
  }
  if (links.size() > most) {
    std::ranges::fill(masses_, 0);
    return;
  }
  weights_ = std::move(links);
  starts_ = std::move(starts);
  ends_ = std::move(ends);
}

PairGraph PairGraph::contracted(const Labelling& groups) const {
  PairGraph coarse(*rules_, composed(unit_of_agent_, groups));
  coarse.penalty_ = penalty_;
  if (is_dense()) {
    coarse.make_dense();
  } else {
    coarse.starts_.push_back(0);
  }
  std::vector<int> places(coarse.units(), -1);
  for (int group = 0; const std::vector<int>& members : groups_of(groups)) {
    const auto add_to_row = [&](int other, float link) {
      const std::size_t first = static_cast<std::size_t>(group) * coarse.stride_;
      coarse.weights_[first + groups[other]] += groups[other] != group ? link : 0;
    };
    const auto add_to_list = [&](int other, float link) {
      if (groups[other] == group) return;
      int& place = places[groups[other]];
      if (place < coarse.starts_.back()) {
        place = static_cast<int>(coarse.ends_.size());
        coarse.ends_.push_back(groups[other]);
        coarse.weights_.push_back(0);
      }
      coarse.weights_[place] += link;
    };
    for (const int unit : members) {
      coarse.masses_[group] += masses_[unit];
      is_dense() ? for_each_link(unit, add_to_row) : for_each_link(unit, add_to_list);
    }
    if (!is_dense()) coarse.starts_.push_back(static_cast<int>(coarse.ends_.size()));
    ++group;
  }
  coarse.find_scale();
  return coarse;
}

// The median length of a row, as a vector. Small coalitions feel only a part of it, and where
// sizes are held down its mean hardly matters.
void PairGraph::find_scale() {
  std::vector<double> lengths;
  for (int unit = 0; unit < units(); unit += units() / 64 + 1) {
    double sum = 0;
    double squares = 0;
    for_each_link(unit, [&](int, double link) {
      if (link <= -penalty_ / 2) return;
      sum += link;
      squares += link * link;
    });
    if (rules_->max_size < rules_->agents) squares -= sum * sum / units();
    if (squares > 0) lengths.push_back(std::sqrt(squares));
  }
  if (lengths.empty()) return;
  scale_ = median_of(std::move(lengths)) *
           std::sqrt(std::min(1.0, 4.0 * rules_->max_size / rules_->agents));
}

double PairGraph::seconds_per_pass() const {
  return static_cast<double>(weights_.size()) * (is_dense() ? 1e-9 : 4e-9) + units() * 1e-8;
}

Fitness PairGraph::fitness(const Labelling& labels) const {
  const std::vector<std::vector<int>> coalitions = groups_of(composed(unit_of_agent_, labels));
  int breaches = rules_->count.distance(static_cast<int>(coalitions.size()));
  for (const std::vector<int>& members : coalitions) breaches += rules_->breaches(members);
  double twice = 0;
  std::vector<double> masses_before(coalitions.size());
  for (int unit = 0; unit < units(); ++unit) {
    const int label = labels[unit];
    for_each_link(unit, [&](int other, float link) { twice += labels[other] == label ? link : 0; });
    twice -= 2 * masses_[unit] * masses_before[label];
    masses_before[label] += masses_[unit];
  }
  return {-1.0 * breaches, twice / 2};
}

}  // namespace coalix::detail
