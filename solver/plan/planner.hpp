// Every choice of a device, and the record of what did the work.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/context.hpp"
#include "base/threads.hpp"
#include "device/chain/chains.hpp"
#include "device/stock/sweeper.hpp"
#include "device/subset_sums.hpp"
#include "device/tree/expander.hpp"
#include "dp/bidders.hpp"

namespace coalix::detail {

/// What the user has asked for.
struct Preferences {
  Method method = Method::automatic;
  Device device = Device::automatic;
  const LayoutCode* layout = nullptr;
  Tuning tuning = {};
};

/// What was at work last, or HiGHS if that was at all.
struct WorkRecord {
  Method method = Method::automatic;
  Device device = Device::automatic;
  std::string layout = {};
  double upload_seconds = 0;

  static auto fields(auto& self) { return std::tie(self.method, self.device, self.layout); }
};

class Planner {
 public:
  Planner(const Preferences& given, Context& own_context) : wishes(given), context(own_context) {}

  /// For one of several solves that run together: on one core, with a share of the memory, and on
  /// the GPU that the other has used, if any.
  Planner(const Planner& other, Context& own_context);

  /// Whether so many solves like those so far are quicker together than in turn.
  [[nodiscard]] bool favours_together(std::size_t count) const;

  /// Whether the method is left open, and the CPU allowed.
  [[nodiscard]] bool is_free() const {
    return wishes.method == Method::automatic && wishes.layout == nullptr &&
           wishes.device != Device::gpu;
  }

  /// On this machine's cores. Choices go by those and not by the threads, since they decide among
  /// equal solutions.
  [[nodiscard]] double seconds(const Work& work) const { return work.seconds(cores_); }
  [[nodiscard]] double pruning_seconds(const Work& work) const {
    return work.seconds(std::min(cores_, kPruningCores));
  }

  [[nodiscard]] int cores() const { return static_cast<int>(cores_); }

  /// The bytes that this solve may take there, on each rank.
  double room(Device device);

  /// Whether only a GPU will do for values that live there.
  [[nodiscard]] bool needs_gpu(Home home) const;

  /// The time of the work on any device that it may use, without the start of CUDA that it would
  /// take to learn whether there is a GPU.
  [[nodiscard]] double least_seconds(Home home, double on_cpu, double on_gpu) const;

  /// The GPU if it is needed. Otherwise only if it saves more than its start, and has so many
  /// bytes.
  Device choose(Home home, double on_cpu, double on_gpu, double bytes = 0);

  /// The same for the bidders' DP, and how long it would take there. That is infinite without room.
  Device choose(Home home, const DpDemand& demand);
  double seconds(Home home, const DpDemand& demand);

  /// Opens that device, and notes it.
  BackendOpener opener_for(const DpDemand& demand);

  /// The source and the planner must outlive the result. Throws NoGpu.
  std::shared_ptr<Backend> open(const Source& source, Device device, Sense sense = Sense::maximize);

  /// The tree's arrays must outlive the result. Throws NoGpu.
  TreeSite open(const AnyTree& tree, Device device);

  /// On the GPU. Throws NoGpu.
  std::unique_ptr<Chains> open(const ChainGraph& graph);

  /// Opens that device, and notes it. The states must outlive the result. Throws NoGpu.
  std::unique_ptr<Sweeper> open(const StockStates& states, Device device);

  /// A few values of a source, wherever it lives. Throws NoGpu.
  std::vector<double> values_of(const Source& source, std::span<const Mask> coalitions,
                                Sense sense);

  /// Of a coalition's subsets, on the device that suits. Throws NoGpu and Stopped.
  SubsetSums sum_subsets(const Source& source, Mask members, Sense sense);

  /// A source on a GPU, whose values this thread can `gather` and ask for singly. Throws NoGpu.
  std::unique_ptr<Source> within_reach(const Source& source, Sense sense);

  /// Calls `solve`, which makes the incumbents final, unless an earlier call has done so. The
  /// entries of its steps belong to a chapter of this name, and then give way to its outcome.
  void solve_once(const std::string& name, Incumbents& incumbents,
                  const std::function<void()>& solve);

  void note(Method method, Device device, std::string_view layout = {});

  const Preferences wishes;
  Context& context;
  /// It has a backend's upload once that is gone.
  WorkRecord record;

 private:
  double free_gpu_bytes();

  double cores_ = context.ranks().cores();
  /// Once it has been asked for: 0 if there is no GPU.
  std::optional<double> free_gpu_bytes_;
  /// That GPU, and what keeps it current on a thread that did not choose it.
  int gpu_ = 0;
  std::shared_ptr<const void> on_gpu_;
  double memory_share_ = 1;
  /// The last device that has held a tree, or any GPU that has.
  std::optional<Device> tree_device_;
};

}  // namespace coalix::detail
