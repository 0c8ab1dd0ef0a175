// Every bound here is the check's own, and holds whatever the result says. Tolerances come from the
// partitions' values alone, so that no choice of prices can widen one into a proof.
#include "verify/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "model/pair_weights.hpp"
#include "verify/checked_claim.hpp"
#include "verify/payoffs.hpp"
#include "verify/solve_again.hpp"
#include "verify/surplus.hpp"

namespace coalix::reference {
namespace {

using detail::format_count;

/// A result does not say what rules it was solved under.
std::string hint_at_rules() {
  return fmt::format("if it was solved with {} or other rules, give them all here too",
                     detail::option_name("max_size"));
}

/// Comes down to the next value that a partition could have.
UpperBound floored(const CheckedGame& game, UpperBound ceiling) {
  if (!is_possible(ceiling.most)) return ceiling;
  if (ceiling.whole) return {std::floor(ceiling.most), true};
  if (!game.has_whole_weights()) return ceiling;
  // Values are whole numbers over the divisor, but for the rounding of that division.
  const Wide divisor = game.source().pair_weights()->divisor();
  const Wide all = game.magnitude(members_of(first_agents(game.agents())));
  if (!std::isfinite(all)) return ceiling;
  return {
      std::min(ceiling.most, std::floor((ceiling.most + game.rounding(all)) * divisor) / divisor),
      false};
}

class Check {
 public:
  Check(const CheckedGame& game, CheckedClaim statement, Verdict& verdict)
      : game_(game), claim_(std::move(statement)), verdict_(verdict) {}

  /// Throws Refuted.
  void run() {
    if (claim_.partition) report_partition(*claim_.partition);
    if (claim_.is_shared) {
      conclude_shared();
    } else {
      check_optimum();
    }
    if (claim_.shares.are_unnamed) {
      find("It names no payoff_rule, so its payoffs were not checked.");
    }
    if (claim_.shares.rule == Payoffs::none) return;
    check_also(verdict_, "payoffs", [&] { check_payoffs(game_, claim_, verdict_.findings); });
    if (claim_.is_shared && verdict_.conclusion == Conclusion::valid) {
      verdict_.message = "not refuted, but its payoffs are not proved";
    }
  }

 private:
  /// What holds unless the check of the payoffs says otherwise.
  void conclude_shared() {
    const Shares& shares = claim_.shares;
    if (shares.rule == Payoffs::none) throw Refuted("it is shared, but names no payoff_rule");
    find("It only shares that partition out, so no optimum was checked.");
    if (claim_.kind == ClaimKind::unfinished) return;
    if (shares.payoffs.has_value() != (claim_.kind == ClaimKind::optimal)) {
      throw Refuted("its status and its payoffs do not go together");
    }
    verdict_.conclusion = shares.payoffs ? Conclusion::optimal : Conclusion::infeasible;
    verdict_.message =
        shares.payoffs ? "right in its payoffs" : "right that there are no such payoffs";
  }

  void check_optimum() {
    const bool small = game_.agents() <= limits().dp_agents;
    if (!claim_.prices.empty()) {
      use_prices();
    } else if (!small && claim_.kind == ClaimKind::infeasible) {
      count_sizes();
    } else if (!small && !game_.goes_by_members()) {
      find(fmt::format("It has no prices, which {} would give.",
                       detail::option_with("method", "prune")));
    }
    if (!is_settled() && small) use_dp();
    if (!is_settled() && !small) {
      try_plain_partitions();
      find(fmt::format("It was not solved again, which is done for up to {} agents.",
                       limits().dp_agents));
    }
    if (claim_.alternatives > 1) {
      find(
          fmt::format("Its {} alternatives are valid, distinct and in order. That no other "
                      "partition ranks among them is not proved.",
                      claim_.alternatives));
    }
    conclude();
  }

  [[nodiscard]] const CheckLimits& limits() const { return game_.options().limits; }
  [[nodiscard]] std::string_view noun() const {
    return game_.options().minimize ? "cost" : "value";
  }

  void find(std::string finding) { verdict_.findings.push_back(std::move(finding)); }

  void report_partition(const CheckedPartition& partition) {
    verdict_.value =
        shown(game_.turned(partition.value), partition.whole ? 0 : partition.magnitude);
    find(fmt::format("It partitions the agents into {}, with {} {}.",
                     format_count(partition.coalitions.size(), "allowed coalition"), noun(),
                     *verdict_.value));
  }

  [[nodiscard]] bool is_exact() const {
    return ceiling_ && ceiling_->whole && (!claim_.partition || claim_.partition->is_exact());
  }

  /// Whether the ceiling shows that no partition is worth more than this.
  [[nodiscard]] bool confirms(Wide bound) const {
    const Wide magnitude = claim_.partition ? claim_.partition->magnitude : std::abs(bound);
    return ceiling_ && ceiling_->most - bound <= (is_exact() ? 0 : game_.rounding(magnitude));
  }

  [[nodiscard]] bool is_infeasible() const { return ceiling_ && !is_possible(ceiling_->most); }

  [[nodiscard]] bool is_settled() const {
    return claim_.partition ? confirms(claim_.partition->value) : is_infeasible();
  }

  void lower_ceiling(UpperBound ceiling, std::string_view means) {
    ceiling = floored(game_, ceiling);
    if (ceiling_ && ceiling_->most < ceiling.most) return;
    ceiling_ = ceiling;
    means_ = means;
    if (is_possible(ceiling.most)) verdict_.bound = game_.turned(ceiling.most);
  }

  /// Says why, if the game is too large.
  std::optional<LossSummary> try_summary(std::span<const double> prices) try {
    return summarise_losses(game_, prices, Aim::bound);
  } catch (const PastLimits& reason) {
    find(fmt::format("The other coalitions were not checked: {}.", reason.what()));
    return std::nullopt;
  }

  void check_covered(const MemberList& coalition) const {
    Wide price = 0;
    for (const int agent : coalition) price += claim_.prices[agent];
    const Wide magnitude = magnitude_of(claim_.prices) + game_.magnitude(coalition);
    const double value = game_.value(coalition);
    if (value - price <= kBenefitOfDoubt * game_.rounding(magnitude)) return;
    throw Refuted(fmt::format("{} beats its members' prices, with a {} of {} against {}; {}",
                              game_.spell(coalition), noun(), game_.turned(value),
                              game_.turned(price), hint_at_rules()));
  }

  void use_prices() {
    const std::optional<LossSummary> found = try_summary(claim_.prices);
    if (!found) return;
    for (const MemberList& coalition : found->closest) check_covered(coalition);
    lower_ceiling(found->ceiling, "its prices");
    find(fmt::format(
        "No allowed coalition beats its members' prices{}.",
        verdict_.bound ? fmt::format(", which give the bound {}", *verdict_.bound) : ""));
    if (!is_settled() && (game_.options().min_coalitions || game_.options().max_coalitions)) {
      find("With a limit on the number of coalitions prices still bound, but may not be tight.");
    }
  }

  /// Without prices a pass still shows who has no coalition, and which sizes there are.
  void count_sizes() {
    if (const auto found = try_summary(std::vector<double>(game_.agents()))) {
      lower_ceiling(found->ceiling, "a pass over the values");
    }
  }

  void use_dp() {
    PlainOptimum solution = solve_again(game_);
    lower_ceiling(solution.ceiling, "solving the game again");
    if (!is_possible(solution.ceiling.most)) return;
    if (const auto best = appraise(game_, std::move(solution.partition))) {
      find(fmt::format("A plain dynamic program finds the optimum {}.",
                       shown(game_.turned(best->value), best->whole ? 0 : best->magnitude)));
      confront(*best);
    }
  }

  void try_plain_partitions() const {
    const MemberList everyone = game_.everyone();
    std::vector<MemberList> singletons(game_.agents());
    for (const int agent : everyone) singletons[agent].push_back(agent);
    for (const auto& partition : {singletons, {everyone}}) {
      if (const auto rival = appraise(game_, partition)) confront(*rival);
    }
  }

  /// Throws Refuted if the claim says that there can be no such partition.
  void confront(const CheckedPartition& rival) const {
    const auto refute = [&](std::string_view claim) {
      std::vector<std::string> coalitions;
      coalitions.reserve(rival.coalitions.size());
      for (const MemberList& members : rival.coalitions) coalitions.push_back(game_.spell(members));
      throw Refuted(fmt::format("it claims {}, but {} has the {} {}; {}", claim,
                                fmt::join(coalitions, " "), noun(), game_.turned(rival.value),
                                hint_at_rules()));
    };
    if (claim_.kind == ClaimKind::infeasible) refute("that there is no partition");
    const Wide magnitude =
        std::max(rival.magnitude, claim_.partition ? claim_.partition->magnitude : 0);
    const Wide doubt = kBenefitOfDoubt * game_.rounding(magnitude);
    if (claim_.kind == ClaimKind::optimal && claim_.partition &&
        rival.value - claim_.partition->value > (is_exact() && rival.is_exact() ? 0 : doubt)) {
      refute(fmt::format("the optimum {}", game_.turned(claim_.partition->value)));
    }
    if (claim_.bound && rival.value - *claim_.bound > doubt) {
      refute(fmt::format("the bound {}", game_.turned(*claim_.bound)));
    }
  }

  void conclude() {
    const auto end_with = [&](Conclusion conclusion, std::string message) {
      verdict_.conclusion = conclusion;
      verdict_.message = std::move(message);
    };
    if (claim_.kind == ClaimKind::unfinished && claim_.bound) {
      find(fmt::format("Its own bound, {}, was {}confirmed.", game_.turned(*claim_.bound),
                       confirms(*claim_.bound) ? "" : "not "));
    }
    if (claim_.kind == ClaimKind::infeasible && is_infeasible()) {
      end_with(Conclusion::infeasible,
               fmt::format("right that the game is infeasible, proved by {}", means_));
    } else if (claim_.kind == ClaimKind::infeasible) {
      end_with(Conclusion::valid, "not refuted, but the game was not proved infeasible");
    } else if (!claim_.partition) {
      end_with(Conclusion::valid, is_infeasible()
                                      ? "not refuted, and holds no partition: the game has none"
                                      : "not refuted, but holds no partition");
    } else if (is_settled()) {
      verdict_.bound = verdict_.value;
      end_with(Conclusion::optimal, say_proved(is_exact(), means_));
    } else {
      end_with(Conclusion::valid, say_unproved(ceiling_, claim_.partition->value, means_));
    }
  }

  const CheckedGame& game_;
  CheckedClaim claim_;
  Verdict& verdict_;
  /// The lowest so far, and what gave it.
  std::optional<UpperBound> ceiling_;
  std::string_view means_;
};

}  // namespace

Verdict verify(const Game& game, const Claim& claim, const VerifyOptions& options) {
  const CheckedGame subject(game, options);
  return judge([&](Verdict& verdict) { Check(subject, examine(subject, claim), verdict).run(); });
}

}  // namespace coalix::reference
