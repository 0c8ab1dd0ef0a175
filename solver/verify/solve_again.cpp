#include "verify/solve_again.hpp"

#include <algorithm>
#include <bit>

#include "base/parallel.hpp"

namespace coalix::reference {
namespace {

/// Sets between two reports of progress.
constexpr Mask kBatch = 256;

struct BestSplit {
  Wide total = kNever;
  Mask coalition = 0;
};

/// The best coalition for the highest member of `set`, given the best for each set without it.
BestSplit choose(Mask set, const std::vector<Wide>& values, const std::vector<Wide>& best) {
  const Mask highest = std::bit_floor(set);
  const Mask others = set ^ highest;
  BestSplit choice;
  for (Mask part = others;; part = (part - 1) & others) {
    const Wide total = values[highest | part] + best[others ^ part];
    if (total > choice.total) choice = {total, highest | part};
    if (part == 0) return choice;
  }
}

/// The best way to partition each set, once some number of coalitions has been made of the other
/// agents. Numbers that no rule tells apart share the last layer, so without rules there is one.
class Layers {
 public:
  explicit Layers(const CheckedGame& game)
      : agents_(game.agents()),
        capped_(game.rules().max_coalitions() < agents_),
        last_(std::max(1, capped_ ? game.rules().max_coalitions() : game.rules().min_coalitions())),
        best_(last_, std::vector<Wide>(bit(agents_ - 1), kNever)) {
    for (int made = 1; made <= last_; ++made) {
      if (!game.rules().objection_to_count(made)) best_[made - 1][0] = 0;
    }
  }

  [[nodiscard]] const std::vector<Wide>& after(int made) const {
    return best_[std::min(made, last_) - 1];
  }

  /// Needs all sets with a lower highest member.
  void fill(Mask set, const std::vector<Wide>& values) {
    const int most_made = std::min(capped_ ? last_ - 1 : last_, agents_ - size_of(set));
    for (int made = 1; made <= most_made; ++made) {
      best_[made - 1][set] = choose(set, values, after(made + 1)).total;
    }
  }

 private:
  int agents_;
  /// Whether no coalition may follow the last layer's.
  bool capped_;
  int last_;
  std::vector<std::vector<Wide>> best_;
};

}  // namespace

PlainOptimum solve_again(const CheckedGame& game) {
  PlainOptimum solution;
  if (game.rules().min_coalitions() > game.rules().max_coalitions()) return {{kNever}, {}};
  if (game.agents() == 0) return solution;
  std::vector<Wide> values(bit(game.agents()));
  for (Mask coalition = 1; coalition < values.size(); ++coalition) {
    const double value = game.value(coalition);
    values[coalition] = value == kForbidden ? kNever : raised(value);
    solution.ceiling.whole = solution.ceiling.whole && is_whole(value);
    if (coalition % kBatch == 0) game.options().progress(0);
  }

  // The sets of a batch have the same highest member, so none needs another.
  Layers best(game);
  const double steps = std::pow(3, game.agents() - 1) / 2;
  double done = 0;
  for (Mask first = 1; first < values.size() / 2; first += std::min(first, kBatch)) {
    const Mask end = first + std::min(first, kBatch);
    const int threads = first >= 16 * kBatch ? game.options().threads : 1;
    detail::parallel_for(end - first, threads, [&](Mask i) { best.fill(first + i, values); });
    for (Mask set = first; set < end; ++set) done += static_cast<double>(bit(size_of(set) - 1));
    game.options().progress(done / steps);
  }

  Mask left = first_agents(game.agents());
  solution.ceiling.most = choose(left, values, best.after(1)).total;
  if (!is_possible(solution.ceiling.most)) return solution;
  for (int made = 1; left != 0; ++made) {
    const Mask coalition = choose(left, values, best.after(made)).coalition;
    solution.partition.push_back(members_of(coalition));
    left ^= coalition;
  }
  return solution;
}

}  // namespace coalix::reference
