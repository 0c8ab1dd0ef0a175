#include "sparse/tree/first_prices.hpp"

#include <algorithm>

#include "device/cpu/cpu.hpp"
#include "sparse/tree/price_form.hpp"

namespace coalix::detail {
namespace {

constexpr int kRoundsPerTurn = 32;
constexpr int kMostTurns = 64;

/// It ends once a few turns have closed no more than this share of the gap.
constexpr int kTurnsToJudge = 4;
constexpr double kLeastGain = 0.005;

/// One node in all lanes.
constexpr double kLanesOfModel = 8;

}  // namespace

Relaxation first_prices(const ScaledProblem& problem, std::span<const double> guess, bool is_hasty,
                        Context& context, Incumbents& incumbents) {
  std::vector<Sum> prices(problem.original.size());
  for (std::size_t i = 0; i < guess.size(); ++i) prices[i] = Sum(problem.scaled(guess[i]));
  Relaxation root = relax_at(problem, std::move(prices), {});
  learn_from(problem, root, incumbents);
  const Aim aim{problem, 0};
  const PriceForm form(aim, root, std::nullopt);
  const std::unique_ptr<Expander> cpu = cpu_expander(form.tree(), 1, 1);
  std::vector<NodeWord> node = form.root;
  const NodeTask task{node.data(), nullptr};
  const double known =
      incumbents.empty() ? 0 : form.grid.bar_for(problem.scaled(incumbents.best().value()));
  double earlier = kInfinity;
  for (int turn = 1; turn <= kMostTurns; ++turn) {
    context.spend({kRoundsPerTurn * kLanesOfModel * form.seconds_per_step()});
    const double bound = cpu->expand({&task, 1}, {-kInfinity, kRoundsPerTurn}).front().node;
    if (bound == -kInfinity) break;
    incumbents.bound_by(problem.unscaled_above(form.grid.worth_at_most(bound)));
    if (is_hasty) break;
    if (turn % kTurnsToJudge != 0) continue;
    if (std::abs(std::exchange(earlier, bound) - bound) <= kLeastGain * (bound - known)) break;
  }
  root = form.relaxation_at(node);
  learn_from(problem, root, incumbents);
  return root;
}

}  // namespace coalix::detail
