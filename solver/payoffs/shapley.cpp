// A member's Shapley value is the mean over sizes of her mean marginal contribution at that size.
// So all that is needed is the sum of the values at each size, with her and without. Those sums
// are compensated, and nothing is rounded until their differences have been taken.
#include "payoffs/shapley.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/layouts/rank.hpp>

#include "base/sum.hpp"
#include "base/text.hpp"
#include "payoffs/terms.hpp"

namespace coalix::detail {
namespace {

constexpr int kBlockBits = 10;

/// Sums of values by the size of the coalition.
struct Totals {
  explicit Totals(int members) : all(members + 1), with(members, all) {}

  void credit(Mask members, int size, Sum sum) {
    for (; members != 0; members &= members - 1) with[lowest_agent(members)][size] += sum;
  }

  std::vector<Sum> all;
  std::vector<std::vector<Sum>> with;
};

/// Each value is added twice: to its block's sum at its size, which goes to the members that the
/// block fixes, and to the sum at its place over blocks that fix as many, which goes to the rest.
Totals add_up(int members, const std::function<void(Mask, std::span<double>)>& read) {
  const int low_bits = std::min(members, kBlockBits);
  Totals totals(members);
  std::vector<double> values(bit(low_bits));
  std::vector by_place(members - low_bits + 1, std::vector<Sum>(values.size()));
  for (Mask first = 0; first < bit(members); first += values.size()) {
    read(first, values);
    if (first == 0) values[0] = 0;
    const int fixed = size_of(first);
    std::vector<Sum> by_size(low_bits + 1);
    for (Mask low = 0; low < values.size(); ++low) {
      by_size[size_of(low)] += values[low];
      by_place[fixed][low] += values[low];
    }
    for (int size = 0; size <= low_bits; ++size) {
      totals.all[fixed + size] += by_size[size];
      totals.credit(first, fixed + size, by_size[size]);
    }
  }
  for (int fixed = 0; fixed <= members - low_bits; ++fixed) {
    for (Mask low = 0; low < values.size(); ++low) {
      totals.credit(low, fixed + size_of(low), by_place[fixed][low]);
    }
  }
  return totals;
}

}  // namespace

std::vector<double> shapley_value(
    int members, const std::function<void(Mask first, std::span<double> values)>& read) {
  const Totals totals = add_up(members, read);
  std::vector<double> shares;
  for (const std::vector<Sum>& with : totals.with) {
    Sum means;
    for (int others = 0; others < members; ++others) {
      const Sum marginals = with[others + 1] - (totals.all[others] - with[others]);
      // In twice a double's digits, since the means of different sizes may cancel.
      const auto count = static_cast<double>(binomial(members - 1, others));
      const double mean = marginals.rounded() / count;
      (means += mean) +=
          (std::fma(-mean, count, marginals.rounded()) + marginals.remainder()) / count;
    }
    shares.push_back(means.rounded() / members);
  }
  return shares;
}

std::vector<double> shapley_payoffs(const Game& game, std::span<const Coalition> partition,
                                    const SubsetValues& read) {
  const auto show = [&](std::span<const int> agents) {
    return format_some_agents(agents, game.names());
  };
  std::vector<double> payoffs(game.agents());
  for (const Coalition& coalition : partition) {
    const std::vector<int>& members = coalition.members;
    if (members.size() > kMostShapleyMembers) {
      throw NoPayoffs(fmt::format(
          "there are no Shapley values: they are for coalitions of up to {} members, but {} has {}",
          kMostShapleyMembers, show(members), members.size()));
    }
    const auto read_finite = [&](Mask first, std::span<double> values) {
      read(members, first, values);
      for (Mask subset = std::max<Mask>(first, 1); subset < first + values.size(); ++subset) {
        if (std::isfinite(values[subset - first])) continue;
        throw NoPayoffs(
            fmt::format("there are no Shapley values: they need a value for every subset of {}, "
                        "but {} has none; give it one, or ask for the core",
                        show(members), show(subset_of(members, subset))));
      }
    };
    const std::vector<double> shares = shapley_value(static_cast<int>(members.size()), read_finite);
    for (std::size_t i = 0; i < members.size(); ++i) payoffs[members[i]] = shares[i];
    tidy_payoffs(payoffs, {&coalition, 1});
  }
  return payoffs;
}

std::vector<int> subset_of(std::span<const int> members, Mask places) {
  std::vector<int> subset;
  for (; places != 0; places &= places - 1) subset.push_back(members[lowest_agent(places)]);
  return subset;
}

}  // namespace coalix::detail
