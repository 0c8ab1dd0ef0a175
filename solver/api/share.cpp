#include "api/share.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <numeric>

#include "api/member_values.hpp"
#include "api/payoffs.hpp"
#include "api/report.hpp"
#include "api/start.hpp"
#include "api/validate.hpp"
#include "base/limits.hpp"
#include "base/option_names.hpp"
#include "base/text.hpp"
#include "payoffs/terms.hpp"
#include "plan/layouts.hpp"

namespace coalix::detail {
namespace {

/// With their values as they were given, in a Result's order.
std::vector<Coalition> valued(std::vector<Coalition> partition, const Game& game,
                              const Options& options, Context& context) {
  Planner planner({.device = options.device}, context);
  const MemberValues values(game, options, planner);
  for (Coalition& coalition : partition) {
    std::ranges::sort(coalition.members);
    const double value = values(coalition.members);
    if (value == kForbidden) {
      throw InputError(
          fmt::format("the game has no value for {}, so there is nothing to share; give a "
                      "partition into coalitions that have one",
                      format_some_agents(coalition.members, game.names())));
    }
    coalition.value = as_given(value, sense_of(options));
    coalition.line = values.line(coalition.members);
  }
  std::ranges::sort(partition, {}, &Coalition::members);
  return partition;
}

}  // namespace

Result share_out(const Game& game, const Options& options, std::vector<Coalition> partition) {
  const Source& source = GameAccess::source(game);
  validate(source, options);
  if (options.payoffs == Payoffs::none) {
    throw InputError("sharing needs a rule for " + option_name("payoffs"));
  }
  if (options.checkpoint) throw InputError("sharing takes no checkpoint");
  if (partition.empty() && game.agents() > 0) {
    std::vector<int>& all = partition.emplace_back().members;
    all.resize(game.agents());
    std::iota(all.begin(), all.end(), 0);
  }
  validate_partition(game, partition, options, "the partition");
  Context context(options);
  // A costly function that is watched keeps its values, and so is asked once for each.
  const std::shared_ptr kept = source.is_costly() ? source.watched([] {}) : nullptr;
  const Game shared = kept ? GameAccess::make(kept, game.names()) : game;
  Result result;
  result.status = Status::optimal;
  try {
    within_limits(result, "payoffs were found", without_gpu(), [&] {
      result.coalitions = valued(std::move(partition), shared, options, context);
      result.value = total_of(result.coalitions);
      context.conclude(result.value);
      find_payoffs(shared, options, context, result);
    });
  } catch (const TooManyToShare& limit) {
    throw InputError(limit.what());
  } catch (const NoPayoffs& reason) {
    result.status = Status::infeasible;
    result.message = reason.what();
  }
  if (result.status == Status::optimal || result.status == Status::infeasible) context.finish();
  result.seconds.solve = context.seconds();
  return result;
}

}  // namespace coalix::detail
