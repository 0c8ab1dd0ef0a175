#include "api/payoffs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <utility>

#include "api/list_rules.hpp"
#include "api/listing.hpp"
#include "api/report.hpp"
#include "api/subgames.hpp"
#include "base/decimal.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "payoffs/core.hpp"
#include "payoffs/terms.hpp"
#include "plan/costs.hpp"
#include "plan/game.hpp"
#include "plan/layouts.hpp"

namespace coalix::detail {
namespace {

/// Beside Shapley values, a pass for the most tempted coalition may take one core so long, or the
/// second if they were only sampled.
constexpr double kLongestLookForTempted = 40;
constexpr double kBriefLookForTempted = 0.5;

/// Works in values to maximise, and turns only what is finished into the user's.
class Sharing {
 public:
  Sharing(const Game& game, const Options& options, Context& context, Result& result)
      : game_(game),
        source_(GameAccess::source(game)),
        options_(options),
        sense_(sense_of(options)),
        context_(context),
        result_(result),
        partition_(result.coalitions),
        planner_({.device = options.device}, context),
        values_(game, options, planner_) {
    for (Coalition& coalition : partition_) coalition.value *= sign_of(sense_);
  }

  void run() {
    std::vector<double> payoffs =
        options_.payoffs == Payoffs::shapley ? by_shapley() : by_excesses();
    if (const Coalition* swamped = find_swamped(payoffs, partition_)) {
      throw InputError(fmt::format(
          "the payoffs of {} cannot add up to {}, since other coalitions' values make them too "
          "large; write {} to forbid a coalition, in place of a large penalty",
          format_some_agents(swamped->members, game_.names()), as_given(swamped->value, sense_),
          forbidding_value(sense_)));
    }
    std::vector<double> alone(game_.agents());
    for (int agent = 0; agent < game_.agents(); ++agent) {
      const double own = leavers_ ? leavers_->alone()[agent] : values_.if_allowed({&agent, 1});
      alone[agent] = own > kForbidden ? as_given(own, sense_) : NAN;
      payoffs[agent] = as_given(payoffs[agent], sense_);
    }
    result_.alone = std::move(alone);
    result_.payoffs = std::move(payoffs);
  }

 private:
  [[nodiscard]] bool goes_by_members() const {
    // The nucleolus of pair weights takes passes, and not their quicker search.
    return values_.by_masks() == nullptr ||
           (source_.pair_weights() != nullptr && options_.payoffs == Payoffs::nucleolus &&
            game_.agents() > kLongestPassBits);
  }

  /// Leaves `leavers_` empty if they can be neither listed nor passed over in so many seconds.
  void find_leavers(double most_seconds) {
    const int agents = game_.agents();
    if (source_.wide_list() != nullptr) {
      leavers_.emplace(agents, allowed_columns(agents, values_.listed(), options_));
    } else if (goes_by_members()) {
      const bool is_too_dear = source_.is_costly() && most_seconds < kInfinity;
      if (is_too_dear || !has_few_coalitions(WideRules(agents, options_))) return;
      const auto poll = [this] { context_.poll(); };
      const Game list = listed_game(game_, values_.source(), options_, poll);
      leavers_.emplace(
          agents, allowed_columns(agents, listed_columns(GameAccess::source(list), options_, poll),
                                  options_));
    } else {
      const Source& ruled = view_.emplace(source_, rules_of(options_, agents), context_).source();
      if (pass_costs(ruled, source_.home() == Home::gpu ? Device::gpu : Device::cpu)
              .first.seconds(1) > most_seconds) {
        return;
      }
      plan_.emplace(ruled, sense_, CountRange(), planner_);
      // Only passes can leave out the coalitions that are fixed.
      pricer_ = options_.payoffs == Payoffs::nucleolus ? plan_->passes() : plan_->pricer();
      leavers_.emplace(*pricer_);
    }
    if (partition_.size() > 1 && options_.min_coalitions.value_or(1) <= 1) {
      leavers_->let_all_leave();
    }
  }

  std::vector<double> by_excesses() {
    find_leavers(kInfinity);
    if (!leavers_) {
      const int most = options_.payoffs == Payoffs::core ? kMaskBits : kLongestPassBits;
      throw TooManyToShare(fmt::format(
          "such payoffs are found for up to {} agents of {}, or for more in small coalitions",
          source_.is_costly() ? 20 : most,
          source_.is_costly() ? "a costly function" : "pair weights"));
    }
    require_enough_to_share(game_, partition_, leavers_->alone());
    auto [payoffs, has_floor] = stable_payoffs(options_.payoffs, *leavers_, partition_, context_);
    tidy_payoffs(payoffs, partition_, leavers_->alone());
    find_tempted(payoffs);
    result_.epsilon = has_floor ? result_.excess : -kInfinity;
    if (result_.epsilon > 0) result_.blocking = result_.tempted;
    return payoffs;
  }

  std::vector<double> by_shapley() {
    ShapleyEstimate estimate = shapley_payoffs(game_, options_, partition_, values_, planner_);
    try {
      find_leavers(options_.samples ? kBriefLookForTempted : kLongestLookForTempted);
      find_tempted(estimate.shares);
    } catch (const Stopped& stop) {
      // The values are whole without it.
      if (stop.status != Status::time_limit) throw;
    }
    result_.errors = std::move(estimate.errors);
    return std::move(estimate.shares);
  }

  void find_tempted(const std::vector<double>& payoffs) {
    if (!leavers_) return;
    leavers_->seek(payoffs, -kInfinity);
    const std::optional<std::size_t> keenest = leavers_->keenest(payoffs);
    if (!keenest) return;
    const Column column = leavers_->known()[*keenest];
    double size = 0;
    for (const double payoff : payoffs) size += std::abs(payoff);
    const double noise =
        std::max(0x1p-51 * size + 0x1p-1060 * game_.agents(), noise_in(payoffs, partition_));
    result_.excess = without_noise(excess_of(column, payoffs).rounded(), noise) + 0.0;
    Coalition& tempted = result_.tempted.emplace(
        Coalition{{column.members.begin(), column.members.end()}, as_given(column.value, sense_)});
    tempted.line = values_.line(column.members);
  }

  const Game& game_;
  const Source& source_;
  const Options& options_;
  Sense sense_;
  Context& context_;
  Result& result_;
  std::vector<Coalition> partition_;
  Planner planner_;
  MemberValues values_;
  /// What the leavers come from, if they are not listed.
  std::optional<RuledView> view_;
  std::optional<GamePlan> plan_;
  std::unique_ptr<Pricer> pricer_;
  std::optional<Leavers> leavers_;
};

}  // namespace

void find_payoffs(const Game& game, const Options& options, Context& context, Result& result) {
  if (game.agents() == 0) return;
  context.begin_part(0, 1);
  within_limits(result, "payoffs were found", without_gpu(), [&] {
    Result shared = result;
    Sharing(game, options, context, shared).run();
    result = std::move(shared);
  });
}

void add_payoffs(const Game& game, const Options& options, Context& context, Result& result) try {
  find_payoffs(game, options, context, result);
} catch (const NoPayoffs& reason) {
  result.notes.emplace_back(reason.what());
}

}  // namespace coalix::detail
