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

double narrow(Wide number) { return static_cast<double>(number); }

class AuctionCheck {
 public:
  AuctionCheck(const CheckedAuction& sale, const AuctionClaim& claim, Verdict& verdict)
      : sale_(sale), registry_(sale), claim_(claim), verdict_(verdict) {}

  /// Throws Refuted.
  void run() {
    if (claim_.kind == ClaimKind::infeasible) {
      throw Refuted("it claims that there is no allocation, but goods may stay unsold");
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
  }

 private:
  [[nodiscard]] bool is_claimed_optimal() const { return claim_.kind == ClaimKind::optimal; }

  void find(std::string finding) { verdict_.findings.push_back(std::move(finding)); }

  [[nodiscard]] Wide rounding(Wide magnitude) const {
    return sale_.rounding(magnitude, award_.bids.size());
  }

  void examine(std::span<const ClaimedWinner> winners) {
    award_ = registry_.award(winners, claim_.value);
    verdict_.value = shown(award_.value, award_.doubt > 0 ? award_.magnitude : 0);
    const double reserve = sale_.options.reserve;
    find(fmt::format("It has {} that can win together, with value {}{}.",
                     detail::format_count(winners.size(), "real bid"), *verdict_.value,
                     reserve > 0 ? fmt::format(" at a reserve of {} a good", reserve) : ""));
    if (claim_.bound && (*claim_.bound < award_.value - award_.doubt ||
                         (is_claimed_optimal() && *claim_.bound > award_.value + award_.doubt))) {
      throw Refuted(fmt::format("its bound, {}, does not go with its status and its value, {}",
                                *claim_.bound, narrow(award_.value)));
    }
    discounts_ = discounts_in(sale_, claim_, award_);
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
                 [&] { find(check_rule(sale_, award_, discounts, claim_.payment_rule)); });
    } else if (is_claimed_optimal()) {
      throw Refuted("it names a payment_rule, but has no payments");
    }
  }

  void examine_alternatives() const {
    std::set<decltype(CheckedAllocation::keys)> seen;
    Wide last = award_.value;
    for (const ClaimedAllocation& alternative : claim_.alternatives) {
      const std::size_t rank = seen.size() + 1;
      try {
        const CheckedAllocation award = registry_.award(alternative.winners, alternative.value);
        const Wide doubt = std::max(award.doubt, award_.doubt);
        if (award.value > last + doubt || (rank == 1 && award.value < last - doubt)) {
          throw Refuted(fmt::format("its value, {}, is out of order", narrow(award.value)));
        }
        if (!seen.insert(award.keys).second) throw Refuted("it repeats an earlier one");
        last = award.value;
      } catch (const Refuted& refuted) {
        throw Refuted(fmt::format("alternative {}: {}", rank, refuted.what()));
      }
    }
  }

  [[nodiscard]] bool is_exact() const { return ceiling_ && ceiling_->whole && award_.doubt == 0; }

  /// Whether the ceiling shows that no allocation is worth more than this.
  [[nodiscard]] bool confirms(Wide bound) const {
    return ceiling_ && ceiling_->most - bound <= (is_exact() ? 0 : rounding(award_.magnitude));
  }

  [[nodiscard]] bool is_settled() const { return confirms(award_.value); }

  void set_ceiling(UpperBound ceiling, std::string_view means) {
    ceiling_ = ceiling;
    means_ = means;
    verdict_.bound = narrow(ceiling.most);
  }

  void use_prices() {
    const std::optional<UpperBound> bound = bound_by_prices(sale_, registry_.prices(claim_.prices));
    if (!bound) {
      find(fmt::format("Its prices were not checked: a pass would read more than {} values.",
                       sale_.options.pass_values));
      return;
    }
    set_ceiling(*bound, "its prices");
    find(fmt::format("Its prices and the bidders' surpluses give the bound {}.",
                     narrow(bound->most)));
  }

  void use_dp() {
    const std::optional<UpperBound> optimum = solve_again(sale_, sale_.options.dp_steps);
    if (!optimum) {
      find(fmt::format("It was not solved again, which is done for up to {} goods and {} steps.",
                       sale_.options.dp_bits, sale_.options.dp_steps));
      return;
    }
    set_ceiling(*optimum, "solving the auction again");
    find(fmt::format("A plain dynamic program finds the optimum {}.",
                     shown(optimum->most, optimum->whole ? 0 : optimum->most)));
    const Wide doubt = is_exact() && optimum->most < 0x1p53L
                           ? 0
                           : kBenefitOfDoubt * rounding(std::max(optimum->most, award_.magnitude));
    const auto confront = [&](Wide most, std::string_view what) {
      if (optimum->most - most <= doubt) return;
      throw Refuted(
          fmt::format("it claims the {} {}, but an allocation has the value {}; if it was solved "
                      "with {} or other options for reading, give them here too",
                      what, narrow(most), narrow(optimum->most), detail::option_name("bids")));
    };
    if (is_claimed_optimal()) confront(award_.value, "optimum");
    if (claim_.bound) confront(*claim_.bound, "bound");
  }

  void conclude() {
    if (!is_claimed_optimal() && claim_.bound) {
      find(fmt::format("Its own bound, {}, was {}confirmed.", *claim_.bound,
                       confirms(*claim_.bound) ? "" : "not "));
    }
    if (is_settled()) {
      verdict_.bound = verdict_.value;
      verdict_.conclusion = Conclusion::optimal;
      verdict_.message = say_proved(is_exact(), means_);
    } else {
      verdict_.message = say_unproved(ceiling_, award_.value, means_);
    }
  }

  const CheckedAuction& sale_;
  Registry registry_;
  const AuctionClaim& claim_;
  Verdict& verdict_;
  CheckedAllocation award_;
  std::optional<Discounts> discounts_;
  /// The lowest so far, and what gave it.
  std::optional<UpperBound> ceiling_;
  std::string_view means_;
};

}  // namespace

Verdict verify(const Auction& auction, const AuctionClaim& claim,
               const AuctionCheckOptions& options) {
  const CheckedAuction sale{detail::Book::of(auction), options};
  return judge([&](Verdict& verdict) { AuctionCheck(sale, claim, verdict).run(); });
}

}  // namespace coalix::reference
