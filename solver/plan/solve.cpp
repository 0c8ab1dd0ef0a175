// Runs a plan, and turns what it finds into a Result.
#include "plan/solve.hpp"

#include <coalix/error.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "lists/solve.hpp"
#include "plan/choose.hpp"
#include "plan/infeasible.hpp"
#include "plan/payoffs.hpp"
#include "plan/plan.hpp"
#include "plan/report.hpp"

namespace coalix {

detail::TimedResult detail::solve_tuned(const Game& game, const Options& options,
                                        const Tuning& tuning) {
  const Source& source = GameAccess::source(game);
  const DpJob job{source.agents(), options.layout ? &code_of(*options.layout) : nullptr, tuning,
                  count_of(options)};
  validate(source, job, options);
  const Sense sense = sense_of(options);

  Context context(options);
  Incumbents incumbents(options.top.value_or(1), job.agents, job.count);
  Result result;
  if (std::optional<std::string> reason = find_contradiction(game, options)) {
    result.message = *std::move(reason);
    return {std::move(result), {}};
  }
  const RuledView view(source, rules_of(options, source.agents()), context);
  std::optional<Plan> plan(std::in_place, view.source(), job, options, context, result);
  try {
    within_limits(result, "optimum was proved", without_gpu(job), [&] {
      incumbents.bound_by(source.agents() * source.most_per_member(sense));
      plan->run(incumbents);
      context.finish();
      result.status = incumbents.empty() ? Status::infeasible : Status::optimal;
    });
  } catch (const InvalidValue& invalid) {
    throw InputError(describe_invalid(game, sense, invalid.part));
  } catch (const SumOverflow&) {
    throw InputError(describe_overflow(sense));
  }
  report(incumbents, source, options, result);
  result.seconds.upload = plan->upload_seconds();
  plan.reset();
  result.seconds.solve = context.seconds();
  return {std::move(result), context.splitting_seconds};
}

Result solve(const Game& game, const Options& options) {
  using namespace detail;
  std::optional<Result> listed = solve_list(game, options);
  Result result = listed ? *std::move(listed) : solve_tuned(game, options, {}).result;
  if (result.status == Status::infeasible && result.message.empty()) {
    result.message = explain_infeasible(game, options, [&](const Options& rules) {
      return solve_tuned(game, rules, {}).result.status == Status::optimal;
    });
  }
  if (result.status == Status::optimal && options.payoffs != Payoffs::none) {
    add_payoffs(game, options, result);
  }
  return result;
}

}  // namespace coalix
