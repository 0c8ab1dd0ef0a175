#pragma once

#include <coalix/solve.hpp>
#include <memory>
#include <optional>

#include "device/backend.hpp"
#include "device/ruled_view.hpp"
#include "model/incumbents.hpp"
#include "prune/pricer.hpp"

namespace coalix::detail {

/// Chooses the method and the device for one solve, and runs them.
class Plan {
 public:
  /// The source has the rules applied. `record` is told what is at work, whenever that changes.
  Plan(const Source& source, const DpJob& job, const Options& options, Context& context,
       Result& record);

  /// Throws what `solve_by_dp` and `solve_by_pruning` do, and NoGpu, but never OverBudget.
  void run(Incumbents& incumbents);

  /// On the device that suits pruning. It must not outlive the plan.
  std::unique_ptr<Pricer> pricer();

  [[nodiscard]] double upload_seconds() const { return gpu_ ? gpu_->upload_seconds() : 0; }

 private:
  /// Where the DP would run, or why it cannot.
  struct DpSite {
    Device device = Device::cpu;
    std::optional<std::string> shortage;
  };

  [[nodiscard]] std::optional<std::string> why_not_prune() const;
  [[nodiscard]] bool walks_pairs() const;
  [[nodiscard]] double dp_seconds(Device device) const;
  [[nodiscard]] double pruning_seconds(const Work& work) const;
  [[nodiscard]] double least_dp_seconds() const;
  Device pruning_device();
  const DpSite& dp_site();
  bool is_worth_pruning(double seconds);
  bool open_gpu_if_any();
  Backend& backend(Device device);
  void prune(Incumbents& incumbents);
  void run_dp(Incumbents& incumbents);

  const Source& source_;
  const DpJob& job_;
  const Options& options_;
  Context& context_;
  Result& record_;
  Sense sense_;
  int threads_;
  /// Choices go by these and not by the threads, since they decide among equal partitions.
  double cores_;
  std::unique_ptr<Backend> cpu_;
  std::unique_ptr<Backend> gpu_;
  std::optional<DpSite> dp_site_;
};

}  // namespace coalix::detail
