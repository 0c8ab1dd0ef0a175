#pragma once

#include <memory>
#include <optional>
#include <string>

#include "plan/pairs.hpp"
#include "plan/planner.hpp"
#include "prune/pricer.hpp"

namespace coalix::detail {

/// A pass of this length takes an H100 a few minutes, and a few cores half a day.
constexpr int kLongestPassBits = 44;

/// Chooses between pruning and the DP for a game that fits masks, and runs them.
class GamePlan {
 public:
  /// The source has the rules applied. `most_pruning` is in the model machine's seconds.
  GamePlan(const Source& source, Sense sense, CountRange count, Planner& planner,
           double most_pruning = kInfinity);

  /// Throws what `solve_by_dp` and `solve_by_pruning` do, and NoGpu, but never OverBudget.
  /// Where a proof is not quick, `evolution` finds good partitions for the same incumbents.
  void run(Incumbents& incumbents, Evolution* evolution = nullptr);

  /// On the device that suits pruning. It must not outlive the plan.
  std::unique_ptr<Pricer> pricer();

  /// The same, but by passes even for pair weights. Throws OutOfMemory if those are too long.
  std::unique_ptr<Pricer> passes();

  /// The optimum of every subset, to maximise. Throws as `run` does.
  std::vector<double> cover();

 private:
  /// Where the DP would run, or why it cannot.
  struct DpSite {
    Device device = Device::cpu;
    std::optional<std::string> shortage;
  };

  [[nodiscard]] std::optional<std::string> why_not_prune() const;
  [[nodiscard]] bool walks_pairs() const;
  [[nodiscard]] double dp_seconds(Device device) const;
  [[nodiscard]] double least_dp_seconds() const;
  Device pruning_device();
  const DpSite& dp_site();
  bool is_worth_pruning(double seconds);
  Backend& backend(Device device);
  void evolve_first(Evolution& evolution, Incumbents& incumbents);
  void prove(Incumbents& incumbents, const std::optional<std::string>& obstacle);
  PassCosts begin_passes(Incumbents& incumbents);
  void prune(Incumbents& incumbents);
  void run_dp(Incumbents& incumbents);
  bool replan_for_32_bits();

  const Source& source_;
  Sense sense_;
  Planner& planner_;
  Context& context_;
  DpJob job_;
  double most_pruning_;
  std::shared_ptr<Backend> cpu_;
  std::shared_ptr<Backend> gpu_;
  std::optional<DpSite> dp_site_;
  bool has_pruned_ = false;
  bool may_walk_ = true;
  std::optional<PairPlan> pairs_;
};

}  // namespace coalix::detail
