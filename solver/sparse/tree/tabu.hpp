// Tabu search for a packing (Glover, 1989; for auctions, Wu and Hao, 2015).
//
// A move forces in the column that gains most, and drops the winners in its way, which may not come
// back for a while. Now and then a random one is forced in. Columns count for their values less
// most of their prices, so that leaving a dear row unused does not look like a loss, and large
// columns can get in. A move costs a pass over the candidates, on vectors.
#pragma once

#include <array>
#include <optional>
#include <random>
#include <vector>

#include "device/cpu/tree_kernel.hpp"
#include "sparse/relaxation.hpp"
#include "sparse/tree/conflicts.hpp"

namespace coalix::detail {

/// The columns that lose least.
struct TabuCandidates {
  TabuCandidates(const ScaledProblem& scaled, const Relaxation& root, bool heeds_prices);

  [[nodiscard]] double seconds_per_move() const;

  const ScaledProblem& problem;
  std::vector<std::size_t> columns;
  Conflicts conflicts;
  /// For each: what it adds to a solution, and what it counts for.
  std::vector<double> gains;
  std::vector<int> weights;
};

class TabuWalk {
 public:
  /// The candidates must outlive it.
  TabuWalk(const TabuCandidates& candidates, unsigned seed);

  /// Returns the best solution on the way, if it is the best that this walk has seen.
  std::optional<Solution> run(int moves);

 private:
  static constexpr int kLongestTenure = 32;
  static constexpr int kNobody = -1;

  void force_in(int candidate);
  void drop(int winner);
  [[nodiscard]] std::vector<std::size_t> winners() const;

  const TabuCandidates& all_;
  std::minstd_rand random_;
  /// What forcing in each candidate would gain, less a great deal if it is in or barred.
  std::vector<int> scores_;
  /// What has yet to be added to those.
  std::vector<SetAmount> changes_;
  /// Of each row.
  std::vector<int> owners_;
  /// Those that may come back at each of the next moves.
  std::array<std::vector<int>, kLongestTenure> barred_;
  unsigned move_ = 0;
  double value_ = 0;
  double best_ = 0;
};

}  // namespace coalix::detail
