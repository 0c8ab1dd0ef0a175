#include "verify/payoffs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/layouts/rank.hpp>
#include <optional>

#include "base/text.hpp"
#include "model/pair_weights.hpp"
#include "verify/kohlberg.hpp"
#include "verify/surplus.hpp"

namespace coalix::reference {
namespace {

/// A result has no Shapley values for a larger coalition, unless its game is of pair weights.
constexpr std::size_t kLargestShapleyCoalition = 32;

/// However large payoffs are, a proof allows them no more error than the first share of the amounts
/// at stake, plus the second of 1 or of a smaller partition's size.
constexpr Wide kCoarsestProof = 2e-9L;
constexpr Wide kNegligible = 2e-5L;

/// Nor has it the nucleolus of more agents with pair weights, unless their coalitions are few.
constexpr int kMostNucleolusPairAgents = 44;

bool has_large_coalition(const CheckedPartition& partition) {
  return std::ranges::any_of(partition.coalitions, [](const MemberList& members) {
    return members.size() > kLargestShapleyCoalition;
  });
}

struct Shapley {
  std::vector<Wide> shares;
  /// Of the terms that make up a share.
  Wide magnitude = 0;
};

Shapley shapley_of_pairs(const CheckedGame& game, const MemberList& members) {
  const detail::PairWeights& pairs = *game.source().pair_weights();
  Shapley shapley{.shares = {}, .magnitude = game.magnitude(members)};
  for (const int a : members) {
    Wide sum = 0;
    for (const int b : members) sum += Wide{pairs.weight(a, b)} / (a == b ? 1 : 2);
    shapley.shares.push_back(sign_of(game.sense()) * sum / pairs.divisor());
  }
  return shapley;
}

/// A member gains v(S) if she comes last of S, and loses it if she comes next after S. Nothing if a
/// subset has no value.
std::optional<Shapley> shapley_of_subsets(const CheckedGame& game, const MemberList& members) {
  constexpr Mask kSubsetsPerReport = 1 << 14;
  const int count = static_cast<int>(members.size());
  std::vector<Wide> chance(count + 1);  // that just a certain set of so many comes before her
  for (int size = 0; size < count; ++size) {
    chance[size] = 1 / (Wide{1} * count * detail::binomial(count - 1, size));
  }

  Shapley shapley{std::vector<Wide>(count)};
  Wide losses = 0;
  MemberList subset;
  for (Mask places = 1; places < bit(count); ++places) {
    if (places % kSubsetsPerReport == 1) game.options().progress(std::ldexp(places, -count));
    subset.clear();
    for (Mask rest = places; rest != 0; rest &= rest - 1) {
      subset.push_back(members[lowest_agent(rest)]);
    }
    const double value = game.value(subset);
    if (value == kForbidden) return std::nullopt;
    const Wide term = (chance[subset.size() - 1] + chance[subset.size()]) * value;
    for (Mask rest = places; rest != 0; rest &= rest - 1) {
      shapley.shares[lowest_agent(rest)] += term;
    }
    losses += chance[subset.size()] * value;
    shapley.magnitude += std::abs(term);
  }
  for (Wide& share : shapley.shares) share -= losses;
  return shapley;
}

/// Shapley values use the values before the rules, unless they are costly. Nothing if some
/// coalition has none.
std::optional<std::vector<Shapley>> shapley_values(const CheckedGame& ruled,
                                                   const CheckedPartition& partition) {
  const VerifyOptions& options = ruled.options();
  const VerifyOptions no_rules{.minimize = options.minimize, .progress = options.progress};
  const CheckedGame game(ruled, ruled.source().is_costly() ? options : no_rules);
  const bool of_pairs = game.source().pair_weights() != nullptr;
  if (!of_pairs && has_large_coalition(partition)) return std::nullopt;
  std::vector<Shapley> all;
  double subsets = 0;
  for (const MemberList& members : partition.coalitions) {
    if (of_pairs) {
      all.push_back(shapley_of_pairs(game, members));
      continue;
    }
    subsets += static_cast<double>(bit(static_cast<int>(members.size())));
    if (subsets > std::ldexp(1, options.limits.shapley_bits)) {
      throw PastLimits(fmt::format("Shapley values would take more than 2^{} values, its limit",
                                   options.limits.shapley_bits));
    }
    std::optional<Shapley> shapley = shapley_of_subsets(game, members);
    if (!shapley) return std::nullopt;
    all.push_back(*std::move(shapley));
  }
  return all;
}

bool has_too_little_to_share(const CheckedGame& game, const MemberList& coalition) {
  Wide alone = 0;
  for (const int agent : coalition) {
    const double value = game.value(MemberList{agent});
    if (value == kForbidden) return false;
    alone += value;
  }
  return alone > game.value(coalition);
}

class PayoffCheck {
 public:
  PayoffCheck(const CheckedGame& game, const CheckedPartition& partition,
              std::span<const double> payoffs)
      : game_(game),
        partition_(partition),
        payoffs_(payoffs),
        magnitude_(partition.magnitude + magnitude_of(payoffs)) {}

  void check_sums() {
    for (const MemberList& members : partition_.coalitions) {
      Wide magnitude = game_.magnitude(members);
      for (const int agent : members) magnitude += std::abs(payoffs_[agent]);
      if (is_nothing(std::abs(excess(members)), doubt(members.size(), magnitude),
                     game_.magnitude(members))) {
        continue;
      }
      throw Refuted(fmt::format("the payoffs of {} add up to {}, not to its own {}", spell(members),
                                game_.turned(game_.value(members) - excess(members)),
                                game_.turned(game_.value(members))));
    }
  }

  void check_shapley() {
    const auto values = shapley_values(game_, partition_);
    if (!values) {
      throw Refuted("it has Shapley values, but some coalition of its partition has none");
    }
    for (std::size_t c = 0; c < values->size(); ++c) {
      const MemberList& members = partition_.coalitions[c];
      const auto& [shares, magnitude] = (*values)[c];
      Wide own = 0;
      for (const Wide share : shares) own += std::abs(share);
      for (std::size_t i = 0; i < members.size(); ++i) {
        const double payoff = payoffs_[members[i]];
        if (is_nothing(std::abs(payoff - shares[i]), doubt(members.size(), magnitude + own),
                       std::abs(shares[i]) + game_.magnitude(members))) {
          continue;
        }
        throw Refuted(fmt::format("it gives {} the payoff {}, and her Shapley value is {}",
                                  name_of(members[i]), game_.turned(payoff),
                                  shown(game_.turned(shares[i]), magnitude)));
      }
    }
  }

  void check_alone() {
    for (int agent = 0; agent < game_.agents(); ++agent) {
      const double alone = game_.value(MemberList{agent});
      if (alone == kForbidden ||
          is_nothing(Wide{alone} - payoffs_[agent], doubt(1, std::abs(alone)), std::abs(alone))) {
        continue;
      }
      throw Refuted(
          fmt::format("it gives {} the payoff {}, which is worse than the {} that she has alone",
                      name_of(agent), game_.turned(payoffs_[agent]), game_.turned(alone)));
    }
  }

  void check_claims(const Shares& claim) {
    const double epsilon = claim.epsilon.value_or(0);
    if (claim.stable != !claim.blocking || (epsilon > 0) != claim.blocking.has_value()) {
      throw Refuted("its epsilon, stable and blocking do not go together");
    }
    if (claim.blocking) check_gain(*claim.blocking, epsilon);
    if (!claim.epsilon && partition_.coalitions.size() > 1) {
      throw Refuted("it claims that epsilon has no floor, but its own coalitions would gain 0");
    }
  }

  /// That no coalition would gain more by leaving than the claim lets it.
  void check_tempted(const Shares& claim) {
    if (claim.tempted) check_gain(*claim.tempted, claim.excess);
    std::vector<MemberList> rivals = summarise_losses(game_, payoffs_, Aim::most_surplus).closest;
    std::erase_if(rivals,
                  [&](const MemberList& rival) { return std::ssize(rival) == game_.agents(); });
    const MemberList all = game_.everyone();
    if (may_all_leave(game_, partition_) && game_.value(all) != kForbidden) rivals.push_back(all);
    if (rivals.empty()) return;
    const MemberList& keenest = *std::ranges::max_element(
        rivals, {}, [&](const MemberList& rival) { return excess(rival); });
    const auto require_most = [&](double most) {
      if (is_same_gain(keenest, most)) return;
      throw Refuted(fmt::format(
          "it claims that no coalition would gain more than {} by leaving, but the most "
          "is {}, for {}",
          most, gain(keenest), spell(keenest)));
    };
    if (claim.rule != Payoffs::shapley && (claim.epsilon || excess(keenest) > 0)) {
      require_most(claim.epsilon.value_or(0));
    }
    if (claim.tempted) require_most(claim.excess);
  }

  void check_by_transfers(const Shares& claim) {
    const Wide rounding = doubt(payoffs_.size(), magnitude_);
    if (claim.rule == Payoffs::nucleolus) {
      check_nucleolus(game_, partition_, payoffs_, rounding);
    } else {
      check_core_point(game_, partition_, payoffs_, claim.epsilon, rounding);
    }
    is_nothing(rounding, rounding, partition_.magnitude);
  }

  /// Call it last, since a fault that is found later counts for more.
  void require_precision() const {
    if (blurred_) {
      throw PastLimits(
          "they are too large, beside their coalitions' values, for rounding to allow that");
    }
  }

 private:
  [[nodiscard]] std::string spell(const MemberList& members) const {
    return detail::format_some_agents(members, game_.names());
  }
  [[nodiscard]] std::string name_of(int agent) const { return detail::quote(game_.names()[agent]); }

  [[nodiscard]] Wide excess(const MemberList& coalition) const {
    Wide excess = game_.value(coalition);
    for (const int agent : coalition) excess -= payoffs_[agent];
    return excess;
  }

  [[nodiscard]] double gain(const MemberList& coalition) const {
    return shown(excess(coalition), magnitude_);
  }

  /// What rounding may do to so many payoffs, which were all solved for together.
  static Wide doubt(std::size_t payoffs, Wide magnitude) {
    return kBenefitOfDoubt * 4 * (payoffs + 2) * 0x1p-53L * std::max<Wide>(magnitude, 0x1p-1000L);
  }

  bool is_nothing(Wide error, Wide doubt, Wide at_stake) {
    const Wide unit = partition_.magnitude > 0 ? std::min<Wide>(partition_.magnitude, 1) : 1;
    blurred_ = blurred_ || error > kCoarsestProof * at_stake + kNegligible * unit;
    return error <= doubt;
  }

  bool is_same_gain(const MemberList& coalition, double claimed) {
    const Wide magnitude = magnitude_ + game_.magnitude(coalition);
    return is_nothing(std::abs(excess(coalition) - claimed), doubt(coalition.size(), magnitude),
                      partition_.magnitude);
  }

  void check_gain(const MemberList& coalition, double claimed) {
    if (is_same_gain(coalition, claimed)) return;
    throw Refuted(fmt::format("it claims that {} would gain {} by leaving, but that is {}",
                              spell(coalition), claimed, gain(coalition)));
  }

  const CheckedGame& game_;
  const CheckedPartition& partition_;
  std::span<const double> payoffs_;
  Wide magnitude_;
  bool blurred_ = false;
};

bool is_too_large_to_share(const CheckedGame& game, const CheckedPartition& partition,
                           Payoffs rule) {
  const bool of_pairs = game.source().pair_weights() != nullptr;
  if (rule == Payoffs::shapley) return !of_pairs && has_large_coalition(partition);
  return game.goes_by_members() ||
         (of_pairs && rule == Payoffs::nucleolus && game.agents() > kMostNucleolusPairAgents);
}

void check_absence(const CheckedGame& game, const CheckedPartition& partition, Payoffs rule) {
  const auto is_short = [&](const MemberList& coalition) {
    return has_too_little_to_share(game, coalition);
  };
  if (rule == Payoffs::shapley ? shapley_values(game, partition).has_value()
                               : std::ranges::none_of(partition.coalitions, is_short)) {
    throw Refuted("it names a payoff_rule and has no payoffs, though they exist");
  }
}

}  // namespace

void check_payoffs(const CheckedGame& game, const CheckedClaim& claim,
                   std::vector<std::string>& findings) {
  const Shares& shares = claim.shares;
  if (!claim.partition || (!shares.payoffs && claim.kind == ClaimKind::unfinished)) {
    if (shares.payoffs) throw Refuted("it has payoffs, but no partition");
    return;
  }
  if (!shares.payoffs && is_too_large_to_share(game, *claim.partition, shares.rule)) {
    if (claim.is_shared) throw PastLimits("it has none, and the game is too large to tell why");
    findings.emplace_back("It has no payoffs, and the game is past the limits for them.");
    return;
  }
  if (!shares.payoffs) {
    check_absence(game, *claim.partition, shares.rule);
    findings.emplace_back("It is right that there are no such payoffs.");
    return;
  }
  if (game.agents() == 0) return;
  PayoffCheck check(game, *claim.partition, *shares.payoffs);
  check.check_sums();
  if (shares.rule == Payoffs::shapley) {
    if (!shares.are_sampled) check.check_shapley();
    if (shares.tempted) check.check_tempted(shares);
    if (shares.are_sampled) throw PastLimits("they are estimates, which add up as they should");
    check.require_precision();
    findings.emplace_back("Its payoffs are the Shapley values within its coalitions.");
    return;
  }
  check.check_alone();
  findings.emplace_back("Each coalition shares its own value, and nobody is worse off than alone.");
  check.check_claims(shares);
  check.check_tempted(shares);
  // A stored result of solve may hold any point of the least core.
  if (shares.rule == Payoffs::nucleolus || claim.is_shared) {
    check.check_by_transfers(shares);
    check.require_precision();
    findings.emplace_back(
        shares.rule == Payoffs::nucleolus
            ? "Its payoffs are the nucleolus, by Kohlberg's criterion."
            : "Its epsilon is least, and its payoffs are the nearest such to the fair shares.");
    return;
  }
  check.require_precision();
  findings.push_back(shares.blocking
                         ? fmt::format("No coalition would gain more than {} by leaving. That no "
                                       "other payoffs make it less is not proved.",
                                       shares.epsilon.value_or(0))
                         : "No coalition would gain by leaving.");
}

}  // namespace coalix::reference
