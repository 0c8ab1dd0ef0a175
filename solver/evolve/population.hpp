// The heuristic for games: a population of partitions, on which species of search compete.
//
// In a generation each partition has a child, or several, and gives way to one that is fitter. A
// species is chosen more often the more of its recent children were. Once the best has stood for
// long, the population starts afresh, with longer searches. Every choice comes from the seed, and
// work is counted, so a run repeats on any number of threads.
#pragma once

#include <functional>
#include <memory>

#include "base/context.hpp"
#include "evolve/habitat.hpp"

namespace coalix::detail {

class Population {
 public:
  using Listener = std::function<void(const Individual&)>;

  Population(std::unique_ptr<Habitat> habitat, std::uint64_t seed);

  /// Takes in a partition that obeys the rules.
  void adopt(const Labelling& labels);

  /// How many the fittest partition has.
  [[nodiscard]] int coalitions() const;

  /// Breeds one generation, tells the listener of each child, and returns the work. If that throws
  /// Stopped, the listener has heard of the children so far.
  Work breed(Context& context, const Listener& listener);

 private:
  Birth plan_birth(const Individual& parent);
  void select(std::span<Birth> births);

  std::unique_ptr<Habitat> habitat_;
  Dice dice_;
  std::vector<Individual> individuals_;
  /// Of each species: a running mean of whether its children survived.
  std::array<double, kSpecies.size()> success_{};
  /// The work of one search, and the most that it grows to in this population.
  double seconds_;
  double most_seconds_;
  Fitness best_;
  int idle_generations_ = 0;
};

}  // namespace coalix::detail
