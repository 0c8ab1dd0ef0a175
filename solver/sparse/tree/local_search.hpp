// Looks for better solutions beside a search that is to prove them. Tabu search suits columns that
// are scattered over the rows, and neighbourhoods suit those that keep to regions. Whichever gained
// last gets most of the work.
#pragma once

#include <deque>
#include <memory>

#include "sparse/tree/neighbourhoods.hpp"
#include "sparse/tree/tabu.hpp"

namespace coalix::detail {

class LocalSearch {
 public:
  /// It keeps so many cores busy. The arguments must outlive it.
  LocalSearch(const Aim& aim, const Relaxation& root, int cores, const Incumbents& incumbents);

  /// Takes a turn of a few milliseconds on those cores, and offers what it finds. Returns the work.
  Work advance(Context& context, Incumbents& incumbents);

 private:
  Work walk(Context& context, Incumbents& incumbents);

  std::size_t cores_;
  std::unique_ptr<TabuCandidates> candidates_;
  std::deque<TabuWalk> walks_;
  std::optional<Neighbourhoods> neighbourhoods_;
  /// How much more work tabu search has had than is its due, on one core.
  double tabu_lead_ = 0;
  bool tabu_gained_last_ = true;
};

}  // namespace coalix::detail
