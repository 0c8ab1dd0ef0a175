#include "reference/solve_again.hpp"

#include <algorithm>
#include <bit>

namespace coalix::reference {
namespace {

/// Sets between two reports of progress.
constexpr Mask kBatch = 256;

struct Choice {
  Wide total = kNever;
  Mask coalition = 0;
};

/// The best coalition for the highest member of `set`, given the best for each set without it.
Choice choose(Mask set, const std::vector<Wide>& values, const std::vector<Wide>& best) {
  const Mask highest = std::bit_floor(set);
  const Mask others = set ^ highest;
  Choice choice;
  for (Mask part = others;; part = (part - 1) & others) {
    const Wide total = values[highest | part] + best[others ^ part];
    if (total > choice.total) choice = {total, highest | part};
    if (part == 0) return choice;
  }
}

}  // namespace

Solution solve_again(const Subject& game) {
  Solution solution;
  if (game.agents() == 0) return solution;
  std::vector<Wide> values(bit(game.agents()));
  for (Mask coalition = 1; coalition < values.size(); ++coalition) {
    const double value = game.value(coalition);
    values[coalition] = value == kForbidden ? kNever : raised(value);
    solution.ceiling.whole = solution.ceiling.whole && is_whole(value);
    if (coalition % kBatch == 0) game.options().progress(0);
  }

  // The sets of a batch have the same highest member, so none needs another.
  std::vector<Wide> best(values.size() / 2);
  const double steps = std::pow(3, game.agents() - 1) / 2;
  double done = 0;
  for (Mask first = 1; first < best.size(); first += std::min(first, kBatch)) {
    const Mask end = first + std::min(first, kBatch);
    const int threads = first >= 16 * kBatch ? game.options().threads : 1;
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(+ : done)
    for (Mask set = first; set < end; ++set) {
      best[set] = choose(set, values, best).total;
      done += static_cast<double>(bit(size_of(set) - 1));
    }
    game.options().progress(done / steps);
  }

  solution.ceiling.most = choose(first_agents(game.agents()), values, best).total;
  if (!is_possible(solution.ceiling.most)) return solution;
  for (Mask left = first_agents(game.agents()); left != 0; left ^= solution.partition.back()) {
    solution.partition.push_back(choose(left, values, best).coalition);
  }
  return solution;
}

}  // namespace coalix::reference
