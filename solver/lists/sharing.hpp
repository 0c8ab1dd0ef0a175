// Payoffs for lists of any width. Rows, coalitions and payoffs all hold values to maximise.
#pragma once

#include <coalix/solve.hpp>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "dp/monitor.hpp"
#include "model/wide_list.hpp"

namespace coalix::detail {

struct LeastCore {
  std::vector<double> payoffs;
  /// The most that any row but the grand coalition is worth above its payoffs, or −infinity if
  /// other payoffs could lower that without limit.
  double epsilon = -kInfinity;
  /// The row that attains it, if it is more than rounding.
  std::optional<std::size_t> blocking = {};
};

/// Shares out the value of an optimal partition so that epsilon is least. If it has no floor, the
/// payoffs are some at which no row blocks. Throws Stopped.
LeastCore least_core(int agents, const Rows& allowed, std::span<const Coalition> optimum,
                     Monitor& monitor);

/// Shares each coalition's value by the Shapley value of its subgame. `rows` are distinct and
/// ordered by members. Throws Stopped, and InputError if they lack a subset.
std::vector<double> shapley_payoffs(const Game& game, const Rows& rows,
                                    std::span<const Coalition> optimum, Monitor& monitor);

}  // namespace coalix::detail
