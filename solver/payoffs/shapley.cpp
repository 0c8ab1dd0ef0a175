// A member's Shapley value is the mean over sizes of her mean marginal contribution at that size.
// So all that is needed is the sum of the values at each size, with her and without. Those sums
// are compensated, and nothing is rounded until their differences have been taken.
#include "payoffs/shapley.hpp"

#include <algorithm>
#include <cmath>
#include <coalix/layouts/rank.hpp>

namespace coalix::detail {

std::vector<double> shapley_value(const SubsetSums& sums) {
  const auto members = static_cast<int>(sums.with.size());
  std::vector<double> shares;
  for (const std::vector<Sum>& with : sums.with) {
    Sum means;
    for (int others = 0; others < members; ++others) {
      const Sum marginals = with[others + 1] - (sums.all[others] - with[others]);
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

// A pair of orders is one sample. Its spread is summed about the first, so no digits cancel.
ShapleyEstimate sample_shapley(std::span<const int> members, int orders, Dice& dice,
                               const OrderValues& read) {
  const std::size_t count = members.size();
  const int pairs = orders / 2 + orders % 2;
  std::vector<Sum> sums(count);
  std::vector<double> firsts;
  std::vector<double> squares(count);
  std::vector<int> order(count);
  std::vector<double> values(count);
  for (int pair = 0; pair < pairs; ++pair) {
    std::vector<int> places = dice.order(static_cast<int>(count));
    std::vector<Sum> gains(count);
    for (int way = 0; way < 2; ++way, std::ranges::reverse(places)) {
      std::ranges::transform(places, order.begin(), [&](int place) { return members[place]; });
      read(order, values);
      for (std::size_t k = 0; k < count; ++k) {
        (gains[places[k]] += values[k]) += k > 0 ? -values[k - 1] : 0;
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (pair == 0) firsts.push_back(gains[i].rounded() / 2);
      sums[i] += gains[i].times(0.5);
      squares[i] += std::pow(gains[i].rounded() / 2 - firsts[i], 2);
    }
  }
  ShapleyEstimate estimate;
  for (std::size_t i = 0; i < count; ++i) {
    const double mean = estimate.shares.emplace_back(sums[i].rounded() / pairs);
    const double spread = std::max(0.0, squares[i] / pairs - std::pow(mean - firsts[i], 2));
    estimate.errors.push_back(pairs > 1 ? std::sqrt(spread / (pairs - 1)) : NAN);
  }
  return estimate;
}

}  // namespace coalix::detail
