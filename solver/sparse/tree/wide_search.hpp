// The search for a SetProblem of any width: a tree, with local search beside it.
//
// The tree counts on a grid that fits the gap. Where no solution is known yet, or rows must be
// covered, it asks for one within a small reach of the bound, and then further and further (as in
// iterative deepening; Korf, 1985).
#pragma once

#include <functional>

#include "sparse/tree/local_search.hpp"
#include "sparse/tree/tree_walk.hpp"

namespace coalix::detail {

enum class TreeKind : std::uint8_t {
  prices,
  /// For a packing of at most kMostGroupColumns.
  groups,
};

using SiteOpener = std::function<TreeSite(const AnyTree&)>;

class WideSearch {
 public:
  /// The root is a relaxation of the whole problem, which PriceForm must hold. It keeps so many
  /// cores busy. The arguments must outlive it.
  WideSearch(const ScaledProblem& problem, const Relaxation& root, int cores, Context& context,
             Incumbents& incumbents);

  /// Local search alone, for so much work on one core, or longer while it gains.
  void improve(double seconds);

  /// Offers solutions until none is left that beats the incumbents, and lowers their bound on the
  /// way. Returns false if too many lie too close together for the grid. Throws OverBudget and
  /// Stopped, and the next call then goes on from there.
  bool prove(TreeKind kind, const SiteOpener& open);

  /// From now on the checkpoint has the search. Returns the kind of tree that it goes on with, if
  /// an earlier call had begun one.
  std::optional<TreeKind> join_checkpoint();

  /// Drops the open nodes, so that the next call can start over on another device.
  void leave_site() { pass_.reset(); }

 private:
  /// One walk of the tree, for what lies above the aim's floor.
  struct Pass {
    /// Its form leaves out what cannot beat the cutoff.
    Pass(const WideSearch& search, TreeKind kind, Sum cutoff, const SiteOpener& open);

    double gap;
    std::unique_ptr<TreeForm> form;
    TreeWalk walk;
    /// The walk's work so far, and when its bound is next looked at.
    double seconds = 0;
    double next_look = 0;
    /// What local search gets for each second of that.
    double side_share = 0;
    std::optional<LiveEntry> entry;
  };

  [[nodiscard]] double gap() const { return root_.gap_to(aim_.cutoff(incumbents_)); }
  [[nodiscard]] double halfway(double reach) const;
  [[nodiscard]] double first_reach() const;
  [[nodiscard]] double greatest_loss() const;

  void search_locally();
  void reach_to(double loss);
  Pass& begin_pass(TreeKind kind, const SiteOpener& open);
  void advance(Pass& pass);
  void look_at_bound(Pass& pass);

  const Relaxation& root_;
  int cores_;
  Context& context_;
  Incumbents& incumbents_;
  Aim aim_;
  LocalSearch local_;
  /// The work that it has had, that it is still due, and that gains can bring it to.
  double local_seconds_ = 0;
  double side_seconds_ = 0;
  double reward_limit_ = 0;
  /// How far below the root's bound the floor lies, and by what factor that grows next.
  std::optional<double> reach_;
  double growth_ = 2;
  double last_visits_ = 0;
  /// What the last pass's form was made of.
  std::optional<std::pair<TreeKind, Sum>> form_;
  /// Whether that was an earlier call's, whose open nodes are yet to be taken up.
  bool resumes_ = false;
  std::optional<Pass> pass_;
  std::optional<LiveEntry> entry_;
};

}  // namespace coalix::detail
