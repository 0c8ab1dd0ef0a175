#include "plan/evolution.hpp"

#include "evolve/habitats.hpp"

namespace coalix::detail {

void Evolution::start_from(const Labelling& labels) {
  offer(labels);
  start_ = labels;
}

std::uint64_t Evolution::id_of(const std::vector<int>& members) {
  if (!source.is_wide()) return mask_of(members);
  const auto [known, is_new] = ids_.try_emplace(members, coalitions_.size());
  if (is_new) coalitions_.push_back(&known->first);
  return known->second;
}

std::vector<int> Evolution::members(const Part& part) const {
  return source.is_wide() ? *coalitions_[part.id] : members_of(part.id);
}

bool Evolution::offer(const Labelling& labels) {
  if (!rules.allows(labels)) return false;
  const std::vector<std::vector<int>> groups = groups_of(labels);
  Solution partition;
  for (const std::vector<int>& members : groups) {
    const double value = source.value_of(members, sense);
    if (value == kForbidden) return false;
    if (!(value <= kLargestValue)) throw InvalidCoalition(members, value);
    partition.parts.push_back({0, value});
  }
  if (const auto last = incumbents_.to_beat(); last && partition.value() <= *last) return true;
  for (std::size_t i = 0; i < groups.size(); ++i) partition.parts[i].id = id_of(groups[i]);
  incumbents_.offer(std::move(partition));
  return true;
}

void Evolution::breed() {
  if (!population_) {
    const PairWeights* weights = source.pair_weights();
    if (weights != nullptr) {
      incumbents_.step = weights->step(sense);
      incumbents_.bound_by(PairProblem{*weights, sense, rules}.easy_bound());
    }
    population_.emplace(weights != nullptr ? pair_habitat({*weights, sense, rules})
                                           : value_habitat(source, sense, rules),
                        seed_);
    if (start_) population_->adopt(*start_);
  }
  const Fitness before = fittest_;
  const Work work = population_->breed(planner_.context, [&](const Individual& child) {
    const bool is_wanted = child.fitness > fittest_allowed_ || incumbents_.top() > 1;
    if (is_wanted && offer(child.labels)) {
      fittest_allowed_ = std::max(fittest_allowed_, child.fitness);
    }
    fittest_ = std::max(fittest_, child.fitness);
  });
  seconds_ += planner_.pruning_seconds(work);
  if (fittest_ > before) seconds_to_last_gain_ = seconds_;
  planner_.context.advance_blindly();
}

void Evolution::run(double most_seconds) {
  while (seconds_ < most_seconds && !incumbents_.is_settled()) breed();
}

}  // namespace coalix::detail
