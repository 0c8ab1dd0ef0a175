#include "plan/payoffs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>

#include "model/pair_weights.hpp"
#include "model/text.hpp"
#include "payoffs/core.hpp"
#include "payoffs/shapley.hpp"
#include "plan/plan.hpp"
#include "plan/report.hpp"

namespace coalix::detail {
namespace {

/// Pairs share their weight equally.
std::vector<double> shapley_of_pairs(const PairWeights& weights, std::span<const int> members,
                                     Sense sense) {
  std::vector<double> shares;
  for (const int a : members) {
    Sum share;
    for (const int b : members) share += weights.weight(a, b) / (a == b ? 1 : 2);
    shares.push_back(sign_of(sense) * share.rounded() / weights.divisor());
  }
  return shares;
}

std::vector<double> shapley_of_subsets(const Game& game, Mask coalition, Pricer& pricer) {
  constexpr int kBatchBits = 18;
  const Blocks batches({0, lowest_members(coalition, kMostShapleyMembers)}, kBatchBits);
  const auto show = [&](Mask agents) { return format_coalition(agents, game.names()); };
  std::vector<double> batch;
  const auto read_batch = [&](std::uint64_t index) {
    std::vector<Mask> subsets(batches.block_size());
    for_each_coalition(batches[index], [&](std::uint64_t i, Mask subset) { subsets[i] = subset; });
    batch = pricer.values(subsets);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (subsets[i] == 0 || std::abs(batch[i]) < kInfinity) continue;
      throw InputError(
          fmt::format("Shapley values need a value for every subset of {}, but {} has none; give "
                      "it one, or ask "
                      "for the core",
                      show(coalition), show(subsets[i])));
    }
  };
  read_batch(0);
  if (size_of(coalition) > kMostShapleyMembers) {
    throw InputError(
        fmt::format("Shapley values are for coalitions of up to {} members, but {} has {}",
                    kMostShapleyMembers, show(coalition), size_of(coalition)));
  }
  return shapley_value(size_of(coalition), [&](Mask first, std::span<double> values) {
    if (first > 0 && first % batch.size() == 0) read_batch(first / batch.size());
    std::copy_n(&batch[first % batch.size()], values.size(), values.begin());
  });
}

std::vector<double> shapley_payoffs(const Game& game, Sense sense, const Result& result,
                                    Pricer& pricer) {
  const PairWeights* weights = GameAccess::source(game).pair_weights();
  std::vector<double> payoffs(game.agents());
  for (const Coalition& coalition : result.coalitions) {
    const std::vector<double> shares =
        weights != nullptr ? shapley_of_pairs(*weights, coalition.members, sense)
                           : shapley_of_subsets(game, mask_of(coalition.members), pricer);
    for (std::size_t i = 0; i < shares.size(); ++i) payoffs[coalition.members[i]] = shares[i];
  }
  return payoffs;
}

}  // namespace

void add_payoffs(const Game& game, const Options& options, Result& result) {
  if (game.agents() == 0) return;
  const Source& source = GameAccess::source(game);
  const Sense sense = sense_of(options);
  Options rest = options;
  rest.time_limit -= result.seconds.solve;
  Monitor monitor(rest);
  const View view(source,
                  options.payoffs == Payoffs::core ? rules_of(options, game.agents()) : kNoRules,
                  monitor);
  const DpJob job{game.agents()};
  Result unused;
  Plan plan(view.source(), job, rest, monitor, unused);
  Effort effort(monitor, [](const Work&) { return true; });
  try {
    const std::unique_ptr<Pricer> pricer = plan.pricer(effort);
    if (options.payoffs == Payoffs::shapley) {
      result.payoffs = shapley_payoffs(game, sense, result, *pricer);
    } else {
      std::vector<Coalition> optimum = result.coalitions;
      for (Coalition& coalition : optimum) coalition.value *= sign_of(sense);
      Core core = find_least_core(optimum, *pricer, monitor);
      result.payoffs = std::move(core.payoffs);
      result.epsilon = core.epsilon + 0.0;
      if (core.blocking) result.blocking = as_given(*core.blocking, source, sense);
    }
    for (double& payoff : result.payoffs) payoff = as_given(payoff, sense);
    monitor.finish();
  } catch (const Stopped& stop) {
    result.status = stop.status;
    result.message = describe_stop(stop.status, "payoffs were found");
  }
  result.seconds.solve += monitor.seconds();
}

}  // namespace coalix::detail
