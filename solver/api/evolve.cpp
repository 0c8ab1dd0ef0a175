#include "api/evolve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "api/infeasible.hpp"
#include "api/listing.hpp"
#include "api/report.hpp"
#include "api/start.hpp"
#include "base/limits.hpp"
#include "device/ruled_view.hpp"
#include "plan/layouts.hpp"
#include "plan/pairs.hpp"

namespace coalix::detail {
namespace {

/// Where the coalitions are few enough to list, that is the surer way to a proof.
constexpr double kSecondsBeforeListing = 0.2;

/// A costly function's values are all asked for in the end, but these come first.
constexpr double kCostlySecondsBeforeListing = 0.01;

void check_weights(const PairProblem& problem) {
  for (int a = 0; a < problem.agents(); ++a) {
    for (int b = a; b >= 0; --b) {
      if (problem.weight(a, b) < kInfinity) continue;
      throw InvalidCoalition(a == b ? std::vector{a} : std::vector{b, a}, kInfinity);
    }
  }
}

/// A solve that is cut short may lack the bound and the runners-up of the one before it.
Result with_earlier(Result result, const Result& earlier, const Options& options) {
  if (result.status == Status::optimal || result.status == Status::infeasible) return result;
  const double sign = sign_of(sense_of(options));
  const double bound = std::fmin(sign * result.bound, sign * earlier.bound);
  if (!std::isnan(bound)) result.bound = sign * std::fmax(bound, sign * result.value) + 0.0;
  std::vector<Alternative>& ranked = result.alternatives;
  std::set<std::vector<std::vector<int>>> known;
  ranked.insert(ranked.end(), earlier.alternatives.begin(), earlier.alternatives.end());
  std::erase_if(ranked, [&](const Alternative& partition) {
    std::vector<std::vector<int>> members;
    std::ranges::transform(partition.coalitions, std::back_inserter(members), &Coalition::members);
    return !known.insert(std::move(members)).second;
  });
  std::ranges::stable_sort(ranked, {},
                           [&](const Alternative& partition) { return -sign * partition.value; });
  ranked.resize(std::min<std::size_t>(ranked.size(), options.top.value_or(0)));
  return result;
}

class EvolvingSolve {
 public:
  EvolvingSolve(const Game& game, const Options& options, Planner& planner)
      : game_(game),
        options_(options),
        planner_(planner),
        rules_(game.agents(), options),
        view_(GameAccess::source(game), narrow_rules(), planner.context),
        fetched_(view_.source().home() == Home::gpu
                     ? planner.within_reach(view_.source(), sense_of(options))
                     : nullptr),
        source_(fetched_ ? *fetched_ : view_.source()),
        incumbents_(options.top.value_or(1), game.agents(), rules_.count),
        evolution_(source_, sense_of(options), rules_, options.random_seed, planner, incumbents_) {}

  Result run(const std::function<Result(const Game&, const Options&)>& solve_listed) {
    Result result;
    std::optional<Game> listed;
    within_limits(result, "optimum was proved", without_gpu(), [&] {
      const Watch watch(planner_.context,
                        [&](const Standing& inner) { return incumbents_.standing(inner); });
      const Chapter chapter(planner_.context.checkpoint, "evolving");
      if (evolve()) {
        evolution_.keep_as_proved();
        result.status = incumbents_.empty() ? Status::infeasible : Status::optimal;
      } else {
        listed = listed_game(game_, source_, options_, [&] { planner_.context.poll(); });
      }
    });
    if (listed) result.status = Status::time_limit;  // so far
    if (result.status == Status::infeasible) result.message = kNoPartition;
    report_work(planner_, result);
    report(incumbents_, source_, options_, result,
           [&](const Part& part) { return evolution_.members(part); });
    if (!listed) return result;
    Options started = options_;
    if (!result.coalitions.empty()) started.start = result.coalitions;
    return with_earlier(solve_listed(*listed, started), result, options_);
  }

 private:
  /// Values that are read by masks need the rules applied. Others are asked for only if allowed.
  [[nodiscard]] Rules narrow_rules() const {
    const Source& source = GameAccess::source(game_);
    const bool by_masks = source.pair_weights() == nullptr && !source.is_costly();
    return by_masks ? rules_of(options_, game_.agents()) : kNoRules;
  }

  /// Returns whether the incumbents are final. If not, the coalitions are few.
  bool evolve() {
    const Sense sense = sense_of(options_);
    const PairWeights* weights = source_.pair_weights();
    if (weights != nullptr) check_weights({*weights, sense, rules_});
    if (!options_.start.empty()) {
      view_.without_stops(
          [&] { evolution_.start_from(start_by_members(game_, source_, options_)); });
    }
    const bool is_alone = options_.method == Method::evolve;
    if (evolution_.join_checkpoint()) {
      planner_.note(weights == nullptr || is_alone ? Method::evolve : Method::prune, Device::cpu);
      return true;
    }
    const bool is_listable = !is_alone && has_few_coalitions(rules_);
    if (!is_listable && (options_.method == Method::dp || options_.layout)) {
      throw OutOfMemory(fmt::format(
          "the dynamic program cannot have the values of {} agents; the method auto can go on",
          game_.agents()));
    }
    if (!is_listable && options_.method == Method::mip) return false;
    planner_.note(Method::evolve, evolution_.device());
    if (weights == nullptr || is_alone) {
      incumbents_.bound_by(game_.agents() * GameAccess::source(game_).most_per_member(sense));
      evolution_.run(is_listable ? kCostlySecondsBeforeListing : kInfinity);
      return incumbents_.is_settled();
    }
    PairPlan plan(evolution_, planner_.context, incumbents_);
    if (!plan.run(is_listable ? kSecondsBeforeListing : kInfinity)) return false;
    planner_.note(Method::prune, evolution_.device());
    return true;
  }

  const Game& game_;
  const Options& options_;
  Planner& planner_;
  WideRules rules_;
  RuledView view_;
  std::unique_ptr<const Source> fetched_;
  const Source& source_;
  Incumbents incumbents_;
  Evolution evolution_;
};

}  // namespace

bool begins_by_evolving(const Source& source, const Options& options) {
  if (source.agents() == 0) return false;
  return options.method == Method::evolve || source.is_costly() ||
         (source.pair_weights() != nullptr && source.is_wide());
}

Result solve_by_evolving(const Game& game, const Options& options, Planner& planner,
                         const std::function<Result(const Game&, const Options&)>& solve_listed) {
  if (std::optional<std::string> reason = find_contradiction(game, options)) {
    Result result;
    result.message = *std::move(reason);
    return result;
  }
  return EvolvingSolve(game, options, planner).run(solve_listed);
}

}  // namespace coalix::detail
