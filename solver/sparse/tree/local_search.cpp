#include "sparse/tree/local_search.hpp"

#include <algorithm>

#include "base/shared_work.hpp"

namespace coalix::detail {
namespace {

/// A turn for more would hold up a stop, if the user allows only one thread.
constexpr int kMostCores = 32;

constexpr double kSecondsPerTurn = 2e-5;
constexpr double kWalkSeconds = 2e-3;
constexpr std::size_t kNeighbourhoodsPerCore = 2;

/// The work of whichever gained last counts for this share.
constexpr double kFavour = 0.25;

/// Prices tell little once their total is this many times what rounding gains.
constexpr double kUselessBound = 2;

}  // namespace

LocalSearch::LocalSearch(const Aim& aim, const Relaxation& root, int cores,
                         const Incumbents& incumbents)
    : cores_(std::min(cores, kMostCores)) {
  const bool is_packing = aim.problem.original.is_packing();
  const bool heeds_prices =
      !is_packing || incumbents.empty() ||
      bound_ratio(aim.problem, root, incumbents.best().value()) < kUselessBound;
  if (heeds_prices) neighbourhoods_.emplace(aim, root);
  if (!is_packing) return;
  candidates_ = std::make_unique<TabuCandidates>(aim.problem, root, heeds_prices);
  for (unsigned seed = 0; seed < cores_; ++seed) walks_.emplace_back(*candidates_, seed);
}

Work LocalSearch::advance(Context& context, Incumbents& incumbents) {
  const auto best = [&] {
    return incumbents.empty() ? Sum(-kInfinity) : incumbents.best().value();
  };
  const Sum before = best();
  const bool can_rebuild = neighbourhoods_ && !incumbents.empty();
  const bool by_tabu = !walks_.empty() && (tabu_lead_ <= 0 || !can_rebuild);
  Work work{kSecondsPerTurn};
  if (by_tabu) {
    work = work + walk(context, incumbents);
  } else if (can_rebuild) {
    Solution solution = incumbents.best();
    work = work + neighbourhoods_->improve(solution, kNeighbourhoodsPerCore * cores_, context);
    incumbents.offer(std::move(solution));
  }
  if (best() > before) tabu_gained_last_ = by_tabu;
  const double charge = (by_tabu == tabu_gained_last_ ? kFavour : 1) * work.seconds(1);
  tabu_lead_ += by_tabu ? charge : -charge;
  return work;
}

Work LocalSearch::walk(Context& context, Incumbents& incumbents) {
  const int moves = static_cast<int>(kWalkSeconds / candidates_->seconds_per_move());
  std::vector<std::optional<Solution>> found(walks_.size());
  deal_out(std::span(found), context, context.threads(),
           [&](std::size_t k) { found[k] = walks_[k].run(moves); });
  for (std::optional<Solution>& solution : found) {
    if (solution) incumbents.offer(*std::move(solution));
  }
  return {.parallel = kWalkSeconds * static_cast<double>(walks_.size())};
}

}  // namespace coalix::detail
