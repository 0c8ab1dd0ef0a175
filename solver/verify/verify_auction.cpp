// As for games, every bound is the check's own, and no choice of prices can widen a tolerance.
#include "verify/verify_auction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "verify/checked_allocation.hpp"
#include "verify/judge.hpp"
#include "verify/payments.hpp"

namespace coalix::reference {
namespace {

class AuctionCheck {
 public:
  AuctionCheck(const CheckedAuction& auction, const AuctionClaim& claim, Verdict& verdict)
      : auction_(auction), registry_(auction), claim_(claim), verdict_(verdict) {}

  /// Throws Refuted.
  void run() {
    if (claim_.kind == ClaimKind::infeasible) {
      check_infeasible();
      return;
    }
    if (!claim_.winners) {
      if (is_claimed_optimal()) throw Refuted("it claims an optimum, but has no winners");
      verdict_.message = "not refuted, but holds no allocation";
      return;
    }
    examine(*claim_.winners);
    if (!claim_.prices.empty()) use_prices();
    if (!is_settled()) use_dp();
    if (claim_.alternatives.size() > 1) {
      find(
          fmt::format("Its {} alternatives are valid, distinct and in order. That no other "
                      "allocation ranks among them is not proved.",
                      claim_.alternatives.size()));
    }
    conclude();
    check_payments();
    if (!claim_.losers) return;
    check_also(verdict_, "shortfalls",
               [&] { find(check_shortfalls(auction_, allocation_, registry_, *claim_.losers)); });
  }

 private:
  [[nodiscard]] bool is_claimed_optimal() const { return claim_.kind == ClaimKind::optimal; }

  /// From the check's terms to the user's, or back.
  [[nodiscard]] double narrow(Wide number) const {
    return static_cast<double>(number * auction_.sign()) + 0.0;
  }

  [[nodiscard]] std::optional<Wide> claimed_bound() const {
    return claim_.bound ? std::optional<Wide>(narrow(*claim_.bound)) : std::nullopt;
  }

  /// One that all the bids together do not meet the demand for.
  [[nodiscard]] std::optional<int> scarce_good() const {
    std::vector<std::int64_t> offered(auction_.goods());
    for (const Bid& bid : auction_.book.bids) {
      detail::for_each_good(bid, [&](int good, int units) { offered[good] += units; });
    }
    for (int good = 0; good < auction_.goods(); ++good) {
      if (auction_.must_buy(good) && offered[good] < auction_.book.quantity(good)) return good;
    }
    return std::nullopt;
  }

  void check_infeasible() {
    if (!auction_.procures && auction_.options.min_winners.value_or(0) == 0) {
      throw Refuted("it claims that there is no allocation, but goods may stay unsold");
    }
    if (claim_.winners && !claim_.winners->empty()) {
      throw Refuted("it is infeasible, but has winners");
    }
    std::string means = "solving the auction again";
    if (const std::optional<int> good = scarce_good()) {
      means = "counting the offers of " + detail::quote(auction_.book.goods[*good]);
    } else if (const auto optimum = solve_again(auction_, auction_.options.dp_steps); !optimum) {
      verdict_.message = "not refuted, but too large to be proved infeasible";
      return;
    } else if (is_possible(optimum->most)) {
      throw Refuted(fmt::format(
          "it claims that there is no allocation, but one has the value {}; if it was solved under "
          "rules, give them here too",
          narrow(optimum->most)));
    }
    verdict_.conclusion = Conclusion::infeasible;
    verdict_.message = "infeasible, proved by " + means;
  }

  void find(std::string finding) { verdict_.findings.push_back(std::move(finding)); }

  [[nodiscard]] Wide rounding(Wide magnitude) const {
    return auction_.rounding(magnitude, allocation_.bids.size());
  }

  void examine(std::span<const ClaimedWinner> winners) {
    allocation_ = registry_.check_winners(winners, claim_.value);
    verdict_.value =
        narrow(shown(allocation_.value, allocation_.doubt > 0 ? allocation_.magnitude : 0));
    registry_.check_units(claim_.unsold, "unsold", auction_.procures ? 0 : 1, allocation_.left);
    registry_.check_units(claim_.elsewhere, "elsewhere", auction_.procures ? 1 : 0,
                          allocation_.left);
    registry_.check_units(claim_.surplus, "surplus", -1, allocation_.left);
    const double reserve = auction_.options.reserve;
    find(fmt::format("It has {} that can win together, with value {}{}.",
                     detail::format_count(winners.size(), "real bid"), *verdict_.value,
                     reserve > 0 ? fmt::format(" at a reserve of {} a good", reserve) : ""));
    if (const std::optional<Wide> bound = claimed_bound();
        bound && (*bound < allocation_.value - allocation_.doubt ||
                  (is_claimed_optimal() && *bound > allocation_.value + allocation_.doubt))) {
      throw Refuted(fmt::format("its bound, {}, does not go with its status and its value, {}",
                                narrow(*bound), narrow(allocation_.value)));
    }
    discounts_ = discounts_in(auction_, claim_, allocation_);
    if (discounts_ && !is_claimed_optimal() && claim_.bound != claim_.value) {
      throw Refuted("it has payments for an allocation that it did not prove");
    }
    examine_alternatives();
  }

  void check_payments() {
    if (claim_.payment_rule == Payments::none) {
      if (!discounts_) return;
      find(
          "Each winner pays from the reserve to her bid. It names no payment_rule, so that these "
          "are the VCG or core payments is not proved.");
    } else if (discounts_) {
      const Discounts& discounts = *discounts_;
      check_also(verdict_, "payments",
                 [&] { find(check_rule(auction_, allocation_, discounts, claim_.payment_rule)); });
    } else if (is_claimed_optimal()) {
      check_also(verdict_, "payments", [&] { find(check_no_payments(auction_, allocation_)); });
    }
  }

  void examine_alternatives() const {
    std::set<decltype(CheckedAllocation::keys)> seen;
    Wide last = allocation_.value;
    for (const ClaimedAllocation& alternative : claim_.alternatives) {
      const std::size_t rank = seen.size() + 1;
      try {
        const CheckedAllocation allocation =
            registry_.check_winners(alternative.winners, alternative.value);
        const Wide doubt = std::max(allocation.doubt, allocation_.doubt);
        if (allocation.value > last + doubt || (rank == 1 && allocation.value < last - doubt)) {
          throw Refuted(fmt::format("its value, {}, is out of order", narrow(allocation.value)));
        }
        if (!seen.insert(allocation.keys).second) throw Refuted("it repeats an earlier one");
        last = allocation.value;
      } catch (const Refuted& refuted) {
        throw Refuted(fmt::format("alternative {}: {}", rank, refuted.what()));
      }
    }
  }

  [[nodiscard]] bool is_exact() const {
    return ceiling_ && ceiling_->whole && allocation_.doubt == 0;
  }

  /// Whether the ceiling shows that no allocation is worth more than this.
  [[nodiscard]] bool confirms(Wide bound) const {
    return ceiling_ && ceiling_->most - bound <= (is_exact() ? 0 : rounding(allocation_.magnitude));
  }

  [[nodiscard]] bool is_settled() const { return confirms(allocation_.value); }

  void set_ceiling(UpperBound ceiling, std::string_view means) {
    ceiling_ = ceiling;
    means_ = means;
    verdict_.bound = narrow(ceiling.most);
  }

  void use_prices() {
    const std::optional<UpperBound> bound =
        bound_by_prices(auction_, registry_.prices(claim_.prices));
    if (!bound) {
      find(fmt::format("Its prices were not checked: a pass would read more than {} values.",
                       auction_.options.pass_values));
      return;
    }
    set_ceiling(*bound, "its prices");
    find(fmt::format("Its prices and the bidders' surpluses give the bound {}.",
                     narrow(bound->most)));
  }

  void use_dp() {
    const std::optional<UpperBound> optimum = solve_again(auction_, auction_.options.dp_steps);
    if (!optimum) {
      find(
          fmt::format("It was not solved again, which is done for up to {} goods and {} steps, or "
                      "for less under units and rules.",
                      auction_.options.dp_bits, auction_.options.dp_steps));
      return;
    }
    set_ceiling(*optimum, "solving the auction again");
    find(fmt::format("A plain dynamic program finds the optimum {}.",
                     narrow(shown(optimum->most, optimum->whole ? 0 : std::abs(optimum->most)))));
    const Wide doubt =
        is_exact() && std::abs(optimum->most) < 0x1p53L
            ? 0
            : kBenefitOfDoubt * rounding(std::max(std::abs(optimum->most), allocation_.magnitude));
    const auto confront = [&](Wide most, std::string_view what) {
      if (optimum->most - most <= doubt) return;
      throw Refuted(
          fmt::format("it claims the {} {}, but an allocation has the value {}; if it was solved "
                      "with {}, other options for reading, or rules, give them here too",
                      what, narrow(most), narrow(optimum->most), detail::option_name("bids")));
    };
    if (is_claimed_optimal()) confront(allocation_.value, "optimum");
    if (const std::optional<Wide> bound = claimed_bound()) confront(*bound, "bound");
  }

  void conclude() {
    if (!is_claimed_optimal() && claim_.bound) {
      find(fmt::format("Its own bound, {}, was {}confirmed.", *claim_.bound,
                       confirms(narrow(*claim_.bound)) ? "" : "not "));
    }
    if (is_settled()) {
      verdict_.bound = verdict_.value;
      verdict_.conclusion = Conclusion::optimal;
      verdict_.message = say_proved(is_exact(), means_);
    } else {
      verdict_.message = say_unproved(ceiling_, allocation_.value, means_);
    }
  }

  const CheckedAuction& auction_;
  Registry registry_;
  const AuctionClaim& claim_;
  Verdict& verdict_;
  CheckedAllocation allocation_;
  std::optional<Discounts> discounts_;
  /// The lowest so far, and what gave it.
  std::optional<UpperBound> ceiling_;
  std::string_view means_;
};

}  // namespace

Verdict verify(const Auction& auction, const AuctionClaim& claim,
               const AuctionCheckOptions& options) {
  const detail::Book& book = detail::Book::of(auction);
  const CheckedAuction subject{book, options,
                               book.is_procurement(options.procure || claim.procures == true)};
  return judge([&](Verdict& verdict) {
    if (subject.procures && claim.procures == false) {
      throw Refuted("it is a sale's, and no procurement's");
    }
    AuctionCheck(subject, claim, verdict).run();
  });
}

}  // namespace coalix::reference
