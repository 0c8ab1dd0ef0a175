#include "payoffs/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/decimal.hpp"
#include "base/text.hpp"
#include "model/source.hpp"

namespace coalix::detail {
namespace {

double magnitude_of(std::span<const double> amounts, const Coalition& coalition) {
  double sum = 0;
  for (const int agent : coalition.members) sum += std::abs(amounts[agent]);
  return sum;
}

/// What is left of the coalition's value once its members have these amounts.
Total left_after(std::span<const double> amounts, const Coalition& coalition) {
  Total left(coalition.value);
  for (const int agent : coalition.members) left -= amounts[agent];
  return left;
}

}  // namespace

void require_enough_to_share(const Game& game, std::span<const Coalition> partition,
                             std::span<const double> alone) {
  for (const Coalition& coalition : partition) {
    const auto may_be_alone = [&](int agent) { return alone[agent] > kForbidden; };
    if (!std::ranges::all_of(coalition.members, may_be_alone)) continue;
    const double lack = -left_after(alone, coalition).rounded();
    if (lack <= 0x1p-50 * magnitude_of(alone, coalition)) continue;
    throw NoPayoffs(
        fmt::format("there are no such payoffs: the members of {} would be {} better off alone",
                    format_some_agents(coalition.members, game.names()), lack));
  }
}

std::vector<double> fair_shares(std::span<const Coalition> partition, std::span<const double> alone,
                                double penalty) {
  double size = 0;
  for (const Coalition& coalition : partition) size += std::abs(coalition.value);
  std::vector<double> shares;
  for (const double own : alone) {
    shares.push_back(own == kForbidden || own < -penalty * std::max(size, 1.0) ? 0 : own);
  }
  for (const Coalition& coalition : partition) {
    const double part =
        left_after(shares, coalition).rounded() / static_cast<double>(coalition.members.size());
    for (const int agent : coalition.members) shares[agent] += part;
  }
  return shares;
}

double noise_in(std::span<const double> payoffs, std::span<const Coalition> partition) {
  double most = 0;
  for (const Coalition& coalition : partition) {
    most = std::max(most, magnitude_of(payoffs, coalition));
  }
  return 0x1p-50 * most;
}

void tidy_payoffs(std::span<double> payoffs, std::span<const Coalition> partition,
                  std::span<const double> least) {
  const double noise = noise_in(payoffs, partition);
  const auto least_of = [&](int agent) { return least.empty() ? kForbidden : least[agent]; };
  for (const Coalition& coalition : partition) {
    double raised = 0;
    for (const int agent : coalition.members) {
      const double payoff = without_noise(payoffs[agent], noise);
      payoffs[agent] = payoff > least_of(agent) + noise ? payoff : least_of(agent);
      raised += std::max(0.0, payoffs[agent] - payoff);
    }
    const double left = left_after(payoffs, coalition).rounded();
    const double own_rounding =
        coalition.members.size() > 1 ? 0x1p-52 * magnitude_of(payoffs, coalition) : 0;
    const auto size = static_cast<double>(coalition.members.size());
    if (std::abs(left) <= own_rounding || std::abs(left) > 2 * (size * noise + raised)) continue;
    // The rest goes where it shows least.
    std::optional<int> taker;
    for (const int agent : coalition.members) {
      if (payoffs[agent] + left < least_of(agent)) continue;
      if (!taker || std::abs(payoffs[agent]) > std::abs(payoffs[*taker])) taker = agent;
    }
    if (!taker) continue;
    payoffs[*taker] = 0;
    payoffs[*taker] = left_after(payoffs, coalition).rounded();
  }
}

const Coalition* find_swamped(std::span<const double> payoffs,
                              std::span<const Coalition> partition) {
  double size = 0;
  for (const Coalition& coalition : partition) size += std::abs(coalition.value);
  const double negligible = 1e-5 * (size > 0 ? std::min(size, 1.0) : 1);
  for (const Coalition& coalition : partition) {
    const double error = std::abs(left_after(payoffs, coalition).rounded());
    if (!(error <= 1e-9 * std::abs(coalition.value) + negligible)) return &coalition;
  }
  return nullptr;
}

}  // namespace coalix::detail
