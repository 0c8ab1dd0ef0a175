// What every rule for payoffs must honour. Values are to maximise.
#pragma once

#include <coalix/solve.hpp>
#include <span>
#include <stdexcept>
#include <vector>

namespace coalix::detail {

/// The payoffs that were asked for do not exist, and the message says why. The optimum stands.
struct NoPayoffs : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// They may exist, but are past a limit of size.
struct TooManyToShare : NoPayoffs {
  using NoPayoffs::NoPayoffs;
};

/// Throws NoPayoffs if some coalition is worth less than its members are alone. `alone` is
/// kForbidden for an agent who may not be.
void require_enough_to_share(const Game& game, std::span<const Coalition> partition,
                             std::span<const double> alone);

/// What each agent has alone, and an equal part of what her coalition adds. Alone she counts for 0
/// if she may not be, or if she would lose over `penalty` times the partition's size, or 1
/// if that is more.
std::vector<double> fair_shares(std::span<const Coalition> partition, std::span<const double> alone,
                                double penalty);

/// How far rounding may have moved a payoff, when all were solved for together.
double noise_in(std::span<const double> payoffs, std::span<const Coalition> partition);

/// Takes that noise out, so that each coalition still shares its own value and nobody gets less
/// than `least`, which may be empty.
void tidy_payoffs(std::span<double> payoffs, std::span<const Coalition> partition,
                  std::span<const double> least = {});

/// A coalition whose payoffs are so large that its value is lost in their rounding, if any. They
/// may miss it by 10^-9 of it, plus 10^-5, or that share of a partition that is worth less than 1.
const Coalition* find_swamped(std::span<const double> payoffs,
                              std::span<const Coalition> partition);

}  // namespace coalix::detail
