// The least core (Maschler, Peleg and Shapley, 1979) and the nucleolus (Schmeidler, 1969) of a
// partition. Values and payoffs are to maximise.
//
// The nucleolus takes a linear program for each stage, and fixes at least one more dimension in
// each (Kopelowitz, 1967). Only coalitions that the duals prove are fixed (Guajardo and Jörnsten,
// 2015).
#pragma once

#include <coalix/solve.hpp>
#include <span>
#include <vector>

#include "payoffs/leavers.hpp"

namespace coalix::detail {

struct StablePayoffs {
  std::vector<double> payoffs;
  /// Whether no payoffs lower the greatest excess without limit.
  bool has_floor = true;
};

/// Each coalition of the partition must have enough to give nobody less than she has alone. Of the
/// payoffs that the rule leaves, these are the nearest to the fair shares. Where excesses have no
/// floor, they are held to 0. Throws Stopped.
StablePayoffs stable_payoffs(Payoffs rule, Leavers& leavers, std::span<const Coalition> partition,
                             Context& context);

}  // namespace coalix::detail
