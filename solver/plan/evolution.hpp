#pragma once

#include <map>
#include <optional>

#include "evolve/population.hpp"
#include "model/pair_problem.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// Runs the heuristic on a game, and offers what it finds to the incumbents.
class Evolution {
 public:
  /// The game has agents, and the host can gather its values. All must outlive this.
  Evolution(const Source& values, Sense direction, const WideRules& obeyed, std::uint64_t seed,
            Planner& planner, Incumbents& incumbents)
      : source(values),
        sense(direction),
        rules(obeyed),
        seed_(seed),
        planner_(planner),
        incumbents_(&incumbents) {}

  /// A partition that obeys the rules.
  void start_from(const Labelling& labels);

  /// From now on the checkpoint has the best partition and the bound. It starts from an earlier
  /// call's, and returns whether that makes the incumbents final.
  bool join_checkpoint();

  /// Leaves the best partition in the checkpoint for good, as the optimum.
  void keep_as_proved();

  /// Offers any partition with no skipped numbers. Returns whether it is allowed.
  bool offer(const Labelling& labels);

  /// Breeds a generation. Throws Stopped and InvalidCoalition.
  void breed();

  /// Breeds until it has done so much work in all, or the incumbents are settled.
  void run(double most_seconds);

  /// Calls `prove`, and breeds for a small share of its time. What that finds reaches the
  /// incumbents only if `prove` throws, so a run that ends by itself does not depend on the clock.
  void run_beside(const std::function<void()>& prove);

  /// Where it breeds most.
  [[nodiscard]] Device device() const {
    return on_gpu_ || source.home() == Home::gpu ? Device::gpu : Device::cpu;
  }

  /// Its work in the model machine's seconds: so far, and up to its last gain.
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] double seconds_to_last_gain() const { return seconds_to_last_gain_; }

  /// Of one of the incumbents' parts. Its id is its mask if there can be one.
  [[nodiscard]] std::vector<int> members(const Part& part) const;

  const Source& source;
  const Sense sense;
  const WideRules& rules;

 private:
  /// A device's population.
  struct Island {
    Population population;
    Fitness fittest_allowed = {};
    double seconds = 0;
  };

  void write_best(Writer& writer) const;
  std::uint64_t id_of(const std::vector<int>& members);
  [[nodiscard]] PairProblem pair_problem() const { return {*source.pair_weights(), sense, rules}; }
  /// Founded when it is first wanted.
  Island& cpu_island();
  void consider_gpu();
  Island& next_island();

  std::uint64_t seed_;
  Planner& planner_;
  Incumbents* incumbents_;
  /// The best partition of the last generation if that was a gain, or else the start.
  std::optional<Labelling> migrant_;
  std::optional<Island> on_cpu_;
  std::optional<Island> on_gpu_;
  bool has_considered_gpu_ = false;
  /// Past kMaskBits agents: every coalition that has been among the incumbents, and its id.
  std::map<std::vector<int>, std::uint64_t> ids_;
  std::vector<const std::vector<int>*> coalitions_;
  Fitness fittest_;
  double seconds_ = 0;
  double seconds_to_last_gain_ = 0;
  bool is_proved_ = false;
  std::optional<LiveEntry> entry_;
};

}  // namespace coalix::detail
