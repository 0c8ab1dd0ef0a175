#include "plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <new>

#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "dp/dp.hpp"
#include "plan/choose.hpp"
#include "plan/costs.hpp"
#include "prune/prune.hpp"

namespace coalix::detail {
namespace {

/// A pass of this length takes an H100 a quarter of a minute, and a few cores an hour.
constexpr int kLongestPassBits = 40;

/// Under rules, up to so many coalitions, passes beat branch and bound on pair weights.
constexpr std::uint64_t kMostPairsToPass = bit(22);

/// Below this, a few cores are done with the DP before CUDA has started: it is 24 agents when
/// tiled, and 20 by levels.
constexpr double kLeastStepsForGpu = 4e10;

}  // namespace

Plan::Plan(const Source& source, const DpJob& job, const Options& options, Context& context,
           Result& record)
    : source_(source),
      job_(job),
      options_(options),
      context_(context),
      record_(record),
      sense_(sense_of(options)),
      threads_(choose_threads(options.threads)),
      cores_(machine_cores()),
      cpu_(cpu_backend(source, sense_, threads_, job.tuning.huge_pages)) {}

void Plan::run(Incumbents& incumbents) {
  if (options_.method == Method::dp || job_.layout != nullptr) {
    run_dp(incumbents);
    return;
  }
  const std::optional<std::string> obstacle = why_not_prune();
  if (options_.method == Method::prune) {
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
      setback = "pruning ran out of memory";
    }
    context_.start_over();
  }
  if (const auto& shortage = dp_site().shortage; shortage && !setback.empty()) {
    throw OutOfMemory(fmt::format("{}; {}", *shortage, setback));
  }
  run_dp(incumbents);
}

/// Whether pruning would price by branch and bound.
bool Plan::walks_pairs() const {
  return source_.pair_weights() != nullptr &&
         (source_.agents() > kMaxAgents || source_.rules() == kNoRules ||
          pass_length(source_) > kMostPairsToPass);
}

std::optional<std::string> Plan::why_not_prune() const {
  if (walks_pairs()) {
    if (options_.device != Device::gpu) return std::nullopt;
    return "pruning prices pair weights on the CPU alone, so choose the device cpu or auto";
  }
  if (pass_length(source_) <= bit(kLongestPassBits)) return std::nullopt;
  return fmt::format(
      "pruning reads at most 2^{0} values, which is {0} agents, or more with a limit on the size "
      "of coalitions",
      kLongestPassBits);
}

double Plan::dp_seconds(Device device) const {
  return dp_cost(source_, job_, device).seconds(cores_);
}

double Plan::pruning_seconds(const Work& work) const {
  return work.seconds(std::min(cores_, kPruningCores));
}

/// The DP's time if any device that it may use is there. Finding out would take CUDA's start.
double Plan::least_dp_seconds() const {
  const double on_gpu = dp_seconds(Device::gpu);
  const double on_cpu = dp_seconds(Device::cpu);
  if (options_.device == Device::gpu || source_.home() == Home::gpu) return on_gpu;
  if (options_.device == Device::cpu) return on_cpu;
  return std::min(on_cpu, on_gpu + (gpu_ ? 0 : kGpuStartSeconds));
}

bool Plan::is_worth_pruning(double seconds) {
  if (seconds > job_.tuning.pruning_seconds) return false;
  if (options_.method == Method::prune || seconds <= kPruningShare * least_dp_seconds()) {
    return true;
  }
  const DpSite& site = dp_site();
  return site.shortage || seconds <= kPruningShare * dp_seconds(site.device);
}

bool Plan::open_gpu_if_any() try {
  backend(Device::gpu);
  return true;
} catch (const NoGpu&) {
  return false;
} catch (const std::bad_alloc&) {
  return false;
}

Backend& Plan::backend(Device device) {
  if (device == Device::cpu) return *cpu_;
  if (!gpu_) gpu_ = gpu_backend(source_, sense_, threads_);
  return *gpu_;
}

Device Plan::pruning_device() {
  if (options_.device == Device::gpu || source_.home() == Home::gpu) return Device::gpu;
  if (options_.device == Device::cpu || walks_pairs()) return Device::cpu;
  const auto seconds = [&](Device device) {
    const PassCosts costs = pass_costs(source_, device);
    return pruning_seconds(costs.first + costs.later * 3);
  };
  const bool pays = seconds(Device::gpu) + kGpuStartSeconds < seconds(Device::cpu);
  return pays && open_gpu_if_any() ? Device::gpu : Device::cpu;
}

const Plan::DpSite& Plan::dp_site() {
  if (dp_site_) return *dp_site_;
  const auto site = [&](Device device) -> DpSite {
    const Backend& worker = backend(device);
    // Not earlier, since in a build without CUDA the layout is not what is wrong.
    require_kernels(job_.layout, device);
    return {device, why_no_room(worker, job_)};
  };
  const LayoutCode* layout = job_.layout;
  if (options_.device == Device::gpu || source_.home() == Home::gpu ||
      (layout != nullptr && !layout->runs_on_cpu())) {
    return dp_site_.emplace(site(Device::gpu));
  }
  if (options_.device == Device::automatic && job_.steps() >= kLeastStepsForGpu &&
      (layout == nullptr || layout->runs_on_gpu()) && open_gpu_if_any()) {
    if (const DpSite gpu = site(Device::gpu); !gpu.shortage) return dp_site_.emplace(gpu);
  }
  return dp_site_.emplace(site(Device::cpu));
}

std::unique_ptr<Pricer> Plan::pricer() {
  if (walks_pairs()) return pair_pricer(source_, sense_, threads_, context_);
  const Device device = pruning_device();
  return pass_pricer(source_, backend(device), pass_costs(source_, device), context_);
}

void Plan::prune(Incumbents& incumbents) {
  const Device device = pruning_device();
  // The first pass is free, since the DP takes it over.
  const double free = walks_pairs() ? 0 : pruning_seconds(pass_costs(source_, device).first);
  const Budget budget(
      context_, [&](const Work& spent) { return is_worth_pruning(pruning_seconds(spent) - free); });
  const std::unique_ptr<Pricer> chosen = pricer();
  record_.method = Method::prune;
  record_.device = device;
  solve_by_pruning(*chosen, {}, threads_, context_, incumbents);
}

void Plan::run_dp(Incumbents& incumbents) {
  const DpSite& site = dp_site();
  if (site.shortage) throw OutOfMemory(*site.shortage);
  record_.method = Method::dp;
  record_.device = site.device;
  record_.layout = job_.layout != nullptr ? job_.layout->name : kTiled;
  check_layout(job_, site.device, context_);
  Backend& worker = backend(site.device);
  solve_by_dp(source_.home() == Home::host ? *cpu_ : worker, worker, job_, context_, incumbents);
}

}  // namespace coalix::detail
