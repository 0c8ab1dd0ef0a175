// The species for pair weights. Reheating is annealing.
// Regrouping is the refinement and aggregation of the Leiden method (Traag, Waltman and van Eck,
// 2019), with annealing at each level. Crossing is the overlay of Ovelgönne and Geyer-Schulz
// (2013).
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>
#include <utility>

#include "evolve/anneal.hpp"
#include "evolve/habitats.hpp"

namespace coalix::detail {
namespace {

/// A piece holds up to so many units of the level below.
constexpr int kLargestPiece = 4;

/// The coarsest partition that refines both.
Labelling overlay(const Labelling& one, const Labelling& other) {
  boost::unordered_flat_map<std::pair<int, int>, int> numbers;
  Labelling labels(one.size());
  for (std::size_t i = 0; i < one.size(); ++i) {
    labels[i] = numbers.try_emplace({one[i], other[i]}, numbers.size()).first->second;
  }
  return labels;
}

/// One search, on partitions of the units.
class Breeder {
 public:
  Breeder(const PairGraph& graph, double seconds, SearchEffort& effort)
      : graph_(graph), seconds_(seconds), effort_(effort) {}

  Labelling founder();
  Labelling child(Species species, const Labelling& parent, const Labelling& mate);

 private:
  Labelling reheat(Labelling labels, double least_heat, double most_heat, double share);
  Labelling move_groups(const PairGraph& graph, const Labelling& labels, const Labelling& groups);
  Labelling regroup(const PairGraph& graph, Labelling labels);
  Labelling split(const PairGraph& graph, const Labelling& labels);

  const PairGraph& graph_;
  double seconds_;
  SearchEffort& effort_;
};

Labelling Breeder::reheat(Labelling labels, double least_heat, double most_heat, double share) {
  const double hot = effort_.dice.between(least_heat, most_heat);
  return anneal(graph_, std::move(labels),
                {hot * graph_.scale(), kCold * graph_.scale(), share * seconds_}, effort_);
}

/// Each unit that is still alone joins the piece of its coalition that pulls it most.
Labelling Breeder::split(const PairGraph& graph, const Labelling& labels) {
  Labelling pieces(graph.units());
  std::iota(pieces.begin(), pieces.end(), 0);
  std::vector<int> counts(graph.units(), 1);
  std::vector<double> pulls(graph.units());
  for (const int unit : effort_.dice.order(graph.units())) {
    if (counts[unit] > 1) continue;
    graph.for_each_link(unit, [&](int other, float link) {
      if (labels[other] != labels[unit] || other == unit) return;
      pulls[pieces[other]] += link - graph.mass(unit) * graph.mass(other);
    });
    double most = 0;
    graph.for_each_link(unit, [&](int other, float) {
      const double pull = std::exchange(pulls[pieces[other]], 0);
      if (pull > most && counts[pieces[other]] < kLargestPiece) {
        std::tie(most, pieces[unit]) = std::pair(pull, pieces[other]);
      }
    });
    if (most > 0) ++counts[pieces[unit]];
  }
  effort_.seconds += 2 * graph.seconds_per_pass();
  renumber(pieces);
  return pieces;
}

/// Each group lies within a coalition.
Labelling Breeder::move_groups(const PairGraph& graph, const Labelling& labels,
                               const Labelling& groups) {
  const PairGraph coarse = graph.contracted(groups);
  effort_.seconds += 2 * graph.seconds_per_pass();
  Labelling start(coarse.units());
  for (int unit = 0; unit < graph.units(); ++unit) start[groups[unit]] = labels[unit];
  const double share = std::min(0.25, coarse.seconds_per_pass() / graph_.seconds_per_pass());
  const Cooling cooling{effort_.dice.between(kCold, kHot) * coarse.scale(), 0, share * seconds_};
  return composed(groups, regroup(coarse, anneal(coarse, std::move(start), cooling, effort_)));
}

Labelling Breeder::regroup(const PairGraph& graph, Labelling labels) {
  const auto is_coarser = [&](const Labelling& groups) {
    return 10 * (std::ranges::max(groups) + 1) <= 9 * graph.units();
  };
  Labelling pieces = split(graph, labels);
  if (!is_coarser(pieces)) pieces = labels;
  if (!is_coarser(pieces)) return labels;
  return anneal(graph, move_groups(graph, labels, pieces), {}, effort_);
}

Labelling Breeder::founder() {
  const int wanted = graph_.is_dense() ? kFewCoalitions : graph_.units();
  Labelling start = scattered_units(graph_.rules(), wanted, effort_.dice);
  if (graph_.is_dense()) return reheat(std::move(start), kWarm, kHot, 1);
  return reheat(regroup(graph_, anneal(graph_, std::move(start), {}, effort_)), kWarm, kHot, 0.5);
}

Labelling Breeder::child(Species species, const Labelling& parent, const Labelling& mate) {
  if (species == Species::reheat) return reheat(parent, kWarm, kHot, 1);
  return reheat(species == Species::regroup ? regroup(graph_, parent)
                                            : move_groups(graph_, parent, overlay(parent, mate)),
                kWarm / 2, kHot / 2, 0.5);
}

class PairHabitat final : public Habitat {
 public:
  explicit PairHabitat(const PairProblem& problem) : graph_(PairGraph::of(problem)) {}

  [[nodiscard]] double seconds_per_pass() const override { return graph_.seconds_per_pass(); }

  [[nodiscard]] Fitness fitness(const Labelling& labels) const override {
    return graph_.fitness(graph_.of_units(labels));
  }

  Work bear(std::span<Birth> births, Context& context) override {
    return bear_each(births, true, context, [this](Birth& birth) { bear_one(birth); });
  }

 private:
  void bear_one(Birth& birth) const {
    Breeder breeder(graph_, birth.seconds, birth.effort);
    const Labelling labels = birth.parent.empty()
                                 ? breeder.founder()
                                 : breeder.child(birth.species, graph_.of_units(birth.parent),
                                                 graph_.of_units(birth.mate));
    birth.effort.seconds += graph_.seconds_per_pass();
    birth.child = {composed(graph_.unit_of_agent(), labels), graph_.fitness(labels)};
  }

  PairGraph graph_;
};

}  // namespace

std::unique_ptr<Habitat> pair_habitat(const PairProblem& problem) {
  return std::make_unique<PairHabitat>(problem);
}

}  // namespace coalix::detail
