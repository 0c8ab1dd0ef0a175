// Both rules are about discounts: what a winner pays less than she bid. A group of winners can get
// no more in all than they add to the auction, or the others would outbid them. VCG gives each
// winner that much as a group of one. The core heeds every group, and finds those that matter by
// letting each winner keep her discount if she wins nothing (Day and Raghavan, 2007).
#include "auction/payments.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "auction/core_program.hpp"

namespace coalix::detail {
namespace {

/// The share of an amount that a few operations on it may leave as noise.
constexpr double kRounding = 0x1p-50;

/// What the winning bids of each bidder bring beyond the reserve.
std::map<int, Total> gains_by_bidder(const WinningBids& allocation, double reserve) {
  std::map<int, Total> gains;
  for (const WinningBid& winner : allocation) gains[winner.bidder] += winner.gain(reserve);
  return gains;
}

/// Whether her winning bids keep any other from winning.
bool is_in_the_way(const WinningBids& best, int bidder) {
  return std::ranges::any_of(
      std::ranges::equal_range(best, bidder, {}, &WinningBid::bidder),
      [](const WinningBid& winner) { return winner.goods + winner.dummies > 0; });
}

std::vector<Fallback> vcg_discounts(Market& market, const WinningBids& best, double reserve) {
  const Total optimum = gain_of(best, reserve);
  const std::map<int, Total> gains = gains_by_bidder(best, reserve);
  std::vector<int> absentees;
  for (const auto& [bidder, gain] : gains) {
    if (is_in_the_way(best, bidder)) absentees.push_back(bidder);
  }
  const std::vector<Total> without = market.gains_without(absentees, best, reserve);
  std::vector<Fallback> discounts;
  for (std::size_t k = 0; const auto& [bidder, gain] : gains) {
    const Total added = is_in_the_way(best, bidder) ? optimum - without[k++] : gain;
    const double discount = std::min(added.rounded(), gain.rounded());
    if (discount > 0) discounts.push_back({bidder, discount});
  }
  return discounts;
}

/// Lowers the discounts from VCG's until no group has too much.
void lower_into_core(Market& market, const WinningBids& best, double reserve, Context& context,
                     std::vector<Fallback>& discounts) {
  const Total optimum = gain_of(best, reserve);
  std::vector<double> most;
  most.reserve(discounts.size());
  for (const Fallback& discount : discounts) most.push_back(discount.value);
  CoreProgram program(std::move(most));
  while (discounts.size() > 1) {
    Variant variant{.start = best};
    std::ranges::copy_if(discounts, std::back_inserter(variant.fallbacks),
                         [](const Fallback& discount) { return discount.value > 0; });
    const WinningBids rival = market.best_under(variant);
    std::vector<int> group;
    Total taken;
    for (int i = 0; i < std::ssize(discounts); ++i) {
      if (std::ranges::binary_search(rival, discounts[i].bidder, {}, &WinningBid::bidder)) continue;
      group.push_back(i);
      taken += discounts[i].value;
    }
    const Total added = optimum - gain_of(rival, reserve);
    if (!program.limit(std::move(group), added.rounded(), (taken - added).rounded())) return;
    const std::vector<double> lowered = program.solve(context);
    for (std::size_t i = 0; i < lowered.size(); ++i) discounts[i].value = lowered[i];
    context.advance_blindly();
  }
}

}  // namespace

Charges payments_for(Market& market, const WinningBids& best, Payments rule, double reserve,
                     Context& context) {
  std::map<int, Total> discount_of;
  market.for_each_component(best, [&](Market& part, const WinningBids& allocation) {
    std::vector<Fallback> discounts = vcg_discounts(part, allocation, reserve);
    if (rule == Payments::core) {
      lower_into_core(part, allocation, reserve, context, discounts);
      const double noise = kRounding * gain_of(allocation, reserve).rounded();
      for (Fallback& discount : discounts) discount.value = without_noise(discount.value, noise);
    }
    for (const Fallback& discount : discounts) discount_of[discount.bidder] += discount.value;
  });

  // A bidder's bids share her discount in proportion to what they bring beyond the reserve. Each
  // takes its share of what is left, so that the last makes up for rounding.
  std::map<int, Total> gains = gains_by_bidder(best, reserve);
  Charges charges;
  Total revenue;
  for (const WinningBid& winner : best) revenue += winner.value;
  for (const auto& [bidder, discount] : discount_of) revenue -= discount;
  for (const WinningBid& winner : best) {
    Total& discount = discount_of[winner.bidder];
    Total& gain = gains.at(winner.bidder);
    const double share = gain.rounded() > 0 ? winner.gain(reserve).rounded() / gain.rounded() : 0;
    double off = discount.rounded();
    if (share != 1) off = without_noise(off * share, kRounding * std::abs(off));
    const double least = Total().add(reserve, winner.goods).rounded();
    const double payment =
        std::min(winner.value, std::max((Total(winner.value) -= off).rounded(), least));
    (discount -= winner.value) += payment;
    gain -= winner.gain(reserve);
    charges.payments.push_back(payment);
  }
  charges.revenue = without_noise(std::max(0.0, revenue.rounded()), kRounding * revenue.rounded());
  return charges;
}

}  // namespace coalix::detail
