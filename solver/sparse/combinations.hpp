// The best ways to take one solution from each component.
//
// Sort the components by what their runners-up lose. A combination is then a chain of departures
// from the optimum, each in a later component than the one before, and it has three successors
// that lose no less: take the last departure one rank further, add a departure in the next
// component, or move the last one there. Each combination is reached once, so a heap yields the
// best K in K log K steps (after Eppstein's K shortest paths, 1998).
#pragma once

#include <optional>
#include <queue>
#include <span>
#include <vector>

#include "model/incumbents.hpp"

namespace coalix::detail {

class Combinations {
 public:
  /// Each component's solutions, best first, which must outlive it. It yields the best `top`.
  Combinations(std::span<const std::vector<Solution>> components, std::size_t top);

  /// The next best, if there is one.
  std::optional<Solution> next();

 private:
  struct Departure {
    /// The departure before this one. The first of all stands for the optimum.
    std::size_t before = 0;
    /// Which of the sorted components, and which of its solutions.
    std::size_t place = 0;
    std::size_t rank = 0;
    /// What the whole chain loses.
    Sum regret = {};
  };

  using Ranked = std::pair<Sum, std::size_t>;

  void push(std::size_t before, std::size_t place, std::size_t rank);

  std::span<const std::vector<Solution>> components_;
  std::vector<Ranked> order_;
  std::vector<Departure> departures_ = {{}};
  std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> heap_;
};

}  // namespace coalix::detail
