#include "reference/statement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"

namespace coalix::reference {
namespace {

using detail::quote;

/// Adds the agent of this name to those who have been `seen` in some part of the result.
int enrol(const Subject& game, const std::string& name, Mask& seen, std::string_view part) {
  const auto agent = static_cast<int>(std::ranges::find(game.names(), name) - game.names().begin());
  if (agent == game.agents()) {
    throw Refuted(
        fmt::format("its {} name {}, who is not an agent of the game", part, quote(name)));
  }
  if (detail::contains(seen, agent)) {
    throw Refuted(fmt::format("its {} name {} twice", part, quote(name)));
  }
  seen |= bit(agent);
  return agent;
}

void require_everyone(const Subject& game, Mask seen, std::string_view part) {
  if (const Mask missing = first_agents(game.agents()) ^ seen; missing != 0) {
    throw Refuted(fmt::format("its {} leave out {}", part, game.spell(missing)));
  }
}

std::vector<Mask> partition_of(const Subject& game,
                               const std::vector<Claim::Coalition>& coalitions) {
  std::vector<Mask> partition;
  Mask seen = 0;
  for (const Claim::Coalition& coalition : coalitions) {
    if (coalition.members.empty()) throw Refuted("one of its coalitions is empty");
    Mask& members = partition.emplace_back();
    for (const std::string& name : coalition.members) {
      members |= bit(enrol(game, name, seen, "coalitions"));
    }
  }
  require_everyone(game, seen, "coalitions");
  return partition;
}

std::vector<double> prices_of(const Subject& game, const Claim& claim) {
  if (claim.prices.empty()) return {};
  std::vector<double> prices(game.agents());
  Mask seen = 0;
  for (const auto& [name, price] : claim.prices) {
    prices[enrol(game, name, seen, "prices")] = game.turned(price);
  }
  require_everyone(game, seen, "prices");
  return prices;
}

/// Whether a number in the result is the value of these coalitions.
bool is_value_of(const Subject& game, double stated, const Appraisal& actual) {
  const bool whole =
      std::ranges::all_of(actual.coalitions, [&](Mask c) { return is_whole(game.value(c)); });
  const Wide tolerance =
      whole && is_whole(stated) && actual.is_exact() ? 0 : game.rounding(actual.magnitude);
  return std::abs(game.turned(stated) - actual.value) <= tolerance;
}

void check_coalition(const Subject& game, Mask coalition, std::optional<double> stated) {
  if (size_of(coalition) > game.max_size()) {
    throw Refuted(fmt::format("{} has {} members, and --max-size is {}", game.spell(coalition),
                              size_of(coalition), game.max_size()));
  }
  const std::optional<Appraisal> actual = appraise(game, {coalition});
  if (!actual) throw Refuted(fmt::format("the game forbids {}", game.spell(coalition)));
  if (stated && !is_value_of(game, *stated, *actual)) {
    throw Refuted(fmt::format("it gives {} the value {}, and the game gives it {}",
                              game.spell(coalition), *stated, game.turned(actual->value)));
  }
}

void check_totals(const Subject& game, const Claim& claim, const Appraisal& partition) {
  const double total = game.turned(partition.value);
  if (claim.value && !is_value_of(game, *claim.value, partition)) {
    throw Refuted(fmt::format("it states the value {}, and its coalitions add up to {}",
                              *claim.value, total));
  }
  if (!claim.bound || is_value_of(game, *claim.bound, partition)) return;
  if (game.turned(*claim.bound) < partition.value) {
    throw Refuted(
        fmt::format("its own partition, at {}, beats its bound of {}", total, *claim.bound));
  }
  if (claim.kind == Claim::Kind::optimal) {
    throw Refuted(fmt::format("it claims an optimum, but its bound of {} is not its value, {}",
                              *claim.bound, total));
  }
}

}  // namespace

std::optional<Appraisal> appraise(const Subject& game, std::vector<Mask> partition) {
  Wide sum = 0;
  for (const Mask coalition : partition) {
    const double value = game.value(coalition);
    if (value == kForbidden) return std::nullopt;
    sum += value;
  }
  const Wide magnitude = game.magnitude(partition);
  return Appraisal{std::move(partition), sum, magnitude};
}

Statement examine(const Subject& game, const Claim& claim) {
  if (claim.agents && *claim.agents != game.agents()) {
    throw Refuted(
        fmt::format("it counts {} agents, and the game has {}", *claim.agents, game.agents()));
  }
  Statement statement{.kind = claim.kind, .prices = prices_of(game, claim)};
  if (claim.bound) statement.bound = game.turned(*claim.bound);

  // An empty list is a partition only of no agents.
  if (!claim.coalitions || (claim.coalitions->empty() && game.agents() > 0)) {
    if (claim.kind == Claim::Kind::optimal || claim.value) {
      throw Refuted("it claims a value or an optimum, but holds no partition");
    }
    return statement;
  }
  if (claim.kind == Claim::Kind::infeasible) {
    throw Refuted("it calls the game infeasible, but holds a partition");
  }
  const std::vector<Mask> partition = partition_of(game, *claim.coalitions);
  for (std::size_t i = 0; i < partition.size(); ++i) {
    check_coalition(game, partition[i], (*claim.coalitions)[i].value);
  }
  statement.partition = appraise(game, partition);
  if (statement.partition) check_totals(game, claim, *statement.partition);
  return statement;
}

}  // namespace coalix::reference
