#include "verify/kohlberg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace coalix::reference {
namespace {

using Direction = std::vector<Wide>;

/// Directions are made of zeros and ones, so one that is shorter than this is rounding.
constexpr Wide kNoLength = 1e-8L;

constexpr Mask kMasksPerReport = 1 << 14;

/// A payoff that many equations settle together may be off by so many times one's rounding.
constexpr Wide kConditioning = 64;

Wide dot(const Direction& a, const Direction& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Wide{0});
}

void add_times(Direction& to, Wide factor, const Direction& step) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * step[i];
}

/// Takes out of `rest` all that lies along orthonormal axes, and returns how much that was of each.
Direction take_out(Direction& rest, std::span<const Direction> axes) {
  Direction amounts(axes.size());
  for (std::size_t k = 0; k < 2 * axes.size(); ++k) {  // Twice over, for the rounding of the first.
    const Wide amount = dot(rest, axes[k % axes.size()]);
    add_times(rest, -amount, axes[k % axes.size()]);
    amounts[k % axes.size()] += amount;
  }
  return amounts;
}

/// The transfers that leave some coalitions' payoffs as they are.
class Transfers {
 public:
  explicit Transfers(const CheckedGame& game)
      : agents_(game.agents()), progress_(game.options().progress) {}

  [[nodiscard]] bool are_none() const { return std::ssize(fixed_) == agents_; }

  /// The one that helps the coalition most.
  [[nodiscard]] Direction towards(std::span<const Mask> coalitions) const {
    Direction sum(agents_);
    for (const Mask coalition : coalitions) {
      for (Mask rest = coalition; rest != 0; rest &= rest - 1) sum[lowest_agent(rest)] += 1;
    }
    take_out(sum, fixed_);
    return sum;
  }

  void fix(Mask coalition) {
    Direction axis = towards({&coalition, 1});
    const Wide length = std::sqrt(dot(axis, axis));
    if (length <= kNoLength) return;
    for (Wide& x : axis) x /= length;
    fixed_.push_back(std::move(axis));
  }

  /// One that helps some of `helped`, and harms none of `spared`, which holds those.
  [[nodiscard]] std::optional<Direction> helping(std::span<const Mask> helped,
                                                 std::span<const Mask> spared) const {
    return nearest_to(towards(helped), spared);
  }

  /// Of those that harm none of `spared`, by Lawson and Hanson's least squares (1974). Nothing if
  /// that is to stand still.
  [[nodiscard]] std::optional<Direction> nearest_to(Direction wanted,
                                                    std::span<const Mask> spared) const {
    constexpr int kMostSteps = 10'000;
    take_out(wanted, fixed_);
    Direction transfer = wanted;
    std::vector<Binding> binding;
    for (int step = 0; step < kMostSteps; ++step) {
      if (spared.size() > kMasksPerReport) progress_(1);
      const Wide length = std::sqrt(dot(transfer, transfer));
      if (length <= kNoLength) return std::nullopt;
      if (spared.empty()) return transfer;
      const Mask harmed = std::ranges::min(spared, {}, [&](Mask m) { return gain(m, transfer); });
      if (gain(harmed, transfer) >= -kNoLength * length) return transfer;
      binding.push_back({towards({&harmed, 1})});
      transfer = bound_by(binding, wanted);
    }
    throw PastLimits("Kohlberg's criterion could not be settled");
  }

  static Wide gain(Mask coalition, const Direction& transfer) {
    Wide sum = 0;
    for (; coalition != 0; coalition &= coalition - 1) sum += transfer[lowest_agent(coalition)];
    return sum;
  }

 private:
  struct Binding {
    Direction towards;
    Wide weight = 0;
  };

  /// The least that adding weights of them leaves. Drops those whose weights would fall below 0.
  static Direction bound_by(std::vector<Binding>& binding, const Direction& wanted) {
    for (;;) {
      std::vector<Direction> axes;
      std::vector<Direction> triangle;
      for (const Binding& one : binding) {
        Direction axis = one.towards;
        triangle.push_back(take_out(axis, axes));
        const Wide length = triangle.back().emplace_back(std::sqrt(dot(axis, axis)));
        for (Wide& x : axis) x /= length;
        axes.push_back(std::move(axis));
      }
      Direction rest = wanted;
      Direction best = take_out(rest, axes);
      Wide way = 1;
      std::size_t stop = binding.size();
      for (std::size_t k = binding.size(); k-- > 0;) {
        best[k] /= -triangle[k][k];
        for (std::size_t j = 0; j < k; ++j) best[j] += best[k] * triangle[k][j];
        const Wide weight = binding[k].weight;
        if (best[k] >= 0 || weight >= way * (weight - best[k])) continue;
        way = weight / (weight - best[k]);
        stop = k;
      }
      for (std::size_t k = 0; Binding& one : binding) one.weight += way * (best[k++] - one.weight);
      if (stop == binding.size()) return rest;
      binding.erase(binding.begin() + static_cast<std::ptrdiff_t>(stop));
    }
  }

  int agents_;
  std::function<void(double)> progress_;
  std::vector<Direction> fixed_;
};

struct Excess {
  Wide amount;
  Mask coalition;
};

/// Of the allowed coalitions, the greatest first.
std::vector<Excess> sorted_excesses(const CheckedGame& game, std::span<const double> payoffs) {
  if (const int most = game.options().limits.nucleolus_agents; game.agents() > most) {
    throw PastLimits(fmt::format("Kohlberg's criterion is checked for up to {} agents", most));
  }
  const Direction paid(payoffs.begin(), payoffs.end());
  std::vector<Excess> excesses;
  for (Mask coalition = 1; coalition < bit(game.agents()); ++coalition) {
    if (coalition % kMasksPerReport == 0) {
      game.options().progress(std::ldexp(coalition, -game.agents()));
    }
    const double value = game.value(coalition);
    if (value != kForbidden) {
      excesses.push_back({value - Transfers::gain(coalition, paid), coalition});
    }
  }
  std::ranges::sort(excesses, std::greater(), &Excess::amount);
  return excesses;
}

/// A coalition that some transfer helps, while it harms none with as much excess.
std::optional<Mask> find_neglected(const CheckedGame& game, std::span<const Excess> excesses,
                                   Transfers transfers, Wide rounding) {
  std::vector<Mask> at_limit;
  for (const auto [amount, coalition] : excesses) {
    if (size_of(coalition) == 1 && amount >= -rounding) at_limit.push_back(coalition);
  }
  for (std::size_t next = 0, levels = 0; next < excesses.size() && !transfers.are_none();) {
    if (++levels % kMasksPerReport == 0) game.options().progress(1);
    std::vector<Mask> level;
    for (const Wide top = excesses[next].amount;
         next < excesses.size() && excesses[next].amount >= top - rounding; ++next) {
      level.push_back(excesses[next].coalition);
    }
    std::vector<Mask> spared = level;
    spared.insert(spared.end(), at_limit.begin(), at_limit.end());
    if (const std::optional<Direction> transfer = transfers.helping(level, spared)) {
      return std::ranges::max(level, {}, [&](Mask m) { return Transfers::gain(m, *transfer); });
    }
    for (std::size_t k = 0; k < level.size() && !transfers.are_none(); ++k) transfers.fix(level[k]);
  }
  return std::nullopt;
}

Transfers transfers_within(const CheckedGame& game, const CheckedPartition& partition) {
  Transfers transfers(game);
  for (const MemberList& members : partition.coalitions) transfers.fix(mask_of(members));
  return transfers;
}

/// Whether some transfer helps every one of them, and harms nobody who is at her limit.
bool can_all_be_helped(std::vector<Mask> needy, std::span<const Mask> at_limit,
                       const Transfers& transfers) {
  while (!needy.empty()) {
    std::vector<Mask> spared = needy;
    spared.insert(spared.end(), at_limit.begin(), at_limit.end());
    const std::optional<Direction> transfer = transfers.helping(needy, spared);
    if (!transfer) return false;
    const Wide least = kNoLength * std::sqrt(dot(*transfer, *transfer));
    if (std::erase_if(needy, [&](Mask m) { return Transfers::gain(m, *transfer) > least; }) == 0) {
      return false;
    }
  }
  return true;
}

/// From the payoffs to the agents' values alone, which is to the fair shares but for equal parts.
Direction towards_fair_shares(const CheckedGame& game, const CheckedPartition& partition,
                              std::span<const double> payoffs) {
  const Wide penalty = -1e9L * std::max<Wide>(partition.magnitude, 1);
  Direction way;
  for (int agent = 0; const double payoff : payoffs) {
    const double alone = game.value(bit(agent++));
    way.push_back((alone < penalty ? 0 : alone) - Wide{payoff});
  }
  return way;
}

}  // namespace

void check_core_point(const CheckedGame& game, const CheckedPartition& partition,
                      std::span<const double> payoffs, std::optional<double> epsilon,
                      Wide rounding) {
  const Direction way = towards_fair_shares(game, partition, payoffs);
  const Wide distance = std::sqrt(dot(way, way));
  const Wide near =
      kConditioning * (rounding + 0x1p-50L * (distance + std::abs(epsilon.value_or(0))));
  std::vector<Mask> all;
  std::vector<Mask> tight;
  std::vector<Mask> at_limit;
  for (const auto [amount, coalition] : sorted_excesses(game, payoffs)) {
    if (size_of(coalition) == game.agents() && !may_all_leave(game, partition)) continue;
    if (!epsilon) all.push_back(coalition);
    if (amount >= epsilon.value_or(0) - near) tight.push_back(coalition);
    if (size_of(coalition) == 1 && amount >= -near) at_limit.push_back(coalition);
  }
  const Transfers transfers = transfers_within(game, partition);
  if (epsilon && can_all_be_helped(tight, at_limit, transfers)) {
    throw Refuted("other payoffs have a lower epsilon");
  }
  if (!can_all_be_helped(all, {}, transfers)) {
    throw Refuted("it claims that epsilon has no floor, but it has one");
  }
  tight.insert(tight.end(), at_limit.begin(), at_limit.end());
  Direction wanted(way.size());
  add_times(wanted, 1 / (distance + magnitude_of(payoffs) + near / kNoLength), way);
  if (transfers.nearest_to(wanted, tight)) {
    throw Refuted("other payoffs with its epsilon are nearer to the fair shares");
  }
}

void check_nucleolus(const CheckedGame& game, const CheckedPartition& partition,
                     std::span<const double> payoffs, Wide rounding) {
  const std::vector<Excess> excesses = sorted_excesses(game, payoffs);
  const Transfers transfers = transfers_within(game, partition);
  if (!find_neglected(game, excesses, transfers, rounding)) return;
  const auto neglected = find_neglected(game, excesses, transfers, kConditioning * rounding);
  if (!neglected) return;
  std::vector<Mask> all(excesses.size());
  std::ranges::transform(excesses, all.begin(), &Excess::coalition);
  if (transfers.helping(all, all)) {
    throw PastLimits("some excesses have no floor, so the game leaves the nucleolus open");
  }
  throw Refuted(fmt::format(
      "its payoffs are not the nucleolus: {} could have more, and no coalition that is as tempted "
      "to leave would have less",
      game.spell(members_of(*neglected))));
}

}  // namespace coalix::reference
