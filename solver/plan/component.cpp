#include "plan/component.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plan/conversions.hpp"
#include "plan/costs.hpp"
#include "plan/game.hpp"
#include "plan/wide.hpp"
#include "sparse/mip.hpp"
#include "sparse/scarcity_rule.hpp"
#include "sparse/unit_dp.hpp"

namespace coalix::detail {
namespace {

/// No machine holds the bidders' tables for more.
constexpr int kMostDpBits = 38;

/// On the model machine. It is about what HiGHS needs for an easy problem.
constexpr double kBriefPruningSeconds = 0.05;

/// The least that the search may take, which is about what any other method needs to start.
constexpr double kLeastSearchSeconds = 0.005;

/// On a GPU that was forced, a packing goes to the tree if a DP would take longer.
constexpr double kLongGpuSeconds = 1;

constexpr double kFewVectors = 0x1p25;
constexpr double kAmpleUnitBytes = 0x1p31;

class ComponentPlan {
 public:
  ComponentPlan(const SetProblem& problem, std::span<const double> guess, const std::string& task,
                Planner& planner, Incumbents& incumbents)
      : problem_(problem),
        guess_(guess),
        task_(task),
        planner_(planner),
        incumbents_(incumbents),
        gubs_(problem),
        demand_(BidderForm::demand(problem, gubs_)),
        is_single_(!problem.has_units()),
        is_packing_(problem.is_packing()),
        vectors_(is_single_ ? std::nullopt : unit_vectors(problem)) {}

  /// The search goes first where it suits. If it takes long, the quickest of the others takes over.
  void choose() {
    if (vectors_ && try_by_units(*vectors_)) return;
    double otherwise = 0;
    if (suits_search()) {
      if (!price()) return;
      otherwise = other_seconds();
      if (search(search_seconds(otherwise))) return;
    }
    const bool favours_mip =
        may_favour_mip(problem_.size(), problem_.columns.size() + problem_.rows.size(),
                       problem_.columns.members() + problem_.rows.size());
    if (prefers_bidders() && is_bidders_dp_within(otherwise)) {
      run_bidders_dp();
    } else if (!fits_game() || (favours_mip && suits_search()) ||
               !try_as_game(favours_mip ? kBriefPruningSeconds : kInfinity)) {
      run_wide();
    }
  }

  /// With a method, a layout or the GPU that the user has forced.
  void obey() {
    const Preferences& wishes = planner_.wishes;
    const bool prunes = wishes.method == Method::prune;
    if (prunes && wishes.device != Device::gpu && suits_search()) {
      if (price() && !search(search_seconds(other_seconds()))) run_wide();
      return;
    }
    if (wishes.method == Method::dp && wishes.layout == nullptr && vectors_) {
      if (price()) run_by_units();
      return;
    }
    const bool by_bidders = !prunes && wishes.layout == nullptr && prefers_bidders();
    const bool fits = by_bidders || fits_game();
    if (wishes.method == Method::dp || wishes.layout != nullptr) {
      if (!fits) refuse_dp();
    } else if (!fits || (is_packing_ && (prunes || gpu_dp_seconds() > kLongGpuSeconds))) {
      run_wide();
      return;
    }
    try {
      if (by_bidders && price()) run_bidders_dp();
      if (!by_bidders) run_as_game(kInfinity);
    } catch (const OutOfMemory& shortage) {
      throw OutOfMemory(
          fmt::format("{}: {}; the method and device auto can go on", task_, shortage.what()));
    }
  }

 private:
  [[noreturn]] void refuse_dp() const {
    throw OutOfMemory(
        fmt::format("{}, which is too many for the dynamic program{}; the method auto can go on{}",
                    task_, is_single_ ? "" : " with their units and rules",
                    planner_.wishes.layout != nullptr ? ", without a layout" : ""));
  }

  [[nodiscard]] bool fits_game() const { return is_single_ && problem_.size() <= kMaxAgents; }

  [[nodiscard]] bool has_penalties() const {
    return std::ranges::any_of(problem_.rows, [](const Row& row) { return row.spare < 0; });
  }

  /// A game's own pruning is better at covering rows exactly.
  [[nodiscard]] bool suits_search() const {
    return is_single_ && gubs_.bits <= kMostSearchBits && (is_packing_ || !fits_game());
  }

  /// Of the two dynamic programs on this machine, and infinite for one that does not apply.
  [[nodiscard]] double game_seconds(Device device = Device::cpu) const {
    if (!fits_game()) return kInfinity;
    return planner_.seconds(
        convolution_cost(DpJob{problem_.size()}.steps(), std::ldexp(2.0, problem_.size()), device));
  }

  [[nodiscard]] double bidders_seconds(Device device = Device::cpu) const {
    const bool fits = is_packing_ && gubs_.bits <= kMostDpBits && !has_penalties();
    return fits ? planner_.seconds(convolution_cost(demand_, device)) : kInfinity;
  }

  [[nodiscard]] bool prefers_bidders() const { return bidders_seconds() < game_seconds(); }

  [[nodiscard]] double gpu_dp_seconds() const {
    return std::min(game_seconds(Device::gpu), bidders_seconds(Device::gpu));
  }

  /// Asks for a device only if one could do, since that takes CUDA's start.
  bool is_bidders_dp_within(double seconds) {
    return convolution_cost(demand_, Device::gpu).serial <= seconds &&
           planner_.seconds(Home::host, demand_) <= seconds;
  }

  /// Returns whether the relaxation has a solution.
  bool price() {
    planner_.note(Method::prune, Device::cpu);
    const ScaledProblem& scaled = scaled_.emplace(problem_);
    root_ = relax(scaled, scaled.whole(), {.is_rough = true, .guess = guess_}, planner_.context);
    if (root_) learn_from(scaled, *root_, incumbents_);
    return root_.has_value();
  }

  /// The share of the bound that rounding the relaxation has lost.
  [[nodiscard]] double rounding_loss() const {
    if (incumbents_.empty()) return 1;
    const double lost = incumbents_.bound() - incumbents_.best().value().rounded();
    return lost > 0 ? lost / std::abs(incumbents_.bound()) : 0;
  }

  /// What it may take to go on without the search and without a DP.
  [[nodiscard]] double other_seconds() const {
    return highs_seconds(problem_, gubs_.bits, rounding_loss()) *
           static_cast<double>(incumbents_.top());
  }

  /// Where rounding runs into penalties, rows are hard to cover at all. That is for HiGHS, unless
  /// the search is soon done.
  [[nodiscard]] double search_seconds(double highs) const {
    const double dp = std::min(game_seconds(), bidders_seconds());
    const double share = dp < kInfinity ? std::min(kSearchShare * highs, kPruningShare * dp)
                                        : kWideSearchShare * highs;
    const bool is_cover = !is_packing_ || (has_penalties() && rounding_loss() >= 0.5);
    return is_cover ? kLeastSearchSeconds : std::max(kLeastSearchSeconds, share);
  }

  /// Returns whether it ended within so many seconds of work.
  bool search(double seconds) try {
    const Budget budget(planner_.context, [&](const Work& spent) {
      return planner_.pruning_seconds(spent) <= seconds;
    });
    if (scaled_ && root_) {
      search_set_problem(*scaled_, *root_, gubs_, planner_.context, incumbents_);
    }
    return true;
  } catch (const OverBudget&) {
    return false;
  }

  void run_by_units(double most_bytes = kInfinity) {
    planner_.note(Method::dp, Device::cpu);
    const double room = std::min(most_bytes, planner_.room(Device::cpu) / 2);
    if (scaled_ && root_) solve_by_units(*scaled_, *root_, room, planner_.context, incumbents_);
  }

  /// Returns whether that has settled it. Among many vectors, few ways meet, and a tree does
  /// better.
  bool try_by_units(double vectors) try {
    if (!price()) return true;
    const double seconds = (vectors <= kFewVectors ? 1 : kWideSearchShare) * other_seconds();
    const Budget budget(planner_.context, [&](const Work& spent) {
      return spent.serial <= std::max(kLeastSearchSeconds, seconds);
    });
    run_by_units(vectors <= kFewVectors ? kAmpleUnitBytes : kAmpleUnitBytes / 32);
    return true;
  } catch (const OverBudget&) {
    return false;
  } catch (const OutOfMemory&) {
    return false;
  }

  void run_wide() {
    solve_wide(scaled_ ? *scaled_ : scaled_.emplace(problem_), std::move(root_), guess_, planner_,
               incumbents_);
  }

  void run_bidders_dp() {
    const BidderForm form(problem_, gubs_, incumbents_.prices);
    BidderDp(form.valuations, form.duals, incumbents_.gap_to(form.duals.total()), false,
             incumbents_.top(), planner_.opener_for(demand_), planner_.context)
        .improve({}, incumbents_);
  }

  void run_as_game(double most_pruning) {
    const GameForm form(problem_);
    Incumbents of_game = form.start_from(incumbents_);
    try {
      GamePlan(form.source(), Sense::maximize, {}, planner_, most_pruning).run(of_game);
    } catch (...) {
      form.translate(of_game, incumbents_);
      throw;
    }
    form.translate(of_game, incumbents_);
  }

  /// Returns false if pruning gave up and the DP has no room.
  bool try_as_game(double most_pruning) try {
    run_as_game(most_pruning);
    return true;
  } catch (const OutOfMemory&) {
    return false;
  }

  const SetProblem& problem_;
  std::span<const double> guess_;
  const std::string& task_;
  Planner& planner_;
  Incumbents& incumbents_;
  GubRows gubs_;
  DpDemand demand_;
  bool is_single_;
  bool is_packing_;
  /// Of units, if the DP over those applies.
  std::optional<double> vectors_;
  std::optional<ScaledProblem> scaled_;
  std::optional<Relaxation> root_;
};

}  // namespace

void solve_component(const SetProblem& problem, std::span<const double> guess,
                     const std::string& task, Planner& planner, Incumbents& incumbents) {
  if (planner.wishes.method == Method::mip) {
    planner.note(Method::mip, Device::cpu);
    solve_by_mip(problem, planner.context, incumbents);
    return;
  }
  ComponentPlan plan(problem, guess, task, planner, incumbents);
  planner.is_free() ? plan.choose() : plan.obey();
}

}  // namespace coalix::detail
