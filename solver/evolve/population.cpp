#include "evolve/population.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace coalix::detail {
namespace {

constexpr int kMostIdleGenerations = 8;

/// The work of a search, in passes over the graph. The first are short, for a quick first answer.
constexpr double kFirstPasses = 2;
constexpr double kUsualPasses = 8;

/// No species dies out: each is chosen as if so many more of its children had survived.
constexpr double kLeastSuccess = 0.05;
constexpr double kLearningRate = 0.05;

}  // namespace

Population::Population(std::unique_ptr<Habitat> habitat, std::uint64_t seed)
    : habitat_(std::move(habitat)),
      dice_(seed),
      individuals_(habitat_->brood().individuals),
      seconds_(std::min(kLongestSearch, kFirstPasses * habitat_->seconds_per_pass())),
      most_seconds_(std::min(kLongestSearch, kUsualPasses * habitat_->seconds_per_pass())) {
  success_.fill(0.5);
}

void Population::adopt(const Labelling& labels) {
  *std::ranges::min_element(individuals_, {}, &Individual::fitness) = {labels,
                                                                       habitat_->fitness(labels)};
}

int Population::coalitions() const {
  const Labelling& labels =
      std::ranges::max_element(individuals_, {}, &Individual::fitness)->labels;
  return labels.empty() ? 1 : std::ranges::max(labels) + 1;
}

Birth Population::plan_birth(const Individual& parent) {
  double lot = dice_.uniform() *
               std::reduce(success_.begin(), success_.end(), kLeastSuccess * kSpecies.size());
  std::size_t species = 0;
  for (; species + 1 < kSpecies.size() && lot > success_[species] + kLeastSuccess; ++species) {
    lot -= success_[species] + kLeastSuccess;
  }
  const auto anyone = [&] {
    return &individuals_[dice_.below(static_cast<int>(individuals_.size()))];
  };
  const Labelling& mate = std::ranges::max({anyone(), anyone()}, {}, &Individual::fitness)->labels;
  return {kSpecies[species],
          parent.labels,
          mate.empty() ? parent.labels : mate,
          seconds_,
          {Dice(dice_.bits())}};
}

Work Population::breed(Context& context, const Listener& listener) {
  std::vector<Birth> births;
  for (std::size_t i = 0; i < habitat_->brood().births; ++i) {
    births.push_back(plan_birth(individuals_[i % individuals_.size()]));
  }
  const auto announce = [&] {
    for (const Birth& birth : births) {
      if (!birth.child.labels.empty()) listener(birth.child);
    }
  };
  Work work;
  try {
    work = habitat_->bear(births, context);
  } catch (const Stopped&) {
    announce();
    throw;
  }
  announce();
  select(births);
  return work;
}

// A child that ties with another partition is most likely that one, and would only crowd it. Where
// children are many, the better half of the population can afford to replace the rest.
void Population::select(std::span<Birth> births) {
  ++idle_generations_;
  for (std::size_t i = 0; i < births.size(); ++i) {
    Individual& parent = individuals_[i % individuals_.size()];
    Individual& child = births[i].child;
    const bool is_new = std::ranges::count(individuals_, child.fitness, &Individual::fitness) == 0;
    const bool survives = child.fitness > parent.fitness && is_new;
    if (!parent.labels.empty()) {
      double& success = success_[static_cast<std::size_t>(births[i].species)];
      success += kLearningRate * ((survives ? 1 : 0) - success);
    }
    if (child.fitness > best_) idle_generations_ = 0;
    best_ = std::max(best_, child.fitness);
    if (survives) parent = std::move(child);
  }
  if (births.size() > individuals_.size()) {
    std::ranges::stable_sort(individuals_, std::greater(), &Individual::fitness);
    std::copy_n(individuals_.begin(), individuals_.size() / 2, individuals_.rbegin());
  }
  seconds_ = std::min(most_seconds_, 2 * seconds_);
  if (idle_generations_ < kMostIdleGenerations) return;
  std::ranges::fill(individuals_, Individual());
  best_ = {};
  most_seconds_ = std::min(kLongestSearch, 2 * most_seconds_);
}

}  // namespace coalix::detail
