// Branch and cut for pair weights (Grötschel and Wakabayashi, 1989), for any number of agents.
//
// A node tightens the relaxation with stars for as long as its bound falls. A pair whose reduced
// weight exceeds the gap is decided. Then the tree branches on a pair, depth first. Sizes, quotas
// and a most count are rows of the relaxation, and every rule is checked at the leaves.
#pragma once

#include <functional>
#include <optional>

#include "base/context.hpp"
#include "model/dice.hpp"
#include "model/incumbents.hpp"
#include "prune/clique/relaxation.hpp"

namespace coalix::detail {

class CliqueTree {
 public:
  /// Offers a partition to the incumbents, and returns whether it obeys the rules.
  using Offer = std::function<bool(const Labelling&)>;

  /// The problem and the incumbents must outlive it.
  CliqueTree(const PairProblem& problem, Incumbents& incumbents, Offer offer);

  /// Whether nothing is left that the incumbents could want.
  [[nodiscard]] bool is_done() const { return path_.empty(); }

  /// Works a little on one node, lowers the incumbents' bound, and returns that work on one core.
  /// Throws Stopped.
  double advance(Context& context);

 private:
  struct Branch {
    int a;
    int b;
    PairState state;
  };

  struct TreeNode {
    /// In weights. It holds for the branch that waits too.
    double bound = kInfinity;
    std::optional<Branch> waiting = {};
    /// The decisions before its branches.
    std::size_t mark = 0;
  };

  bool decide_by_rules();
  void add_load_rows(const std::vector<bool>& counts, CountRange range);
  void add_count_row(int most);
  void add_cuts(Context& context);
  [[nodiscard]] double least_wanted() const;
  bool decide_by_gap(double gap);
  [[nodiscard]] bool has_stalled(double gap) const;
  [[nodiscard]] std::vector<double> unrest() const;
  void branch();
  void backtrack();

  const PairProblem& problem_;
  Incumbents& incumbents_;
  Offer offer_;
  PairDecisions decisions_;
  CliqueRelaxation relaxation_;
  Dice dice_{0};
  /// No allowed partition has less weight.
  double floor_ = 0;
  std::vector<TreeNode> path_;
  /// The last node's lowest bound after each of its rounds.
  std::vector<double> history_;
  double seconds_ = 0;
};

}  // namespace coalix::detail
