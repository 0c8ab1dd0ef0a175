// Checks the options, has a game solved, and turns what is found into a Result.
#include "api/solve.hpp"

#include <coalix/error.hpp>

#include "api/evolve.hpp"
#include "api/infeasible.hpp"
#include "api/list.hpp"
#include "api/payoffs.hpp"
#include "api/report.hpp"
#include "api/resume.hpp"
#include "api/share.hpp"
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
    const WideRules rules(source.agents(), options);
    Evolution evolution(view.source(), sense, rules, options.random_seed, planner, incumbents);
    const bool can_evolve = source.agents() > 0 && source.home() != Home::gpu &&
                            (source.pair_weights() == nullptr || std::isfinite(incumbents.bound()));
    // Another layout's run must leave the tiled tables alone.
    const bool is_tiled = !options.layout || code_of(*options.layout).is_tiled();
    const std::string name = is_tiled ? "game" : fmt::format("game by {}", options.layout->name());
    planner.solve_once(fmt::format("{}/{}", name, incumbents.top()), incumbents, [&] {
      GamePlan(view.source(), sense, incumbents.count(), planner)
          .run(incumbents, can_evolve ? &evolution : nullptr);
    });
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

Result solve_stored(const Game& game, const Options& options, Planner& planner) {
  Result result = is_better_as_list(GameAccess::source(game),
                                    options.min_coalitions || options.max_coalitions, planner)
                      ? solve_list(game, options, planner)
                      : solve_whole(game, options, planner);
  if (result.status == Status::infeasible && result.message.empty()) {
    result.message = explain_infeasible(
        game, options, [&](const Options& rules) { return is_feasible(game, rules); });
  }
  return result;
}

/// A listed game's lines are of no file.
void drop_lines(Result& result) {
  for (Coalition& coalition : result.coalitions) coalition.line.reset();
  for (Alternative& alternative : result.alternatives) {
    for (Coalition& coalition : alternative.coalitions) coalition.line.reset();
  }
  if (result.blocking) result.blocking->line.reset();
  if (result.tempted) result.tempted->line.reset();
}

/// Calls `work`, and names any value that it could not use.
Result with_names(const Game& game, const Options& options,
                  const std::function<Result()>& work) try {
  return work();
} catch (const InvalidValue& invalid) {
  throw InputError(describe_invalid(game, sense_of(options), invalid.part));
} catch (const InvalidCoalition& invalid) {
  throw InputError(describe_invalid(game, sense_of(options), invalid));
} catch (const SumOverflow&) {
  throw InputError(describe_overflow(sense_of(options)));
}

Result solve_and_share(const Game& game, const Options& options, const Tuning& tuning,
                       Context& context) {
  validate(GameAccess::source(game), options);
  validate_start(game, options);
  Planner planner(preferences_of(options, tuning), context);
  const Source& source = GameAccess::source(game);
  const auto identify = [&](Scrutiny scrutiny) {
    return identity_of(source, options, scrutiny, planner);
  };
  resume(options.checkpoint, options.checkpoint_every, "game", identify, context);
  std::optional<Game> listed;
  const auto solve_listed = [&](const Game& list, const Options& started) {
    return solve_stored(listed.emplace(list), started, planner);
  };
  Result result = begins_by_evolving(source, options)
                      ? solve_by_evolving(game, options, planner, solve_listed)
                      : solve_stored(game, options, planner);
  if (result.status == Status::optimal && options.payoffs != Payoffs::none) {
    context.conclude(result.value);
    add_payoffs(source.is_costly() ? listed.value_or(game) : game, options, context, result);
    if (source.is_costly() && options.payoffs == Payoffs::shapley && !result.notes.empty()) {
      result.notes.emplace_back(
          "a costly function is not asked for a coalition that the rules forbid");
    }
  }
  if (listed) drop_lines(result);
  close_checkpoint(result.status, context, result.notes);
  result.gap = relative_gap(result.value, result.bound);
  result.seconds.solve = context.seconds();
  return result;
}

}  // namespace

Result solve_within(const Game& game, const Options& options, const Tuning& tuning,
                    Context& context) {
  return with_names(game, options, [&] { return solve_and_share(game, options, tuning, context); });
}

Result solve_among(Ranks& ranks, const Game& game, const Options& options) {
  Context context(options, ranks);
  Result result = solve_within(game, options, {}, context);
  if (result.status == Status::optimal) context.conclude(result.value);
  if (result.status == Status::optimal || result.status == Status::infeasible) context.finish();
  return result;
}

}  // namespace detail

Result share(const Game& game, const Options& options, const std::vector<Coalition>& partition) {
  return detail::with_names(game, options,
                            [&] { return detail::share_out(game, options, partition); });
}

Result solve(const Game& game, const Options& options) {
  return detail::solve_among(detail::Ranks::alone(), game, options);
}

}  // namespace coalix
