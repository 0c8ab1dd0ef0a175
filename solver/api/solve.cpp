// Checks the options, has a game solved, and turns what is found into a Result.
#include "api/solve.hpp"

#include <coalix/error.hpp>

#include "api/infeasible.hpp"
#include "api/list.hpp"
#include "api/payoffs.hpp"
#include "api/report.hpp"
#include "api/start.hpp"
#include "api/validate.hpp"
#include "base/limits.hpp"
#include "device/ruled_view.hpp"
#include "plan/game.hpp"
#include "plan/layouts.hpp"
#include "plan/list_or_game.hpp"

namespace coalix {
namespace detail {
namespace {

/// For a game that fits masks. An infeasible result may be left without a message.
Result solve_whole(const Game& game, const Options& options, Planner& planner) {
  Result result;
  if (std::optional<std::string> reason = find_contradiction(game, options)) {
    result.message = *std::move(reason);
    return result;
  }
  const Source& source = GameAccess::source(game);
  const Sense sense = sense_of(options);
  Incumbents incumbents(options.top.value_or(1), source.agents(), count_of(options));
  incumbents.bound_by(source.agents() * source.most_per_member(sense));
  within_limits(result, "optimum was proved", without_gpu(planner.wishes.layout), [&] {
    if (!options.start.empty()) incumbents.offer(start_of_game(game, options, planner));
    const RuledView view(source, rules_of(options, source.agents()), planner.context);
    GamePlan(view.source(), sense, incumbents.count(), planner).run(incumbents);
    result.status = incumbents.empty() ? Status::infeasible : Status::optimal;
  });
  report_work(planner, result);
  report(incumbents, source, options, result);
  return result;
}

bool is_feasible(const Game& game, const Options& rules) {
  Context context(rules);
  Planner planner({}, context);
  return solve_whole(game, rules, planner).status == Status::optimal;
}

}  // namespace

Result solve_within(const Game& game, const Options& options, const Tuning& tuning,
                    Context& context) try {
  validate(GameAccess::source(game), options);
  validate_start(game, options);
  Planner planner(preferences_of(options, tuning), context);
  Result result = is_better_as_list(GameAccess::source(game),
                                    options.min_coalitions || options.max_coalitions, planner)
                      ? solve_list(game, options, planner)
                      : solve_whole(game, options, planner);
  if (result.status == Status::infeasible && result.message.empty()) {
    result.message = explain_infeasible(
        game, options, [&](const Options& rules) { return is_feasible(game, rules); });
  }
  if (result.status == Status::optimal && options.payoffs != Payoffs::none) {
    context.conclude(result.value);
    add_payoffs(game, options, context, result);
  }
  result.gap = relative_gap(result.value, result.bound);
  result.seconds.solve = context.seconds();
  return result;
} catch (const InvalidValue& invalid) {
  throw InputError(describe_invalid(game, sense_of(options), invalid.part));
} catch (const SumOverflow&) {
  throw InputError(describe_overflow(sense_of(options)));
}

}  // namespace detail

Result solve(const Game& game, const Options& options) {
  detail::Context context(options);
  Result result = solve_within(game, options, {}, context);
  if (result.status == Status::optimal) context.conclude(result.value);
  if (result.status == Status::optimal || result.status == Status::infeasible) context.finish();
  return result;
}

}  // namespace coalix
