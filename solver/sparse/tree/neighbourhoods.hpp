// Large neighbourhood search (Shaw, 1998): set some winners free, and let the tree of prices fill
// their rows again.
//
// A neighbourhood grows by the winners that stand in the way of promising columns next to it. Its
// size adapts, so that most are solved within a few milliseconds, or more once those gain nothing.
// Many are tried at once, and their gains are put together wherever they still fit.
#pragma once

#include <vector>

#include "sparse/tree/value_grid.hpp"

namespace coalix::detail {

class Neighbourhoods {
 public:
  /// The arguments must outlive it.
  Neighbourhoods(const Aim& aim, const Relaxation& root);

  /// Improves a solution by so many neighbourhoods. Returns the work.
  Work improve(Solution& solution, std::size_t count, Context& context);

 private:
  class Region;
  struct Exchange;
  struct Holdings;

  [[nodiscard]] Exchange solve(const Region& region) const;

  const Aim& aim_;
  const Relaxation& root_;
  const SetProblem& problem_;
  bool has_units_;
  /// The columns in each row.
  std::vector<std::vector<int>> takers_;
  /// How many columns a neighbourhood has.
  double size_ = 200;
  std::uint64_t tried_ = 0;
  /// About how many in a row have gained nothing.
  double failures_ = 0;
};

}  // namespace coalix::detail
