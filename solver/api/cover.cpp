// Checks the options for a cover, and has it found.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/cover.hpp>
#include <coalix/error.hpp>
#include <new>

#include "api/listing.hpp"
#include "api/report.hpp"
#include "api/validate.hpp"
#include "base/limits.hpp"
#include "device/ruled_view.hpp"
#include "plan/game.hpp"
#include "plan/layouts.hpp"

namespace coalix {
namespace detail {
namespace {

void refuse_what_has_no_cover(const Options& options) {
  for (const auto& [name, given] : {std::pair{"min-coalitions", options.min_coalitions.has_value()},
                                    {"max-coalitions", options.max_coalitions.has_value()},
                                    {"top", options.top.has_value()},
                                    {"gap", options.gap > 0},
                                    {"start", !options.start.empty()},
                                    {"payoffs", options.payoffs != Payoffs::none}}) {
    if (!given) continue;
    throw InputError(
        fmt::format("{} is about one partition of all agents, so a cover cannot have it", name));
  }
  if (options.checkpoint) throw InputError("a cover takes no checkpoint");
  if (rules_out_dp(options.method)) {
    throw InputError(
        fmt::format("the method {} finds one optimum, not every subset's; choose dp or auto",
                    to_string(options.method)));
  }
}

}  // namespace
}  // namespace detail

Cover superadditive_cover(const Game& game, const Options& options) {
  using namespace detail;
  const Source& source = GameAccess::source(game);
  validate(source, options);
  refuse_what_has_no_cover(options);
  Context context(options);
  Planner planner(preferences_of(options), context);
  Cover cover;
  try {
    within_limits(cover, "cover was complete", without_gpu(planner.wishes.layout), [&] {
      const int agents = source.agents();
      if (agents > kMaxAgents) {
        throw OutOfMemory(
            fmt::format("the cover of {0} agents has 2^{0} values, which no memory holds", agents));
      }
      const auto poll = [&] { context.poll(); };
      const Game stored =
          source.is_costly() ? listed_game(game, *source.watched(poll), options, poll) : game;
      const RuledView view(GameAccess::source(stored), rules_of(options, agents), context);
      cover.values = GamePlan(view.source(), sense_of(options), {}, planner).cover();
      for (double& value : cover.values) value = as_given(value, sense_of(options));
      context.finish();
    });
  } catch (const InvalidValue& invalid) {
    throw InputError(describe_invalid(game, sense_of(options), invalid.part));
  } catch (const InvalidCoalition& invalid) {
    throw InputError(describe_invalid(game, sense_of(options), invalid));
  } catch (const SumOverflow&) {
    throw InputError("for some of the agents, " + describe_overflow(sense_of(options)));
  }
  report_work(planner, cover);
  return cover;
}

}  // namespace coalix
