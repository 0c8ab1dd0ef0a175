// HiGHS's branch and cut.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "lp/program.hpp"

namespace coalix::detail {

/// Limits how many of some variables are taken.
struct Cut {
  std::vector<int> variables;
  double least = -kInfinity;
  double most = kInfinity;
};

struct MipRequest {
  std::vector<Cut> cuts;
  /// Amounts that meet the constraints, if any are known.
  std::vector<double> start;
  /// Whether to give up after a few nodes.
  bool trial = false;
  /// Presolve then pays at any size, and cuts pay only at the root.
  bool has_knapsacks = false;
  MipListener listener;
};

struct MipSolution {
  LpStatus status = LpStatus::unfinished;
  /// The best that were found, if any were.
  std::vector<double> amounts = {};
  double least_cost = -kInfinity;
};

/// Whole amounts, with no gap allowed. "Infeasible" never rests on presolve. Throws Stopped.
MipSolution solve_mip(const LinearProgram& program, const MipRequest& request, Context& context);

}  // namespace coalix::detail
