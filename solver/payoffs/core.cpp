#include "payoffs/core.hpp"

#include <algorithm>
#include <deque>

#include "payoffs/excess_program.hpp"
#include "payoffs/terms.hpp"
#include "sparse/components.hpp"

namespace coalix::detail {
namespace {

/// A value alone that is so many times the partition's size stands for "forbidden".
constexpr double kForbiddingPenalty = 1e9;

/// Agents whom no allowed coalition links to any others.
class Circle {
 public:
  Circle(Leavers& leavers, std::span<const Coalition> partition, Context& context)
      : leavers_(leavers), partition_(partition), program_(leavers, partition, context) {}

  /// The least level, if it has a floor.
  std::optional<double> first_stage() {
    if (!program_.lower()) return std::nullopt;
    return program_.level();
  }

  /// After the first stage.
  std::vector<double> nucleolus(std::optional<double> first) {
    double level = first.value_or(0);
    for (bool goes_on = first.has_value(); goes_on; goes_on = program_.lower()) {
      level = program_.level();
      program_.fix_proved();
    }
    return nearest(std::min(0.0, level));
  }

  /// To the fair shares, of the payoffs that keep what is fixed and hold other excesses to a level.
  std::vector<double> nearest(double level) {
    if (program_.span().is_whole()) return program_.payoffs();
    std::vector<double> payoffs;
    do {
      // The second move makes up for the rounding of a long first one.
      payoffs = fair_shares(partition_, leavers_.alone(), kForbiddingPenalty);
      const double dust = 0x1p-50 * noise_in(payoffs, partition_);
      for (int move = 0; move < 2; ++move) move_to_level(payoffs, level);
      std::ranges::replace_if(payoffs, [&](double payoff) { return std::abs(payoff) < dust; }, 0);
    } while (leavers_.seek(payoffs, level, &program_.span()));
    return payoffs;
  }

 private:
  void move_to_level(std::vector<double>& payoffs, double level) {
    for (const Coalition& coalition : partition_) {
      const double left = excess_of({coalition.members, coalition.value}, payoffs).rounded();
      for (const int agent : coalition.members) {
        payoffs[agent] += left / static_cast<double>(coalition.members.size());
      }
    }
    std::vector<HalfSpace> spaces;
    for (const Column coalition : leavers_.known().all()) {
      if (program_.span().holds(coalition.members)) continue;
      const double most = coalition.members.size() == 1 ? std::min(0.0, level) : level;
      spaces.push_back({{coalition.members.begin(), coalition.members.end()},
                        1,
                        (excess_of(coalition, payoffs) += -most).rounded()});
    }
    const std::vector<Sum> from(payoffs.begin(), payoffs.end());
    const double tolerance = noise_in(payoffs, partition_) / 8 + 0x1p-52 * std::abs(level);
    for (std::size_t i = 0;
         const double move : program_.move_into(std::move(spaces), from, tolerance)) {
      payoffs[i++] += move;
    }
  }

  Leavers& leavers_;
  std::span<const Coalition> partition_;
  ExcessProgram program_;
};

/// One component of a list, with its agents numbered from 0.
struct ListPart {
  std::span<const std::size_t> agents;
  Leavers leavers;
  std::vector<Coalition> partition = {};
};

std::deque<ListPart> split_list(const Components& components, std::span<const Coalition> partition,
                                int agents) {
  std::deque<ListPart> parts;
  std::vector<std::pair<std::size_t, int>> places(agents);
  for (std::size_t index = 0; index < components.size(); ++index) {
    SetProblem part = components[index];
    parts.push_back({components.rows_of(index), {part.size(), std::move(part.columns)}});
    for (int place = 0; const std::size_t agent : parts.back().agents) {
      places[agent] = {index, place++};
    }
  }
  for (Coalition coalition : partition) {
    ListPart& part = parts[places[coalition.members.front()].first];
    for (int& agent : coalition.members) agent = places[agent].second;
    part.partition.push_back(std::move(coalition));
  }
  return parts;
}

/// The most that a known coalition within the partition's span gains, whatever the payoffs.
double fixed_excess(Leavers& leavers, std::span<const Coalition> partition) {
  if (partition.size() < 2) return -kInfinity;
  CoalitionSpan span(leavers.agents());
  for (const Coalition& coalition : partition) span.add(coalition.members);
  const std::vector<double> payoffs = fair_shares(partition, std::vector(leavers.agents(), 0.0), 0);
  double most = 0;
  for (const Column coalition : leavers.known().all()) {
    if (!leavers.may_leave(coalition.members.size()) || !span.holds(coalition.members)) {
      continue;
    }
    most = std::max(most, excess_of(coalition, payoffs).rounded());
  }
  return most;
}

StablePayoffs of_unlisted(Payoffs rule, Leavers& leavers, std::span<const Coalition> partition,
                          Context& context) {
  Circle all(leavers, partition, context);
  const std::optional<double> first = all.first_stage();
  const bool has_floor = first || partition.size() > 1;
  if (rule == Payoffs::nucleolus) return {all.nucleolus(first), has_floor};
  // Unions of the partition's coalitions may gain more than the others need to.
  double level =
      has_floor ? std::max(first.value_or(-kInfinity), fixed_excess(leavers, partition)) : 0;
  for (;;) {
    std::vector<double> payoffs = all.nearest(level);
    if (partition.size() < 2) return {std::move(payoffs), has_floor};
    leavers.seek(payoffs, level);
    const double higher = fixed_excess(leavers, partition);
    if (higher <= level) return {std::move(payoffs), has_floor};
    level = higher;
  }
}

}  // namespace

StablePayoffs stable_payoffs(Payoffs rule, Leavers& leavers, std::span<const Coalition> partition,
                             Context& context) {
  if (!leavers.is_list()) return of_unlisted(rule, leavers, partition, context);
  const SetProblem whole{std::vector<Row>(leavers.agents()), leavers.known()};
  const Components components(whole);
  std::deque<ListPart> parts = split_list(components, partition, leavers.agents());
  double level = fixed_excess(leavers, partition);
  StablePayoffs result{std::vector<double>(leavers.agents())};
  const auto keep = [&](const ListPart& part, const std::vector<double>& own) {
    for (std::size_t i = 0; const std::size_t agent : part.agents) result.payoffs[agent] = own[i++];
  };
  for (ListPart& part : parts) {
    Circle circle(part.leavers, part.partition, context);
    const std::optional<double> first = circle.first_stage();
    level = std::max(level, first.value_or(level));
    if (rule == Payoffs::nucleolus) keep(part, circle.nucleolus(first));
  }
  result.has_floor = level > -kInfinity;
  if (rule == Payoffs::nucleolus) return result;
  for (ListPart& part : parts) {
    keep(part, Circle(part.leavers, part.partition, context).nearest(result.has_floor ? level : 0));
  }
  return result;
}

}  // namespace coalix::detail
