// Pair weights on a GPU: each birth is a warp's, and device/chain/chain.hpp has the species.
#include <algorithm>

#include "base/parallel.hpp"
#include "evolve/anneal.hpp"
#include "evolve/habitats.hpp"

namespace coalix::detail {
namespace {

constexpr double kNanosecond = 1e-9;

/// A warp is slower than a core, so its search is given so many times as long.
constexpr double kStretch = 2.5;

/// A pass is so many moves for each unit.
constexpr double kMovesPerPass = 12;

/// Each individual has so many children.
constexpr std::size_t kLitter = 16;

class ChainHabitat final : public Habitat {
 public:
  ChainHabitat(const PairProblem& problem, int coalitions, const ChainOpener& open, Ranks& ranks)
      : graph_(PairGraph::of(problem, false)),
        view_{{graph_.row(0), std::size_t{1} * graph_.units() * graph_.stride()},
              graph_.units(),
              graph_.stride(),
              problem.rules.limits_shapes(),
              graph_.shapes(),
              graph_.penalty()},
        chains_(open(view_)),
        coalitions_(coalitions),
        width_(
            static_cast<std::size_t>(ranks.least(static_cast<double>(chains_->width(slots()))))) {}

  [[nodiscard]] double seconds_per_pass() const override {
    return kMovesPerPass * view_.units * view_.move_work() * kNanosecond / kStretch;
  }

  [[nodiscard]] Brood brood() const override { return {(width_ + kLitter - 1) / kLitter, width_}; }

  [[nodiscard]] Fitness fitness(const Labelling& labels) const override {
    return graph_.fitness(graph_.of_units(labels));
  }

  Work bear(std::span<Birth> births, Context& context) override {
    make_room(births);
    Ranks& ranks = context.ranks();
    std::vector<Birth*> own;
    for (std::size_t i = ranks.rank(); i < births.size(); i += ranks.size()) {
      own.push_back(&births[i]);
    }
    context.advance_blindly();
    if (!own.empty()) run(own, context.threads());
    ranks.share_dealt(births);
    return {kStretch * (births.front().seconds + 2 * seconds_per_pass() / kMovesPerPass)};
  }

 private:
  void run(std::span<Birth* const> births, int threads) {
    std::vector<ChainTask> tasks(births.size());
    std::vector<Slot> labels(2 * births.size() * view_.units);
    std::vector<ChainOutcome> outcomes(births.size());
    const ChainBatch batch{slots(), tasks, labels, outcomes};
    parallel_for(births.size(), threads,
                 [&](std::uint64_t i) { tasks[i] = plan(*births[i], batch.parents_of(i)); });
    chains_->run(batch);
    parallel_for(births.size(), threads, [&](std::uint64_t i) {
      Labelling child(batch.parents_of(i).begin(), batch.parents_of(i).begin() + view_.units);
      renumber(child);
      births[i]->child = {composed(graph_.unit_of_agent(), child),
                          {-1.0 * outcomes[i].breaches, outcomes[i].value}};
    });
  }

  /// The spare ones let the count grow.
  [[nodiscard]] int slots() const { return coalitions_ + 1 + coalitions_ / 8; }

  void make_room(std::span<const Birth> births) {
    int most = 0;
    for (const Birth& birth : births.first(brood().individuals)) {
      if (!birth.parent.empty()) most = std::max(most, std::ranges::max(birth.parent) + 1);
    }
    if (most > 0) coalitions_ = most;
  }

  ChainTask plan(Birth& birth, std::span<Slot> parents) const {
    Dice& dice = birth.effort.dice;
    const bool is_founder = birth.parent.empty();
    const Labelling start = is_founder ? scattered_units(graph_.rules(), kFewCoalitions, dice)
                                       : graph_.of_units(birth.parent);
    std::ranges::transform(start, parents.begin(), [&](int label) { return label % slots(); });
    if (!is_founder) std::ranges::copy(graph_.of_units(birth.mate), parents.begin() + view_.units);
    const double hot =
        is_founder ? dice.between(kWarm, kHot) : dice.between(0.9 * kWarm, 0.75 * kHot);
    return {is_founder ? Species::reheat : birth.species, static_cast<float>(hot * graph_.scale()),
            static_cast<float>(kCold * graph_.scale()),
            1 + static_cast<int>(kStretch * birth.seconds / kNanosecond), dice.bits()};
  }

  PairGraph graph_;
  ChainGraph view_;
  std::unique_ptr<Chains> chains_;
  /// The most that a parent had in the last generation.
  int coalitions_;
  std::size_t width_;
};

}  // namespace

std::unique_ptr<Habitat> chain_habitat(const PairProblem& problem, int coalitions,
                                       const ChainOpener& open, Ranks& ranks) {
  return std::make_unique<ChainHabitat>(problem, coalitions, open, ranks);
}

}  // namespace coalix::detail
