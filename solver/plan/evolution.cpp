#include "plan/evolution.hpp"

#include <boost/scope/scope_exit.hpp>
#include <boost/scope/scope_fail.hpp>

#include "evolve/habitats.hpp"
#include "plan/costs.hpp"

namespace coalix::detail {
namespace {

/// Among fewer agents, a few cores find the best partition before CUDA has started.
constexpr int kLeastAgentsForGpu = 150;
constexpr double kSecondsBeforeGpu = kGpuStartSeconds / 6;

/// Beside a GPU the CPU gets this share of the time. Its species move whole groups.
constexpr double kShareOfCpu = 0.06;

/// What a proof gives up to evolution once it is under way.
constexpr double kShareBesideProof = 0.04;

constexpr const char* kBestEntry = "evolve/best";

}  // namespace

void Evolution::start_from(const Labelling& labels) {
  offer(labels);
  migrant_ = labels;
}

bool Evolution::join_checkpoint() {
  Checkpoint& checkpoint = planner_.context.checkpoint;
  if (entry_) return false;
  if (std::optional<Reader> saved = checkpoint.recall(kBestEntry)) {
    if (const auto labels = saved->take<Labelling>(); !labels.empty()) start_from(labels);
    incumbents_->bound_by(saved->take<double>());
    (*saved)(is_proved_);
  }
  entry_.emplace(checkpoint, kBestEntry, [this](Writer& writer) { write_best(writer); });
  return is_proved_ && incumbents_->top() == 1;
}

void Evolution::keep_as_proved() {
  is_proved_ = true;
  planner_.context.checkpoint.keep(kBestEntry, [this](Writer& writer) { write_best(writer); });
}

void Evolution::write_best(Writer& writer) const {
  Labelling labels(incumbents_->empty() ? 0 : rules.agents);
  for (std::size_t k = 0; !labels.empty() && k < incumbents_->best().parts.size(); ++k) {
    for (const int agent : members(incumbents_->best().parts[k])) {
      labels[agent] = static_cast<int>(k);
    }
  }
  writer(labels, incumbents_->standing({}).bound.rounded_up(), is_proved_);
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
  if (const auto last = incumbents_->to_beat(); last && partition.value() <= *last) return true;
  for (std::size_t i = 0; i < groups.size(); ++i) partition.parts[i].id = id_of(groups[i]);
  incumbents_->offer(std::move(partition));
  return true;
}

Evolution::Island& Evolution::cpu_island() {
  if (on_cpu_) return *on_cpu_;
  const PairWeights* weights = source.pair_weights();
  if (weights != nullptr) {
    incumbents_->step = weights->step(sense);
    incumbents_->bound_by(pair_problem().easy_bound());
  }
  Island& island = on_cpu_.emplace(Population(
      weights != nullptr ? pair_habitat(pair_problem()) : value_habitat(source, sense, rules),
      seed_));
  if (migrant_) island.population.adopt(*migrant_);
  migrant_.reset();
  return island;
}

// The CPU's first generations tell how many coalitions to expect. Modularity is mostly sparse, and
// then better left to the CPU, as are pairs and threes, which are soon listed.
void Evolution::consider_gpu() {
  const PairWeights* weights = source.pair_weights();
  const bool is_due = planner_.needs_gpu(Home::host) || seconds_ > kSecondsBeforeGpu;
  if (has_considered_gpu_ || !is_due || weights == nullptr || rules.neighbours) return;
  has_considered_gpu_ = true;
  const bool gains =
      rules.agents >= kLeastAgentsForGpu && rules.max_size > 3 && weights->masses().empty();
  const double bytes = 2.0 * sizeof(float) * rules.agents * rules.agents;
  if (planner_.choose(Home::host, gains ? kInfinity : 0, 0, bytes) == Device::cpu) return;
  const auto open = [this](const ChainGraph& graph) { return planner_.open(graph); };
  on_gpu_.emplace(Population(chain_habitat(pair_problem(), cpu_island().population.coalitions(),
                                           open, planner_.context.ranks()),
                             seed_));
  cpu_island().seconds = 0;
  planner_.note(Method::evolve, Device::gpu);
}

Evolution::Island& Evolution::next_island() {
  Island& cpu = cpu_island();
  return on_gpu_ && cpu.seconds >= kShareOfCpu * on_gpu_->seconds ? *on_gpu_ : cpu;
}

void Evolution::breed() {
  Island& island = next_island();
  const Fitness before = fittest_;
  const Work work = island.population.breed(planner_.context, [&](const Individual& child) {
    const bool is_wanted = child.fitness > island.fittest_allowed || incumbents_->top() > 1;
    if (is_wanted && offer(child.labels)) {
      island.fittest_allowed = std::max(island.fittest_allowed, child.fitness);
      if (child.fitness > fittest_) migrant_ = child.labels;
    }
    fittest_ = std::max(fittest_, child.fitness);
  });
  if (on_gpu_ && migrant_) {
    const Labelling migrant = *std::move(migrant_);
    Island& gpu = *on_gpu_;
    (&island == &gpu ? cpu_island() : gpu).population.adopt(migrant);
  }
  migrant_.reset();
  island.seconds += planner_.pruning_seconds(work);
  seconds_ += planner_.pruning_seconds(work);
  if (fittest_ > before) seconds_to_last_gain_ = seconds_;
  consider_gpu();
  planner_.context.advance_blindly();
}

void Evolution::run(double most_seconds) {
  while (seconds_ < most_seconds && !incumbents_->is_settled()) breed();
}

void Evolution::run_beside(const std::function<void()>& prove) {
  Context& context = planner_.context;
  Incumbents& shared = *incumbents_;
  Incumbents own = shared;
  incumbents_ = &own;
  const boost::scope::scope_exit restore([&] { incumbents_ = &shared; });
  const boost::scope::scope_fail hand_over([&] {
    for (const Solution& solution : own.ranked()) shared.offer(solution);
  });
  const Watch watch(context, [&](const Standing& inner) { return own.standing(inner); });
  const Sideline sideline(context, kShareBesideProof, [this] { breed(); });
  prove();
}

}  // namespace coalix::detail
