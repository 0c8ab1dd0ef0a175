#include "api/payoffs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <utility>

#include "api/list_rules.hpp"
#include "api/listing.hpp"
#include "api/report.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "device/ruled_view.hpp"
#include "model/pair_weights.hpp"
#include "payoffs/core.hpp"
#include "payoffs/least_core.hpp"
#include "payoffs/shapley.hpp"
#include "payoffs/terms.hpp"
#include "plan/game.hpp"
#include "plan/layouts.hpp"

namespace coalix::detail {
namespace {

/// Forbidden if it is not among the columns, which are distinct and ordered by members.
double listed_value(const Columns& columns, std::span<const int> members) {
  const auto all = columns.all();
  const auto found = std::ranges::lower_bound(all, members, std::ranges::lexicographical_compare,
                                              &Column::members);
  if (found == all.end() || !std::ranges::equal((*found).members, members)) return kForbidden;
  return (*found).value;
}

/// Works in values to maximise, and turns only the finished payoffs into the user's.
class Sharing {
 public:
  Sharing(const Game& game, const Options& options, Context& context, Result& result)
      : game_(game),
        source_(GameAccess::source(game)),
        options_(options),
        sense_(sense_of(options)),
        context_(context),
        result_(result),
        partition_(result.coalitions) {
    for (Coalition& coalition : partition_) coalition.value *= sign_of(sense_);
  }

  void run() {
    std::vector<double> payoffs = share();
    if (const Coalition* swamped = find_swamped(payoffs, partition_)) {
      throw InputError(fmt::format(
          "the payoffs of {} cannot add up to {}, since other coalitions' values make them too "
          "large; write {} to forbid a coalition, in place of a large penalty",
          format_some_agents(swamped->members, game_.names()), as_given(swamped->value, sense_),
          forbidding_value(sense_)));
    }
    for (double& payoff : payoffs) payoff = as_given(payoff, sense_);
    result_.payoffs = std::move(payoffs);
  }

 private:
  [[nodiscard]] bool wants_core() const { return options_.payoffs == Payoffs::core; }

  std::vector<double> share() {
    if (const WideList* list = source_.wide_list()) {
      const Columns columns = list->best_columns(sense_);
      context_.poll();
      return wants_core() ? core_of(columns) : shapley_of(columns);
    }
    if (!wants_core() && source_.pair_weights() != nullptr) {
      return shapley_of(*source_.pair_weights());
    }
    if (source_.is_wide()) return core_of_wide_pairs();
    const RuledView view(source_, wants_core() ? rules_of(options_, game_.agents()) : kNoRules,
                         context_);
    Planner planner({.device = options_.device}, context_);
    GamePlan plan(view.source(), sense_, {}, planner);
    const std::unique_ptr<Pricer> pricer = plan.pricer();
    return wants_core() ? core_of(*pricer) : shapley_of(*pricer);
  }

  std::vector<double> core_of(const Columns& listed) {
    const Columns allowed = allowed_columns(game_.agents(), listed, options_);
    require_enough_to_share(game_, partition_, values_alone(game_.agents(), allowed));
    LeastCore core = least_core(game_.agents(), allowed, partition_, context_);
    result_.epsilon = core.epsilon + 0.0;
    if (core.blocking) {
      const Column column = listed[core.blocking->id];
      result_.blocking = {{column.members.begin(), column.members.end()},
                          as_given(column.value, sense_),
                          column.id};
    }
    return std::move(core.payoffs);
  }

  std::vector<double> core_of_wide_pairs() {
    if (!has_few_coalitions(WideRules(game_.agents(), options_))) {
      throw NoPayoffs(fmt::format(
          "the core of pair weights is found for up to {} agents, or for more in small coalitions",
          kMaskBits));
    }
    const Game listed = listed_game(game_, source_, options_, [this] { context_.poll(); });
    std::vector<double> payoffs =
        core_of(GameAccess::source(listed).wide_list()->best_columns(sense_));
    if (result_.blocking) result_.blocking->line.reset();
    return payoffs;
  }

  std::vector<double> core_of(Pricer& pricer) {
    LeastCore core = find_least_core(game_, partition_, pricer, context_);
    result_.epsilon = core.epsilon + 0.0;
    if (core.blocking) result_.blocking = as_given(*core.blocking, source_, sense_);
    return std::move(core.payoffs);
  }

  /// Pairs share their weight equally.
  [[nodiscard]] std::vector<double> shapley_of(const PairWeights& weights) const {
    std::vector<double> payoffs(game_.agents());
    for (const Coalition& coalition : partition_) {
      for (const int a : coalition.members) {
        Sum share;
        for (const int b : coalition.members) share += weights.weight(a, b) / (a == b ? 1 : 2);
        payoffs[a] = sign_of(sense_) * share.rounded() / weights.divisor();
      }
      tidy_payoffs(payoffs, {&coalition, 1});
    }
    return payoffs;
  }

  std::vector<double> shapley_of(const Columns& columns) {
    const auto read = [&](std::span<const int> members, Mask places, std::span<double> values) {
      context_.poll();
      for (double& value : values) value = listed_value(columns, subset_of(members, places++));
    };
    return shapley_payoffs(game_, partition_, read);
  }

  std::vector<double> shapley_of(Pricer& pricer) {
    constexpr int kBatchBits = 18;
    std::vector<double> batch;
    const auto read = [&](std::span<const int> members, Mask first, std::span<double> values) {
      const Blocks batches({0, mask_of(members)}, kBatchBits);
      const Mask place = first % batches.block_size();
      if (place == 0) {
        std::vector<Mask> subsets(batches.block_size());
        for_each_coalition(batches[first / subsets.size()],
                           [&](std::uint64_t i, Mask subset) { subsets[i] = subset; });
        batch = pricer.values(subsets);
      }
      std::copy_n(&batch[place], values.size(), values.begin());
    };
    return shapley_payoffs(game_, partition_, read);
  }

  const Game& game_;
  const Source& source_;
  const Options& options_;
  Sense sense_;
  Context& context_;
  Result& result_;
  std::vector<Coalition> partition_;
};

}  // namespace

void add_payoffs(const Game& game, const Options& options, Context& context, Result& result) try {
  if (game.agents() == 0) return;
  context.begin_part(0, 1);
  within_limits(result, "payoffs were found", without_gpu(),
                [&] { Sharing(game, options, context, result).run(); });
} catch (const NoPayoffs& reason) {
  result.notes.emplace_back(reason.what());
}

}  // namespace coalix::detail
