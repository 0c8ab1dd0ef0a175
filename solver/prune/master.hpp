#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lp/quiet_highs.hpp"
#include "model/prices.hpp"

namespace coalix::detail {

/// A coalition with its loss, in units that make the losses that matter about 1.
struct Column {
  Mask coalition = 0;
  double loss = 0;
};

/// The linear program that covers each agent exactly once with fractions of some columns, for the
/// least loss. Its duals say how far to lower each price. It is all that HiGHS is asked for.
///
/// Artificial columns keep every cut within a box, so it always has a solution. Of equally good
/// cuts it prefers the smallest, which keeps prices from leaping between corners.
class Master {
 public:
  /// If `count` binds, a further row counts the columns. Its dual is a fee for each coalition, and
  /// the columns' losses include the present `fee`.
  Master(int agents, double box, CountRange count, double fee);

  struct Solution {
    Prices cuts;
    double fee_cut = 0;
    /// Whether the box held a cut back.
    bool boxed = false;
    /// The columns that were taken more than half.
    std::vector<Mask> favourites;
    /// What it took, in the Context's seconds.
    double seconds = 0;
  };

  /// Adds the columns, and solves from the last basis. Empty if HiGHS gives up.
  std::optional<Solution> solve_with(std::span<const Column> columns);

 private:
  int agents_;
  double box_;
  bool counts_;
  QuietHighs highs_;
  std::vector<Mask> coalitions_;
};

}  // namespace coalix::detail
