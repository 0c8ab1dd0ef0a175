// Shapley values within the coalitions of a partition, for any kind of game.
#pragma once

#include <coalix/solve.hpp>
#include <span>

#include "api/member_values.hpp"
#include "payoffs/shapley.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// By agent, and to maximise. There are errors only with the options' `samples`. Throws NoPayoffs,
/// Stopped and NoGpu.
ShapleyEstimate shapley_payoffs(const Game& game, const Options& options,
                                std::span<const Coalition> partition, const MemberValues& values,
                                Planner& planner);

}  // namespace coalix::detail
