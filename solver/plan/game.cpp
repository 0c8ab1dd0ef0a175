#include "plan/game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <new>

#include "dp/dp.hpp"
#include "plan/costs.hpp"
#include "plan/layouts.hpp"
#include "prune/prune.hpp"

namespace coalix::detail {
namespace {

/// Under rules, up to so many coalitions, passes beat branch and bound on pair weights.
constexpr std::uint64_t kMostPairsToPass = bit(22);

/// Pair weights with structure are pruned in this time, and then the result has prices.
constexpr double kHeadStartOfPruning = 0.3;

/// Before a pass that takes so long, this share of its time goes to evolution.
constexpr double kLeastPassToEvolve = 3;
constexpr double kEvolutionShare = 0.03;

/// A game that no method can prove is evolved up to the time limit, or for so long if there is
/// none.
constexpr double kSecondsWithoutProof = 0.2;

/// Below this, a few cores are done with the DP before CUDA has started: it is 24 agents when
/// tiled, and 20 by levels.
constexpr double kLeastStepsForGpu = 4e10;

constexpr const char* kPruningEntry = "prune/start";

}  // namespace

GamePlan::GamePlan(const Source& source, Sense sense, CountRange count, Planner& planner,
                   double most_pruning)
    : source_(source),
      sense_(sense),
      planner_(planner),
      context_(planner.context),
      job_{source.agents(), planner.wishes.layout, planner.wishes.tuning, count},
      most_pruning_(most_pruning) {}

void GamePlan::run(Incumbents& incumbents, Evolution* evolution) {
  const Watch watch(context_, [&](const Standing& inner) { return incumbents.standing(inner); });
  const bool resumes_dp =
      planner_.wishes.method == Method::automatic && is_dp_begun(context_.checkpoint);
  has_pruned_ = has_pruned_ || resumes_dp;
  if (resumes_dp || planner_.wishes.method == Method::dp || job_.layout != nullptr) {
    run_dp(incumbents);
    return;
  }
  const std::optional<std::string> obstacle = why_not_prune();
  if (planner_.wishes.method == Method::prune) {
    if (obstacle && walks_pairs()) throw InputError(*obstacle);
    if (obstacle) throw OutOfMemory(*obstacle);
    try {
      prune(incumbents);
      return;
    } catch (const OutOfMemory& shortage) {
      throw OutOfMemory(
          fmt::format("{}; {}", shortage.what(),
                      dp_site().shortage.value_or("the method dp or auto can go on")));
    }
  }

  if (evolution != nullptr && planner_.wishes.method == Method::automatic) {
    evolve_first(*evolution, incumbents);
  }
  // With a gap, what the clock brings would decide where the run ends.
  if (evolution == nullptr || evolution->seconds() == 0 || context_.gap() > 0) {
    prove(incumbents, obstacle);
  } else {
    evolution->run_beside([&] { prove(incumbents, obstacle); });
  }
}

void GamePlan::prove(Incumbents& incumbents, const std::optional<std::string>& obstacle) {
  std::string setback = obstacle.value_or("");
  if (!obstacle && kPruningShare * least_dp_seconds() >= kLeastPruningSeconds) {
    try {
      prune(incumbents);
      return;
    } catch (const OverBudget&) {
      setback = "pruning gave up";
    } catch (const OutOfMemory& shortage) {
      setback = shortage.what();
    } catch (const std::bad_alloc&) {
      if (context_.ranks().size() > 1) throw;  // the others cannot know
      setback = "pruning ran out of memory";
    }
    has_pruned_ = true;
    context_.start_over();
  }
  if (pairs_ && obstacle) planner_.note(Method::prune, Device::cpu);
  if (pairs_ && pairs_->run(dp_site().shortage ? kInfinity : 0)) return;
  if (const auto& shortage = dp_site().shortage; shortage && !setback.empty()) {
    throw OutOfMemory(fmt::format("{}; {}", *shortage, setback));
  }
  run_dp(incumbents);
}

/// Pair weights have a plan of their own, which takes turns with pruning.
void GamePlan::evolve_first(Evolution& evolution, Incumbents& incumbents) {
  if (walks_pairs() || why_not_prune()) evolution.join_checkpoint();
  if (walks_pairs()) {
    pairs_.emplace(evolution, context_, incumbents);
    return;
  }
  if (context_.checkpoint.has(kPruningEntry)) return;
  double seconds = std::isfinite(context_.seconds_to_limit()) ? kInfinity : kSecondsWithoutProof;
  if (!why_not_prune()) {
    const double pass = planner_.pruning_seconds(pass_costs(source_, pruning_device()).first);
    if (pass < kLeastPassToEvolve) return;
    seconds = kEvolutionShare * pass;
  }
  planner_.note(Method::evolve, Device::cpu);
  evolution.run(seconds);
}

/// Whether pruning would price by branch and bound.
bool GamePlan::walks_pairs() const {
  return may_walk_ && source_.pair_weights() != nullptr &&
         (source_.agents() > kMaxAgents || source_.rules() == kNoRules ||
          pass_length(source_) > kMostPairsToPass);
}

std::optional<std::string> GamePlan::why_not_prune() const {
  if (walks_pairs()) {
    if (planner_.wishes.device != Device::gpu) return std::nullopt;
    return "pruning prices pair weights on the CPU alone, so choose the device cpu or auto";
  }
  if (pass_length(source_) <= bit(kLongestPassBits)) return std::nullopt;
  return fmt::format(
      "pruning reads at most 2^{0} values, which is {0} agents, or more with a limit on the size "
      "of coalitions",
      kLongestPassBits);
}

double GamePlan::dp_seconds(Device device) const {
  return planner_.seconds(dp_cost(source_, job_, device));
}

double GamePlan::least_dp_seconds() const {
  return planner_.least_seconds(source_.home(), dp_seconds(Device::cpu), dp_seconds(Device::gpu));
}

bool GamePlan::is_worth_pruning(double seconds) {
  if (seconds > most_pruning_) return false;
  if (planner_.wishes.method == Method::prune || seconds <= kPruningShare * least_dp_seconds()) {
    return true;
  }
  const DpSite& site = dp_site();
  return site.shortage || seconds <= kPruningShare * dp_seconds(site.device);
}

Backend& GamePlan::backend(Device device) {
  std::shared_ptr<Backend>& backend = device == Device::cpu ? cpu_ : gpu_;
  if (!backend) backend = planner_.open(source_, device, sense_);
  return *backend;
}

Device GamePlan::pruning_device() {
  if (walks_pairs()) return Device::cpu;
  const auto seconds = [&](Device device) {
    const PassCosts costs = pass_costs(source_, device);
    return planner_.pruning_seconds(costs.first + costs.later * 3);
  };
  return planner_.choose(source_.home(), seconds(Device::cpu), seconds(Device::gpu));
}

const GamePlan::DpSite& GamePlan::dp_site() {
  if (dp_site_) return *dp_site_;
  const auto site = [&](Device device) -> DpSite {
    const Backend& worker = backend(device);
    // Not earlier, since in a build without CUDA the layout is not what is wrong.
    require_kernels(job_.layout, device);
    return {device, why_no_room(worker, job_, context_.ranks())};
  };
  const double on_cpu = job_.steps() >= kLeastStepsForGpu ? kInfinity : 0;
  const DpSite first = site(planner_.choose(source_.home(), on_cpu, 0));
  const bool may_move = first.device == Device::gpu && !planner_.needs_gpu(source_.home());
  return dp_site_.emplace(first.shortage && may_move ? site(Device::cpu) : first);
}

std::unique_ptr<Pricer> GamePlan::pricer() {
  if (walks_pairs()) return pair_pricer(source_, sense_, context_.threads(), context_);
  const Device device = pruning_device();
  return pass_pricer(source_, backend(device), pass_costs(source_, device), context_);
}

std::unique_ptr<Pricer> GamePlan::passes() {
  may_walk_ = false;
  if (const std::optional<std::string> obstacle = why_not_prune()) throw OutOfMemory(*obstacle);
  return pricer();
}

/// Pruning is resumed by taking its steps again, with the long ones from the checkpoint. It takes
/// the same steps if it starts from the same incumbents and goes by the same costs.
PassCosts GamePlan::begin_passes(Incumbents& incumbents) {
  PassCosts costs = pass_costs(source_, pruning_device());
  if (std::optional<Reader> saved = context_.checkpoint.recall(kPruningEntry)) {
    (*saved)(costs);
    incumbents.take_in(*saved);
  }
  context_.checkpoint.keep(kPruningEntry, [&](Writer& writer) {
    writer(costs);
    incumbents.write(writer);
  });
  return costs;
}

void GamePlan::prune(Incumbents& incumbents) {
  const Device device = pruning_device();
  const PassCosts costs = walks_pairs() ? PassCosts{} : begin_passes(incumbents);
  // The first pass is free, since the DP takes it over.
  const double free = planner_.pruning_seconds(costs.first);
  const Budget budget(context_, [&](const Work& spent) {
    const double seconds = planner_.pruning_seconds(spent) - free;
    if (!pairs_) return is_worth_pruning(seconds);
    // Branch and cut is mostly the faster, but it knows nothing of paths and counts.
    const double lead = source_.rules().connected || job_.is_layered() ? 0.3 : 4;
    const double theirs = lead * std::max(0.0, seconds - kHeadStartOfPruning);
    return is_worth_pruning(seconds + theirs) && !pairs_->run(theirs);
  });
  const std::unique_ptr<Pricer> chosen =
      walks_pairs() ? pricer() : pass_pricer(source_, backend(device), costs, context_);
  planner_.note(Method::prune, device);
  solve_by_pruning(*chosen, {}, context_, incumbents);
}

void GamePlan::run_dp(Incumbents& incumbents) {
  const DpSite& site = dp_site();
  if (site.shortage) throw OutOfMemory(*site.shortage);
  planner_.note(Method::dp, site.device, job_.layout != nullptr ? job_.layout->name : kTiled);
  check_layout(job_, site.device, context_);
  Backend& worker = backend(site.device);
  Backend& first_reader = source_.home() == Home::host ? backend(Device::cpu) : worker;
  try {
    solve_by_dp(first_reader, worker, job_, context_, incumbents);
  } catch (const OutOfMemory&) {
    if (!replan_for_32_bits()) throw;
    context_.start_over();
    run(incumbents);
  }
}

/// The DP was chosen because 16 bits fit, and near-ties may have defeated those. Returns whether
/// that leaves another way: the CPU's memory, or pruning to the end.
bool GamePlan::replan_for_32_bits() {
  if (!job_.may_be_short()) return false;
  const Device tried = dp_site().device;
  job_.tuning.first_bits = 32;
  dp_site_.reset();
  return dp_site().shortage ? has_pruned_ : dp_site().device != tried;
}

std::vector<double> GamePlan::cover() {
  constexpr double kInDoubles = 5;  // times as long as in integers
  const int agents = source_.agents();
  // Stages stop short of the last agent, so they are told of one more.
  if (!job_.by_levels()) ++job_.agents;
  const double bytes = job_.bytes<double>();
  const Device device = planner_.choose(source_.home(), kInDoubles * dp_seconds(Device::cpu),
                                        kInDoubles * dp_seconds(Device::gpu), bytes);
  Backend& worker = backend(device);
  require_kernels(job_.layout, device);
  if (const auto why =
          job_.by_levels() ? why_no_room(worker, job_, context_.ranks()) : std::nullopt) {
    throw OutOfMemory(*why);
  }
  const std::string purpose = fmt::format("the cover of {} agents", agents);
  require_host_bytes(std::ldexp(sizeof(double), agents) + (device == Device::cpu ? bytes : 0),
                     purpose);
  if (const auto why = worker.shortage(bytes, context_.ranks(), purpose)) throw OutOfMemory(*why);
  planner_.note(Method::dp, device);
  if (agents > 0) check_layout(job_, device, context_);
  return cover_by_dp(worker, job_, agents, context_);
}

}  // namespace coalix::detail
