#pragma once

#include <cmath>
#include <vector>

#include "device/cpu/pull_kernel.hpp"
#include "evolve/anneal.hpp"

namespace coalix::detail {

/// A sweep reads its noise from up to so many places further on.
constexpr int kSpareNoise = 1 << 12;

/// A partition of a dense graph, with each unit's pull to each coalition. To rate a move then takes
/// a step for each coalition, and to make one a step for each unit, both on vectors.
class DensePartition {
 public:
  DensePartition(const PairGraph& graph, const Labelling& labels, SearchEffort& effort);

  /// Returns whether anything changed.
  bool sweep(const Tolerance& tolerance);

  [[nodiscard]] Labelling labels() const {
    return {labels_.begin(), labels_.begin() + graph_.units()};
  }

 private:
  /// One past the last coalition stands for a new one.
  struct Target {
    int coalition = -1;
    float gain = -HUGE_VALF;
  };

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const int* loads(int coalition) const {
    return &loads_[static_cast<std::size_t>(coalition) * shapes_.width()];
  }
  [[nodiscard]] float pull(int coalition, int unit) const {
    return pulls_[static_cast<std::size_t>(coalition) * graph_.stride() + unit];
  }
  PullTable table();

  bool sweep_moves(const Tolerance& tolerance);
  bool try_target(int unit, Target target, const Tolerance& tolerance);
  bool try_ruled_move(int unit, const Tolerance& tolerance);
  bool try_swaps(int unit, const Tolerance& tolerance);
  bool swap_with_any(int unit, int first, const Tolerance& tolerance, int most_cost);

  [[nodiscard]] Target best_target(int unit, auto penalty_of) const;
  [[nodiscard]] int cost_of(int unit, int to, int partner) const;
  [[nodiscard]] std::vector<bool> coalitions_beside(int unit) const;
  bool stays_connected(int unit, int to, int partner);

  void move(int unit, int to);
  void count_in(int unit, int sign);
  void resize(int coalitions);
  void drop_if_empty(int coalition);

  const PairGraph& graph_;
  const WideRules& rules_;
  SearchEffort& effort_;
  double end_of_sweep_ = 0;
  Labelling labels_;
  Shapes shapes_;
  int count_ = 0;
  /// For each coalition, and then for an empty coalition.
  std::vector<int> loads_;
  std::vector<float> pulls_;
  std::vector<float> own_;
  /// The agents of each unit, if coalitions must be connected.
  std::vector<std::vector<int>> agents_;
};

}  // namespace coalix::detail
