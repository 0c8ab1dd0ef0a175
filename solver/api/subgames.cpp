#include "api/subgames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "device/cpu/subset_sums.hpp"
#include "model/pair_weights.hpp"
#include "payoffs/terms.hpp"

namespace coalix::detail {
namespace {

class Subgame {
 public:
  Subgame(const Game& game, Sense sense, std::span<const int> members, const MemberValues& values,
          Planner& planner)
      : game_(game), sense_(sense), members_(members), values_(values), planner_(planner) {}

  /// Pairs share their weight equally.
  [[nodiscard]] std::vector<double> of_pairs(const PairWeights& weights) const {
    std::vector<double> shares;
    for (const int a : members_) {
      Sum share;
      for (const int b : members_) share += weights.weight(a, b) / (a == b ? 1 : 2);
      shares.push_back(sign_of(sense_) * share.rounded() / weights.divisor());
    }
    return shares;
  }

  [[nodiscard]] std::vector<double> exact() const {
    const auto count = static_cast<int>(members_.size());
    if (count > kMostShapleyMembers) {
      throw TooManyToShare(
          fmt::format("exact Shapley values are for coalitions of up to {} members, but {} has {}; "
                      "{} estimates them",
                      kMostShapleyMembers, show(members_), count, option_name("samples")));
    }
    if (const Source* source = values_.by_masks()) return by_sums(*source);
    const auto read = [&](Cube places, double* scratch) {
      for_each_coalition(places, [&](std::uint64_t i, Mask own) {
        std::vector<int> subset = members_of(own);
        for (int& place : subset) place = members_[place];
        scratch[i] = own == 0 ? 0 : value_of(subset);
      });
      planner_.context.poll();
      return scratch;
    };
    return shapley_value(sum_subsets(count, read, 1, planner_.context));
  }

  [[nodiscard]] ShapleyEstimate sampled(int orders, Dice& dice) const {
    return sample_shapley(
        members_, orders, dice, [&](std::span<const int> order, std::span<double> values) {
          planner_.context.advance(static_cast<double>(order.size()));
          values_.along(order, values);
          for (std::size_t k = 0; k < order.size(); ++k) {
            if (values[k] > kForbidden && values[k] <= kLargestValue) continue;
            std::vector<int> subset(order.begin(),
                                    order.begin() + static_cast<std::ptrdiff_t>(k + 1));
            std::ranges::sort(subset);
            values[k] = value_of(subset);
          }
        });
  }

 private:
  [[nodiscard]] std::vector<double> by_sums(const Source& source) const {
    const auto shares_of = [&](Mask members) {
      return shapley_value(planner_.sum_subsets(source, members, sense_));
    };
    const auto are_finite = [](const std::vector<double>& shares) {
      return std::ranges::all_of(shares, [](double share) { return std::isfinite(share); });
    };
    std::vector<double> shares = shares_of(mask_of(members_));
    if (are_finite(shares)) return shares;
    // The first members that hold a subset with no value are narrowed down to it.
    Mask faulty = 0;
    for (const int agent : members_) {
      faulty |= bit(agent);
      if (!are_finite(shares_of(faulty))) break;
    }
    for (const int agent : members_of(faulty) | std::views::reverse) {
      if (faulty != bit(agent) && !are_finite(shares_of(faulty ^ bit(agent)))) faulty ^= bit(agent);
    }
    static_cast<void>(value_of(members_of(faulty)));
    return shares;
  }

  [[nodiscard]] std::string show(std::span<const int> agents) const {
    return format_some_agents(agents, game_.names());
  }

  [[nodiscard]] double value_of(std::span<const int> subset) const {
    if (const double value = values_(subset); value > kForbidden) return value;
    if (values_.withholds(subset)) {
      throw NoPayoffs(
          fmt::format("there are no Shapley values: they need every subset of {}, but the rules "
                      "forbid {}, so the function is not asked for it",
                      show(members_), show(subset)));
    }
    throw NoPayoffs(
        fmt::format("there are no Shapley values: they need a value for every subset of {}, "
                    "but {} has none; give it one, or ask for the core",
                    show(members_), show(subset)));
  }

  const Game& game_;
  Sense sense_;
  std::span<const int> members_;
  const MemberValues& values_;
  Planner& planner_;
};

}  // namespace

ShapleyEstimate shapley_payoffs(const Game& game, const Options& options,
                                std::span<const Coalition> partition, const MemberValues& values,
                                Planner& planner) {
  const PairWeights* weights = GameAccess::source(game).pair_weights();
  ShapleyEstimate all{std::vector<double>(game.agents()),
                      std::vector<double>(options.samples ? game.agents() : 0)};
  Dice dice(options.random_seed);
  planner.context.plan(1.0 * options.samples.value_or(0) * game.agents());
  for (const Coalition& coalition : partition) {
    const Subgame subgame(game, sense_of(options), coalition.members, values, planner);
    ShapleyEstimate own;
    if (weights != nullptr) {
      own.shares = subgame.of_pairs(*weights);
    } else {
      own = options.samples ? subgame.sampled(*options.samples, dice)
                            : ShapleyEstimate{subgame.exact(), {}};
    }
    for (std::size_t i = 0; const int agent : coalition.members) {
      if (!own.errors.empty()) all.errors[agent] = own.errors[i];
      all.shares[agent] = own.shares[i++];
    }
    tidy_payoffs(all.shares, {&coalition, 1});
  }
  return all;
}

}  // namespace coalix::detail
