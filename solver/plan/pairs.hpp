#pragma once

#include <optional>

#include "plan/evolution.hpp"
#include "prune/clique/spectrum.hpp"
#include "prune/clique/tree.hpp"

namespace coalix::detail {

/// Lets evolution and branch and cut take turns on a game of pair weights, on the CPU.
class PairPlan {
 public:
  /// The incumbents are the evolution's. All must outlive it.
  PairPlan(Evolution& evolution, Context& context, Incumbents& incumbents)
      : evolution_(evolution),
        problem_{*evolution.source.pair_weights(), evolution.sense, evolution.rules},
        context_(context),
        incumbents_(incumbents) {}

  /// Works until it has done so much in all, in the model machine's seconds. Returns whether the
  /// incumbents are final. Throws Stopped.
  bool run(double seconds);

 private:
  [[nodiscard]] bool is_done() const;
  [[nodiscard]] bool is_turn_of_tree() const;

  Evolution& evolution_;
  PairProblem problem_;
  Context& context_;
  Incumbents& incumbents_;
  SpectralBound spectrum_{problem_};
  std::optional<CliqueTree> tree_;
  double branched_ = 0;
};

}  // namespace coalix::detail
