// Both rules are checked by solving the auction again without each winner. Under VCG the others
// then bring just her discount less. For the core, each other winner's bids are first lowered by
// her own discount, which she would want to keep: a group blocks if it then still beats the
// revenue.
#include "verify/payments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "verify/judge.hpp"

namespace coalix::reference {
namespace {

/// Core payments come from a linear program, and may be off by this share of the value.
constexpr Wide kCoreTolerance = 0x1p-39L;

Wide payment_doubt(const CheckedAuction& auction, const CheckedAllocation& allocation,
                   Wide magnitude) {
  return kBenefitOfDoubt * auction.rounding(magnitude, allocation.bids.size());
}

/// One of so many solves, which are done `when`. Throws PastLimits.
Wide optimum_under(const Twist& twist, const CheckedAuction& auction, std::size_t solves,
                   std::string_view when) {
  const AuctionCheckOptions& limits = auction.options;
  const double steps = limits.payment_steps / static_cast<double>(solves);
  if (const std::optional<UpperBound> found = solve_again(auction, steps, twist)) {
    return found->most;
  }
  throw PastLimits(
      fmt::format("that takes solving the auction again {}, which is done for up to {} goods and "
                  "{} steps in all",
                  when, limits.dp_bits, limits.payment_steps));
}

}  // namespace

std::optional<Discounts> discounts_in(const CheckedAuction& auction, const AuctionClaim& claim,
                                      const CheckedAllocation& allocation) {
  const auto is_paid = [](const ClaimedWinner& winner) { return winner.payment.has_value(); };
  if (!claim.winners || (!claim.revenue && std::ranges::none_of(*claim.winners, is_paid))) {
    return std::nullopt;
  }
  struct Account {
    Wide reserve = 0;
    Wide paid = 0;
    Wide bid = 0;
  };
  std::map<int, Account> accounts;
  for (std::size_t i = 0; const ClaimedWinner& winner : *claim.winners) {
    if (!winner.payment) {
      throw Refuted(fmt::format("it has payments, but none for bid {} of {}",
                                detail::quote(winner.bid), detail::quote(winner.bidder)));
    }
    const Bid& bid = allocation.bids[i++];
    Account& account = accounts[bid.bidder];
    account.reserve += auction.reserve_of(bid);
    account.paid += *winner.payment;
    account.bid += bid.value;
  }
  Wide magnitude = allocation.magnitude;
  for (const auto& [bidder, account] : accounts) {
    magnitude += auction.procures ? std::abs(account.paid) : 0;
  }
  const Wide doubt = payment_doubt(auction, allocation, magnitude);
  Discounts discounts;
  Wide sum = 0;
  for (const auto& [bidder, account] : accounts) {
    if (auction.procures && account.paid < account.bid - doubt) {
      throw Refuted(fmt::format("{} is paid less than she asked",
                                detail::quote(auction.book.bidders[bidder])));
    }
    if (!auction.procures &&
        (account.paid < account.reserve - doubt || account.paid > account.bid + doubt)) {
      throw Refuted(fmt::format(
          "{} pays {}, which is not between the reserve of {} and her bid of {}",
          detail::quote(auction.book.bidders[bidder]), static_cast<double>(account.paid),
          static_cast<double>(account.reserve), static_cast<double>(account.bid)));
    }
    discounts[bidder] = (account.bid - account.paid) * auction.sign();
    sum += account.paid;
  }
  if (claim.revenue && std::abs(*claim.revenue - sum) > doubt) {
    throw Refuted(fmt::format("it claims the revenue {}, but the payments add up to {}",
                              *claim.revenue, shown(sum, std::abs(sum))));
  }
  return discounts;
}

[[noreturn]] void refute_core(const CheckedAuction& auction, double more) {
  throw Refuted(
      fmt::format("its payments are not in the core: some bidders would offer the {} {} {}",
                  auction.procures ? "buyer" : "seller", more, auction.procures ? "less" : "more"));
}

std::string check_rule(const CheckedAuction& auction, const CheckedAllocation& allocation,
                       const Discounts& discounts, Payments rule) {
  const bool core = rule != Payments::vcg;
  Wide magnitude = allocation.magnitude;
  for (const auto& [bidder, discount] : discounts) magnitude += auction.procures ? discount : 0;
  const Wide doubt =
      payment_doubt(auction, allocation, magnitude) + (core ? kCoreTolerance * magnitude : 0);
  const auto amount = [&](Wide x) { return shown(x, 4 * magnitude); };
  std::vector<Wide> deductions(auction.book.bidders.size());
  const auto optimum = [&] {
    return optimum_under({deductions}, auction, discounts.size() + 1, "without each winner");
  };

  Wide sellers_share = allocation.value;
  if (core) {
    for (const auto& [bidder, discount] : discounts) sellers_share -= deductions[bidder] = discount;
    if (const Wide more = optimum() - sellers_share; more > doubt) {
      refute_core(auction, amount(more));
    }
  }
  for (const auto& [bidder, discount] : discounts) {
    const Wide deduction = std::exchange(deductions[bidder], kAbsent);
    const Wide rest = optimum();
    if (!is_possible(rest)) {
      throw Refuted(fmt::format("it has payments, but {} cannot be done without",
                                detail::quote(auction.book.bidders[bidder])));
    }
    const Wide overpaid = (core ? sellers_share : allocation.value - discount) - rest;
    deductions[bidder] = deduction;
    if (std::abs(overpaid) <= doubt) continue;
    throw Refuted(fmt::format("{} {} {} {} than {}", detail::quote(auction.book.bidders[bidder]),
                              auction.procures ? "is paid" : "pays", amount(std::abs(overpaid)),
                              overpaid * auction.sign() > 0 ? "more" : "less",
                              core ? "the core asks of her" : "her VCG payment"));
  }
  return core ? "No group of bidders would outbid its payments, and no winner could pay less. That "
                "they are the nearest to VCG of those with the least revenue is not proved."
              : "Its payments are the VCG payments.";
}

std::string check_no_payments(const CheckedAuction& auction, const CheckedAllocation& allocation) {
  for (const Bid& bid : auction.procures ? allocation.bids : std::vector<Bid>()) {
    std::vector<Wide> deductions(auction.book.bidders.size());
    deductions[bid.bidder] = kAbsent;
    if (is_possible(
            optimum_under({deductions}, auction, allocation.bids.size(), "without each winner"))) {
      continue;
    }
    return fmt::format("There are no payments, since {} cannot be done without.",
                       detail::quote(auction.book.bidders[bid.bidder]));
  }
  throw Refuted("it names a payment_rule, but has no payments");
}

std::string check_shortfalls(const CheckedAuction& auction, const CheckedAllocation& allocation,
                             const Registry& registry, std::span<const ClaimedLoser> losers) {
  std::set<std::pair<int, std::uint64_t>> seen = allocation.keys;
  std::vector<const Bid*> bids;
  for (const ClaimedLoser& loser : losers) {
    const auto [index, bid] = registry.find(loser.bidder, loser.bid);
    if (auction.book.tables.empty() && seen.emplace(bid.bidder, index).second) {
      bids.push_back(&auction.book.bids[index]);
    }
  }
  if (bids.size() != losers.size() || seen.size() != auction.book.bids.size()) {
    throw Refuted("its losers are not just the bids that do not win");
  }
  for (std::size_t i = 0; const ClaimedLoser& loser : losers) {
    const Wide most =
        optimum_under({.forced = bids[i++]}, auction, losers.size(), "for each loser");
    const Wide shortfall = allocation.value - most;
    const Wide size = allocation.magnitude + std::abs(shortfall);
    if (is_possible(most) ? loser.shortfall && std::abs(*loser.shortfall - shortfall) <=
                                                   payment_doubt(auction, allocation, size)
                          : !loser.shortfall) {
      continue;
    }
    throw Refuted(
        fmt::format("bid {} of {} {}", detail::quote(loser.bid), detail::quote(loser.bidder),
                    is_possible(most) ? fmt::format("has the shortfall {}", shown(shortfall, size))
                                      : "cannot win, so it has no shortfall"));
  }
  return "Its shortfalls are right.";
}

}  // namespace coalix::reference
