#include "plan/wide.hpp"

#include <algorithm>
#include <cmath>

#include "plan/costs.hpp"
#include "sparse/mip.hpp"
#include "sparse/tree/first_prices.hpp"
#include "sparse/tree/group_form.hpp"
#include "sparse/tree/price_form.hpp"
#include "sparse/tree/wide_search.hpp"

namespace coalix::detail {
namespace {

/// Conflict groups bound better than prices do if this share of all pairs of columns conflict. They
/// also do from the second share on, if the prices' total is so many times a good solution's value.
constexpr double kDense = 0.75;
constexpr double kFairlyDense = 0.45;
constexpr double kWeakPrices = 1.5;

/// HiGHS's cuts may close a narrow gap, and one that comes of odd cycles, where the relaxation
/// takes about half of each column or more. They are likely to if this share of it breaks clique
/// cuts.
constexpr double kNarrowGap = 1.05;
constexpr double kCoarseAmount = 0.45;
constexpr double kOverfullShare = 0.15;

/// The first turns, as shares of the time that HiGHS takes for an easy problem. The tree's counts
/// on few cores, since the user may have allowed only one thread.
constexpr double kFirstTreeTurn = 0.4;
constexpr double kBriefTreeTurn = 0.2;
constexpr double kFirstHighsTurn = 4;
constexpr int kFirstTurnCores = 4;

/// Among rows of several units, its turn on a narrow gap or a small problem is this many times as
/// long.
constexpr double kLongHighsTurn = 64;

/// With fewer columns that must cover rows, it counts on one core, since HiGHS is often done at
/// once.
constexpr std::size_t kColumnsForCores = 2000;

/// Each later turn of HiGHS's is this many times as long, and so is the tree's before it.
constexpr double kTurnGrowth = 4;

/// A turn doubles so often as its method closes the gap.
constexpr double kTreeDoublings = 5;
constexpr double kHighsDoublings = 6;

/// The CPU's turn before a GPU is asked for: this share of what it takes to start one, and this.
constexpr double kShareOfGpuStart = 0.125;
constexpr double kLeastCpuSeconds = 0.005;
constexpr double kCpuDoublings = 2;

/// A GPU takes as long for a few nodes as for thousands, so its turns are this much longer.
constexpr double kGpuStretch = 8;

constexpr const char* kTurnEntry = "wide/turn";

/// Local search before the tree begins, on one core.
double first_improvement(const SetProblem& problem) {
  return 1e-5 * static_cast<double>(problem.columns.size());
}

/// 0 unless conflict groups can bound it.
double density_for_groups(const SetProblem& problem) {
  if (!problem.is_packing() || problem.columns.size() > kMostGroupColumns) return 0;
  return conflict_density(problem);
}

/// How much the relaxation takes of a column, on average over what it gains.
double mean_amount(const ScaledProblem& problem, const Relaxation& root) {
  double gain = 0;
  double weighted = 0;
  for (const std::size_t j : root.columns) {
    const double taken = root.amounts[j] * std::max(0.0, problem.gain(j));
    gain += taken;
    weighted += root.amounts[j] * taken;
  }
  return gain > 0 ? weighted / gain : 1;
}

class WidePlan {
 public:
  WidePlan(const ScaledProblem& problem, const Relaxation& root, double density, Planner& planner,
           Incumbents& incumbents)
      : problem_(problem),
        root_(root),
        planner_(planner),
        incumbents_(incumbents),
        search_(problem, root, planner.cores(), planner.context, incumbents),
        device_(planner.needs_gpu(Home::host) ? Device::gpu : Device::cpu),
        cpu_seconds_(kLeastCpuSeconds +
                     kShareOfGpuStart * planner.least_seconds(Home::host, kInfinity, 0)) {
    const std::optional<TreeKind> begun = search_.join_checkpoint();
    if (!begun) search_.improve(first_improvement(problem.original));
    const bool is_dense = density >= kDense || (density >= kFairlyDense && ratio() >= kWeakPrices);
    kind_ = begun.value_or(is_dense ? TreeKind::groups : TreeKind::prices);
    // A move to the GPU drops the open nodes, so an earlier call's go straight there.
    if (begun) consider_gpu();
    if (std::optional<Reader> saved = planner.context.checkpoint.recall(kTurnEntry)) {
      (*saved)(turn_);
    }
  }

  /// Takes turns with HiGHS, if that is allowed. Returns false if the tree has given up, since it
  /// cannot tell the best solutions apart.
  bool run() {
    const double easy = easy_highs_seconds(problem_.original, problem_.original.size());
    if (problem_.original.has_units() && planner_.is_free()) return run_with_units(easy);
    const bool may_cut = cuts_may_pay();
    if (turn_ == 0 || !planner_.is_free()) {
      const double brief = kFirstHighsTurn * easy;
      if (run_tree(first_turn(easy, may_cut)) || (may_cut && run_highs(brief))) return !is_blurred_;
      turn_ = kTurnGrowth * brief;
    }
    for (;; turn_ *= kTurnGrowth) {
      keep_turn();
      if (run_tree({kTurnGrowth * turn_, planner_.cores(), kTreeDoublings}) || run_highs(turn_)) {
        return !is_blurred_;
      }
    }
  }

 private:
  /// Rows of several units are what HiGHS's cuts are made for, and the tree's prices settle slowly
  /// on them. So the tree gets brief turns, and local search long ones while a proof is far off.
  bool run_with_units(double easy) {
    if (run_tree({kFirstTreeTurn * easy})) return !is_blurred_;
    if (incumbents_.empty() && run_highs(kInfinity, true)) return true;
    for (turn_ = std::max(turn_, kFirstHighsTurn * easy);; turn_ *= kTurnGrowth) {
      keep_turn();
      search_.improve(first_improvement(problem_.original));
      const double value = incumbents_.best().value().rounded();
      const bool is_in_reach = relative_gap(value, incumbents_.bound()) < kNarrowGap - 1 ||
                               problem_.original.columns.size() < kColumnsForCores;
      if (!is_in_reach) search_.improve(turn_ * planner_.cores());
      if (run_highs(is_in_reach ? kLongHighsTurn * turn_ : turn_)) return true;
      if (run_tree({turn_, planner_.cores(), kTreeDoublings})) return !is_blurred_;
    }
  }

  /// So much work on so many cores, and how often that doubles if the whole gap is closed.
  struct Turn {
    double seconds;
    int cores = 1;
    double doublings = 0;
  };

  [[nodiscard]] double ratio() const {
    if (incumbents_.empty()) return kInfinity;
    return bound_ratio(problem_, root_, incumbents_.best().value());
  }

  [[nodiscard]] bool cuts_may_pay() const {
    return !problem_.original.is_plain_packing() || ratio() <= kNarrowGap ||
           mean_amount(problem_, root_) >= kCoarseAmount;
  }

  /// Where the gap has many small causes, the tree closes most of it at once and then crawls, while
  /// cuts remove each by itself.
  [[nodiscard]] Turn first_turn(double easy, bool may_cut) const {
    const SetProblem& problem = problem_.original;
    const int cores = std::min(planner_.cores(), kFirstTurnCores);
    if (!planner_.is_free()) return {kInfinity};
    if (is_mostly_pairs(problem)) return {0};
    if (!problem.is_packing()) {
      return {kFirstTreeTurn * easy, problem.columns.size() < kColumnsForCores ? 1 : cores};
    }
    if (may_cut && overfull_share(problem, root_.amounts) >= kOverfullShare) {
      return {kBriefTreeTurn * easy};
    }
    return {kFirstTreeTurn * easy, cores, kTreeDoublings};
  }

  /// 2 to the power of so many doublings, times the share of the gap from this bound that is
  /// closed.
  [[nodiscard]] double stretch(double before, double doublings) const {
    if (incumbents_.empty()) return 1;
    const double gap = before - incumbents_.best().value().rounded();
    const double closed = gap > 0 ? std::min(1.0, (before - incumbents_.bound()) / gap) : 1;
    return std::exp2(doublings * closed);
  }

  /// Returns whether the tree has ended. If the CPU is not soon done, it starts over on a GPU.
  bool run_tree(Turn turn) {
    const double before = incumbents_.bound();
    bool is_due_on_gpu = false;
    const Budget budget(planner_.context, [&](const Work& spent) {
      const bool on_gpu = device_ == Device::gpu;
      const double patience = kind_ == TreeKind::prices ? stretch(before, kCpuDoublings) : 1;
      is_due_on_gpu = !on_gpu && planner_.seconds(spent) > cpu_seconds_ * patience;
      const double length = stretch(before, turn.doublings) * (on_gpu ? kGpuStretch : 1);
      return !is_due_on_gpu && spent.seconds(turn.cores) <= turn.seconds * length;
    });
    for (;;) {
      planner_.note(Method::prune, device_);
      try {
        const auto open = [&](const AnyTree& tree) { return planner_.open(tree, device_); };
        is_blurred_ = !search_.prove(kind_, open);
        return true;
      } catch (const OverBudget&) {
        if (!is_due_on_gpu) return false;
      }
      consider_gpu();
    }
  }

  void consider_gpu() {
    cpu_seconds_ = kInfinity;
    device_ = planner_.choose(Home::host, kInfinity, 0, kLeastGpuBytesForTree);
    if (device_ == Device::gpu) search_.leave_site();
  }

  void keep_turn() {
    planner_.context.checkpoint.keep(kTurnEntry, [this](Writer& writer) { writer(turn_); });
  }

  /// The same for HiGHS, which starts over each time.
  bool run_highs(double seconds, bool seeks_any_solution = false) {
    const double before = incumbents_.bound();
    const Budget budget(planner_.context, [&](const Work& spent) {
      if (seeks_any_solution) return incumbents_.empty();
      return spent.seconds(1) <= seconds * stretch(before, kHighsDoublings);
    });
    try {
      solve_by_mip(problem_, root_, planner_.context, incumbents_);
    } catch (const OverBudget&) {
      return false;
    }
    planner_.note(Method::mip, Device::cpu);
    return true;
  }

  const ScaledProblem& problem_;
  const Relaxation& root_;
  Planner& planner_;
  Incumbents& incumbents_;
  WideSearch search_;
  TreeKind kind_ = TreeKind::prices;
  Device device_;
  /// What a turn may take on the CPU before a GPU is asked for.
  double cpu_seconds_;
  bool is_blurred_ = false;
  /// The length of HiGHS's next turn, or 0 until the first turns are over.
  double turn_ = 0;
};

/// Returns whether that has settled it.
bool try_trees(const ScaledProblem& problem, std::optional<Relaxation> root,
               std::span<const double> guess, Planner& planner, Incumbents& incumbents) {
  planner.note(Method::prune, Device::cpu);
  const double density = density_for_groups(problem.original);
  if (!root && problem.original.is_plain_packing()) {
    root = first_prices(problem, guess, density >= kDense, planner.context, incumbents);
  } else if (!root) {
    scout_wide(problem.original, planner, incumbents);  // the linear program may take long
    root = relax(problem, problem.whole(), {.guess = guess}, planner.context);
    if (!root) return true;
    learn_from(problem, *root, incumbents);
  }
  return incumbents.is_settled() || WidePlan(problem, *root, density, planner, incumbents).run();
}

}  // namespace

void scout_wide(const SetProblem& problem, Planner& planner, Incumbents& incumbents) {
  if (!problem.is_packing() || !PriceForm::holds(problem)) return;
  const ScaledProblem scaled(problem);
  const bool is_dense = density_for_groups(problem) >= kDense;
  const Relaxation root = first_prices(scaled, {}, is_dense, planner.context, incumbents);
  WideSearch(scaled, root, planner.cores(), planner.context, incumbents)
      .improve(first_improvement(problem));
}

// HiGHS takes any size, and is shown near-ties in ever finer units.
void solve_wide(const ScaledProblem& problem, std::optional<Relaxation> root,
                std::span<const double> guess, Planner& planner, Incumbents& incumbents) {
  if (PriceForm::holds(problem.original) &&
      try_trees(problem, std::move(root), guess, planner, incumbents)) {
    return;
  }
  planner.note(Method::mip, Device::cpu);
  solve_by_mip(problem.original, planner.context, incumbents);
}

}  // namespace coalix::detail
