#include "verify/checked_claim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <utility>

#include "base/text.hpp"

namespace coalix::reference {
namespace {

using detail::quote;

constexpr std::size_t kCoalitionsPerReport = 1 << 12;

/// Takes the names in one part of a result, which must name each agent once.
class NameCheck {
 public:
  explicit NameCheck(const CheckedGame& game) : game_(game) {
    for (int agent = 0; const std::string& name : game.names()) agents_.emplace(name, agent++);
  }

  void begin(std::string_view part) {
    part_ = part;
    seen_.assign(game_.agents(), false);
  }

  int enrol(const std::string& name) {
    const auto known = agents_.find(name);
    if (known == agents_.end()) {
      throw Refuted(
          fmt::format("its {} name {}, who is not an agent of the game", part_, quote(name)));
    }
    if (seen_[known->second]) {
      throw Refuted(fmt::format("its {} name {} twice", part_, quote(name)));
    }
    seen_[known->second] = true;
    return known->second;
  }

  MemberList enrol(const ClaimedCoalition& coalition) {
    if (coalition.members.empty()) throw Refuted("one of its coalitions is empty");
    MemberList members;
    for (const std::string& name : coalition.members) members.push_back(enrol(name));
    std::ranges::sort(members);
    return members;
  }

  void require_everyone() const {
    MemberList missing;
    for (int agent = 0; agent < game_.agents(); ++agent) {
      if (!seen_[agent]) missing.push_back(agent);
    }
    if (missing.empty()) return;
    throw Refuted(fmt::format("its {} leave out {}", part_, game_.spell(missing)));
  }

 private:
  const CheckedGame& game_;
  boost::unordered_flat_map<std::string_view, int> agents_;
  std::string_view part_;
  std::vector<bool> seen_;
};

std::vector<double> by_agent(const CheckedGame& game, const NamedAmounts& named,
                             std::string_view part, NameCheck& roll) {
  std::vector<double> amounts(game.agents());
  roll.begin(part);
  for (const auto& [name, amount] : named) amounts[roll.enrol(name)] = game.turned(amount);
  roll.require_everyone();
  return amounts;
}

/// Returns false if the coalition is not allowed.
bool add_to(CheckedPartition& appraisal, const CheckedGame& game, MemberList coalition) {
  const double value = game.value(coalition);
  if (value == kForbidden) return false;
  appraisal.value += value;
  appraisal.magnitude += game.magnitude(coalition);
  appraisal.whole = appraisal.whole && is_whole(value);
  appraisal.coalitions.push_back(std::move(coalition));
  return true;
}

/// Whether a number in the result is the value of these coalitions.
bool is_value_of(const CheckedGame& game, double stated, const CheckedPartition& actual) {
  const Wide tolerance =
      actual.whole && is_whole(stated) && actual.is_exact() ? 0 : game.rounding(actual.magnitude);
  return std::abs(game.turned(stated) - actual.value) <= tolerance;
}

void check_coalition(const CheckedGame& game, const MemberList& coalition,
                     std::optional<double> stated) {
  if (const auto objection = game.rules().objection(coalition)) {
    throw Refuted(fmt::format("{} {}", game.spell(coalition), *objection));
  }
  CheckedPartition actual;
  if (!add_to(actual, game, coalition)) {
    throw Refuted(fmt::format("the game forbids {}", game.spell(coalition)));
  }
  if (stated && !is_value_of(game, *stated, actual)) {
    throw Refuted(fmt::format("it gives {} the value {}, and the game gives it {}",
                              game.spell(coalition), *stated, game.turned(actual.value)));
  }
}

CheckedPartition check_partition(const CheckedGame& game,
                                 const std::vector<ClaimedCoalition>& coalitions,
                                 std::optional<double> stated, NameCheck& roll) {
  std::vector<MemberList> partition;
  roll.begin("coalitions");
  partition.reserve(coalitions.size());
  for (const ClaimedCoalition& coalition : coalitions) partition.push_back(roll.enrol(coalition));
  roll.require_everyone();
  if (const auto objection = game.rules().objection_to_count(partition.size())) {
    throw Refuted("it " + *objection);
  }
  CheckedPartition actual;
  for (std::size_t i = 0; i < partition.size(); ++i) {
    if (i % kCoalitionsPerReport == 0) game.options().progress(0);
    check_coalition(game, partition[i], coalitions[i].value);
    add_to(actual, game, std::move(partition[i]));
  }
  if (stated && !is_value_of(game, *stated, actual)) {
    throw Refuted(fmt::format("it states the value {}, and its coalitions add up to {}", *stated,
                              game.turned(actual.value)));
  }
  return actual;
}

bool beats(const CheckedGame& game, const CheckedPartition& a, const CheckedPartition& b) {
  const bool exact = a.whole && b.whole && a.is_exact() && b.is_exact();
  return a.value - b.value > (exact ? 0 : game.rounding(a.magnitude + b.magnitude));
}

void check_alternatives(const CheckedGame& game, const Claim& claim, const CheckedPartition& best,
                        NameCheck& roll) {
  std::map<std::vector<MemberList>, std::size_t> numbers;
  CheckedPartition previous = best;
  for (const ClaimedPartition& alternative : claim.alternatives) {
    const std::size_t number = numbers.size() + 1;
    try {
      CheckedPartition actual =
          check_partition(game, alternative.coalitions, alternative.value, roll);
      if (number == 1 && (beats(game, actual, best) || beats(game, best, actual))) {
        throw Refuted(fmt::format("it has the value {}, and the result's own partition {}",
                                  game.turned(actual.value), game.turned(best.value)));
      }
      if (beats(game, actual, previous)) throw Refuted("it is better than the one before");
      std::ranges::sort(actual.coalitions);
      const auto [first, is_new] = numbers.emplace(actual.coalitions, number);
      if (!is_new) throw Refuted(fmt::format("it repeats alternative {}", first->second));
      previous = std::move(actual);
    } catch (const Refuted& refuted) {
      throw Refuted(fmt::format("as for alternative {}, {}", number, refuted.what()));
    }
    game.options().progress(0);
  }
}

void check_bound(const CheckedGame& game, const Claim& claim, const CheckedPartition& partition) {
  const double total = game.turned(partition.value);
  if (!claim.bound || is_value_of(game, *claim.bound, partition)) return;
  if (game.turned(*claim.bound) < partition.value) {
    throw Refuted(
        fmt::format("its own partition, at {}, beats its bound of {}", total, *claim.bound));
  }
  if (claim.kind == ClaimKind::optimal) {
    throw Refuted(fmt::format("it claims an optimum, but its bound of {} is not its value, {}",
                              *claim.bound, total));
  }
}

void check_values_alone(const CheckedGame& game, const NamedAmounts& alone, NameCheck& roll) {
  roll.begin("values alone");
  for (const auto& [name, value] : alone) check_coalition(game, {roll.enrol(name)}, value);
}

Shares shares_of(const CheckedGame& game, const Claim& claim, NameCheck& roll) {
  Shares shares{.rule = claim.payoff_rule, .epsilon = claim.epsilon, .stable = claim.stable};
  if (shares.rule == Payoffs::none) return {.are_unnamed = claim.payoffs.has_value()};
  if (claim.payoffs) shares.payoffs = by_agent(game, *claim.payoffs, "payoffs", roll);
  if (claim.blocking) {
    roll.begin("blocking coalition's members");
    shares.blocking = roll.enrol(*claim.blocking);
    check_coalition(game, *shares.blocking, claim.blocking->value);
  }
  if (claim.tempted) {
    roll.begin("tempted coalition's members");
    shares.tempted = roll.enrol(*claim.tempted);
    check_coalition(game, *shares.tempted, claim.tempted->value);
    if (!claim.excess) throw Refuted("it gives its tempted coalition no excess");
    shares.excess = *claim.excess;
  }
  if (claim.alone) check_values_alone(game, *claim.alone, roll);
  shares.are_sampled = claim.is_sampled;
  return shares;
}

}  // namespace

std::optional<CheckedPartition> appraise(const CheckedGame& game,
                                         std::vector<MemberList> partition) {
  if (game.rules().objection_to_count(partition.size())) return std::nullopt;
  CheckedPartition appraisal;
  for (MemberList& coalition : partition) {
    if (!add_to(appraisal, game, std::move(coalition))) return std::nullopt;
  }
  return appraisal;
}

CheckedClaim examine(const CheckedGame& game, const Claim& claim) {
  if (claim.agents && *claim.agents != game.agents()) {
    throw Refuted(
        fmt::format("it counts {} agents, and the game has {}", *claim.agents, game.agents()));
  }
  NameCheck roll(game);
  CheckedClaim statement{
      .kind = claim.kind, .shares = shares_of(game, claim, roll), .is_shared = claim.is_shared};
  if (!claim.prices.empty()) statement.prices = by_agent(game, claim.prices, "prices", roll);
  if (claim.bound) statement.bound = game.turned(*claim.bound);

  // An empty list is a partition only of no agents.
  const bool empty_is_none = game.agents() > 0 || claim.kind == ClaimKind::infeasible;
  if (!claim.coalitions || (claim.coalitions->empty() && empty_is_none)) {
    if (claim.is_shared && claim.kind != ClaimKind::unfinished) {
      throw Refuted("it shares no partition");
    }
    if (claim.kind == ClaimKind::optimal || claim.value || !claim.alternatives.empty()) {
      throw Refuted("it claims a value or an optimum, but holds no partition");
    }
    return statement;
  }
  if (claim.kind == ClaimKind::infeasible && !claim.is_shared) {
    throw Refuted("it calls the game infeasible, but holds a partition");
  }
  const CheckedPartition& partition =
      statement.partition.emplace(check_partition(game, *claim.coalitions, claim.value, roll));
  check_bound(game, claim, partition);
  check_alternatives(game, claim, partition, roll);
  statement.alternatives = claim.alternatives.size();
  return statement;
}

}  // namespace coalix::reference
