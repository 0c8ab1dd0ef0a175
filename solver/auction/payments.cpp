// Both rules are about discounts: what a winner pays less than she bid, or is paid more. A group of
// winners can get no more in all than they add to the auction, or the others would outbid them. VCG
// gives each winner that much as a group of one. The core heeds every group, and finds those that
// matter by letting each winner keep her discount if she wins nothing (Day and Raghavan, 2007).
#include "auction/payments.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "auction/core_program.hpp"
#include "auction/rivals.hpp"
#include "base/repeats.hpp"

namespace coalix::detail {
namespace {

/// The share of an amount that a few operations on it may leave as noise.
constexpr double kRounding = 0x1p-50;

WinningBids bids_of(int bidder, const WinningBids& best) {
  const auto own = std::ranges::equal_range(best, bidder, {}, &WinningBid::bidder);
  return {own.begin(), own.end()};
}

/// Whether the others would do anything else without these bids.
bool are_in_the_way(const AuctionTerms& terms, const WinningBids& bids) {
  return terms.limits_winners() || std::ranges::any_of(bids, [&](const WinningBid& won) {
           const Bid bid = terms.bid_of(won);
           return !bid.goods.empty() || !bid.dummies.empty();
         });
}

/// Of those that are above 0. It is infinite for one who cannot be done without. `rivals` gets
/// the allocations that show them.
std::vector<Fallback> vcg_discounts(Market& market, const WinningBids& best,
                                    std::vector<WinningBids>& rivals) {
  const AuctionTerms& terms = market.terms;
  std::vector<int> winners;
  for (const WinningBid& won : best) winners.push_back(won.bidder);
  drop_repeats(winners);
  std::vector<int> absentees;
  std::ranges::copy_if(winners, std::back_inserter(absentees),
                       [&](int bidder) { return are_in_the_way(terms, bids_of(bidder, best)); });
  const auto without = market.best_under_each(
      absentees.size(), [&](std::size_t k) { return Variant::without(absentees[k], best); });
  const Total optimum = terms.gain_of(best);
  std::vector<Fallback> discounts;
  for (std::size_t k = 0; const int bidder : winners) {
    double discount = terms.gain_of(bids_of(bidder, best)).rounded();
    if (k < absentees.size() && absentees[k] == bidder) {
      const std::optional<WinningBids>& rest = without[k++];
      const double added =
          rest ? (optimum - terms.gain_of(rivals.emplace_back(*rest))).rounded() : kInfinity;
      discount = terms.procures ? added : std::min(added, discount);
    }
    if (discount > 0) discounts.push_back({bidder, discount});
  }
  return discounts;
}

/// What each squared distance from VCG is divided by.
std::vector<double> weights_of(std::span<const Fallback> discounts, const WinningBids& best,
                               const AuctionTerms& terms) {
  std::vector<double> weights;
  for (const Fallback& discount : discounts) {
    Total reserve;
    for (const WinningBid& won : bids_of(discount.bidder, best)) {
      reserve += terms.reserve_of(terms.bid_of(won));
    }
    weights.push_back(reserve.rounded());
  }
  return weights;
}

/// Lowers the discounts from VCG's until no group has too much.
void lower_into_core(Market& market, const WinningBids& best, std::span<const WinningBids> rivals,
                     Payments rule, Context& context, std::vector<Fallback>& discounts) {
  const AuctionTerms& terms = market.terms;
  if (discounts.size() < 2) return;
  const Total optimum = terms.gain_of(best);
  std::vector<double> most(discounts.size());
  std::ranges::transform(discounts, most.begin(), &Fallback::value);
  CoreProgram program(std::move(most), rule == Payments::weighted_core
                                           ? weights_of(discounts, best, terms)
                                           : std::vector<double>());
  // Returns whether it blocks the present discounts.
  const auto heed = [&](const WinningBids& whole) {
    bool blocks = false;
    for (const WinningBids& rival : split_rival(whole, best, terms)) {
      std::vector<int> group;
      Total taken;
      for (int i = 0; i < std::ssize(discounts); ++i) {
        if (std::ranges::binary_search(rival, discounts[i].bidder, {}, &WinningBid::bidder)) {
          continue;
        }
        group.push_back(i);
        taken += discounts[i].value;
      }
      const Total added = optimum - terms.gain_of(rival);
      blocks =
          program.limit(std::move(group), added.rounded(), (taken - added).rounded()) || blocks;
    }
    return blocks;
  };
  bool is_blocked = false;
  for (const WinningBids& rival : rivals) is_blocked = heed(rival) || is_blocked;
  do {
    if (is_blocked) {
      const std::vector<double> lowered = program.solve(context);
      for (std::size_t i = 0; i < lowered.size(); ++i) discounts[i].value = lowered[i];
    }
    context.advance_blindly();
    Variant variant{.start = best};
    std::ranges::copy_if(discounts, std::back_inserter(variant.fallbacks),
                         [](const Fallback& discount) { return discount.value > 0; });
    is_blocked = heed(market.best_under(variant).value_or(best));
  } while (is_blocked);
}

/// A bidder's bids share her discount in proportion to what they bring beyond the reserve, or to
/// her asks. Each takes its share of what is left, so that the last makes up for rounding.
void spread(Total discount, const WinningBids& own, const AuctionTerms& terms,
            std::vector<double>& payments) {
  const auto weight = [&](const WinningBid& won) {
    return terms.procures ? Total(std::abs(won.value)) : terms.gain_of({won});
  };
  Total left;
  for (const WinningBid& won : own) left += weight(won);
  for (const WinningBid& won : own) {
    double share = left.rounded() > 0 ? weight(won).rounded() / left.rounded() : 0;
    if (&won == &own.back()) share = 1;
    double off = discount.rounded();
    if (share != 1) off = without_noise(off * share, kRounding * std::abs(off));
    const double payment = Total(won.value).add(off, -terms.sign()).rounded();
    payments.push_back(
        terms.procures
            ? std::max(won.value, payment)
            : std::min(won.value,
                       std::max(payment, terms.reserve_of(terms.bid_of(won)).rounded())));
    discount.add(won.value, -terms.sign()).add(payments.back(), terms.sign());
    left -= weight(won);
  }
}

/// Takes out what the core's programs left of their rounding.
void tidy(std::span<Fallback> discounts, const WinningBids& allocation, const AuctionTerms& terms) {
  double noise = terms.procures ? 0 : kRounding * terms.gain_of(allocation).rounded();
  for (const WinningBid& won : allocation) {
    noise = std::max(noise, kRounding * std::abs(won.value));
  }
  for (const Fallback& discount : discounts) {
    noise = std::max(noise, kRounding * discount.value);
  }
  for (Fallback& discount : discounts) discount.value = without_noise(discount.value, noise);
}

}  // namespace

Charges payments_for(Market& market, const WinningBids& best, Payments rule, Context& context) {
  const AuctionTerms& terms = market.terms;
  Charges charges;
  std::map<int, Total> discount_of;
  market.for_each_component(best, [&](Market& part, const WinningBids& allocation) {
    std::vector<WinningBids> rivals;
    std::vector<Fallback> discounts = vcg_discounts(part, allocation, rivals);
    for (const auto& [bidder, discount] : discounts) {
      if (discount == kInfinity) charges.indispensable.push_back(bidder);
    }
    if (rule != Payments::vcg && charges.indispensable.empty()) {
      lower_into_core(part, allocation, rivals, rule, context, discounts);
      tidy(discounts, allocation, terms);
    }
    for (const Fallback& discount : discounts) discount_of[discount.bidder] += discount.value;
  });
  std::ranges::sort(charges.indispensable);
  if (!charges.indispensable.empty()) return charges;

  Total revenue;
  for (const WinningBid& winner : best) revenue += winner.value;
  for (const auto& [bidder, discount] : discount_of) {
    revenue -= terms.procures ? Total() - discount : discount;
  }
  while (charges.payments.size() < best.size()) {
    const int bidder = best[charges.payments.size()].bidder;
    spread(discount_of[bidder], bids_of(bidder, best), terms, charges.payments);
  }
  const double sum = terms.procures ? revenue.rounded() : std::max(0.0, revenue.rounded());
  charges.revenue = without_noise(sum, kRounding * std::abs(sum));
  return charges;
}

std::vector<Loser> losers_beside(Market& market, const WinningBids& best) {
  const AuctionTerms& terms = market.terms;
  std::vector<Loser> losers;
  market.for_each_component(best, [&](Market& part, const WinningBids& allocation) {
    std::set<std::uint64_t> won;
    for (const WinningBid& winner : allocation) won.insert(winner.bid);
    std::vector<std::size_t> lost;
    std::ranges::copy_if(part.listed(), std::back_inserter(lost),
                         [&](std::size_t bid) { return !won.contains(bid); });
    const auto forced = part.best_under_each(
        lost.size(), [&](std::size_t k) { return Variant{.forced = lost[k]}; });
    const Total optimum = terms.gain_of(allocation);
    for (std::size_t k = 0; const std::optional<WinningBids>& other : forced) {
      const std::size_t bid = lost[k++];
      losers.push_back({terms.book.bids[bid].bidder, bid,
                        other ? std::max(0.0, (optimum - terms.gain_of(*other)).rounded()) : NAN});
    }
  });
  std::ranges::sort(losers, {}, &Loser::bid);
  return losers;
}

}  // namespace coalix::detail
