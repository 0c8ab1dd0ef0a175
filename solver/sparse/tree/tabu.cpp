#include "sparse/tree/tabu.hpp"

#include <algorithm>
#include <climits>
#include <utility>

namespace coalix::detail {
namespace {

constexpr std::size_t kMostCandidates = 8192;

/// The share of its prices that is taken off a column's value.
constexpr double kPriceShare = 0.6;

/// A candidate loses less than this share of the value of a column that the relaxation takes.
constexpr double kMostLoss = 0.35;

constexpr unsigned kMovesPerKick = 200;

/// A winner that is dropped is barred for about so many moves, give or take half.
constexpr unsigned kTenure = 16;

/// Scores stay within half of this.
constexpr int kBarred = 1 << 30;

double weight_of(const ScaledProblem& problem, const Relaxation& root, std::size_t column,
                 bool heeds_prices) {
  const double gain = problem.gain(column);
  return heeds_prices ? gain - kPriceShare * (gain + root.losses[column]) : gain;
}

std::vector<std::size_t> choose_candidates(const ScaledProblem& problem, const Relaxation& root,
                                           bool heeds_prices) {
  const double winners = std::max(1.0, root.columns_taken());
  double worth = 0;
  for (const std::size_t j : root.columns) {
    if (root.amounts[j] > 0) worth += root.amounts[j] * problem.gain(j);
  }
  std::vector<std::size_t> columns =
      root.within(heeds_prices ? kMostLoss * worth / winners : kInfinity);
  std::erase_if(columns,
                [&](std::size_t j) { return weight_of(problem, root, j, heeds_prices) <= 0; });
  std::ranges::stable_sort(columns, {}, [&](std::size_t j) { return root.losses[j]; });
  columns.resize(std::min(columns.size(), kMostCandidates));
  return columns;
}

}  // namespace

TabuCandidates::TabuCandidates(const ScaledProblem& scaled, const Relaxation& root,
                               bool heeds_prices)
    : problem(scaled),
      columns(choose_candidates(scaled, root, heeds_prices)),
      conflicts(scaled.original, columns) {
  std::vector<double> exact;
  std::size_t widest = 0;
  for (const std::size_t j : columns) {
    gains.push_back(problem.gain(j));
    exact.push_back(weight_of(problem, root, j, heeds_prices));
    widest = std::max(widest, problem.original.columns[j].members.size());
  }
  if (columns.empty()) return;
  const double unit = std::ranges::max(exact) * static_cast<double>(widest + 2) / (kBarred / 2.0);
  for (const double weight : exact) weights.push_back(static_cast<int>(weight / unit));
}

double TabuCandidates::seconds_per_move() const {
  return 1e-7 + 3e-10 * static_cast<double>(columns.size());
}

TabuWalk::TabuWalk(const TabuCandidates& candidates, unsigned seed)
    : all_(candidates),
      random_(scramble(seed + 1)),
      scores_(candidates.weights),
      owners_(candidates.problem.original.size(), kNobody) {
  scores_.resize(std::size_t{32} * set_words(static_cast<int>(scores_.size())), INT_MIN);
}

std::optional<Solution> TabuWalk::run(int moves) {
  std::vector<std::size_t> best;
  bool is_best = false;
  for (; moves > 0 && !all_.columns.empty(); --moves) {
    std::vector<int>& freed = barred_[++move_ % kLongestTenure];
    for (const int candidate : freed) scores_[candidate] += kBarred;
    freed.clear();
    int next = add_and_find_best(changes_, scores_);
    changes_.clear();
    if (move_ % kMovesPerKick == 0) next = static_cast<int>(random_() % all_.columns.size());
    if (scores_[next] < -kBarred / 2) continue;
    // A best solution is listed only once a move breaks it up.
    const bool drops_some = scores_[next] < all_.weights[next];
    if (drops_some && std::exchange(is_best, false)) best = winners();
    force_in(next);
    is_best = is_best || value_ > best_;
    best_ = std::max(best_, value_);
  }
  if (is_best) best = winners();
  if (best.empty()) return std::nullopt;
  return all_.problem.original.found(best);
}

void TabuWalk::force_in(int candidate) {
  for (const int row : all_.problem.original.columns[all_.columns[candidate]].members) {
    if (owners_[row] != kNobody) drop(owners_[row]);
    owners_[row] = candidate;
  }
  changes_.push_back({all_.conflicts.of(candidate).data(), -all_.weights[candidate]});
  scores_[candidate] -= kBarred;
  value_ += all_.gains[candidate];
}

void TabuWalk::drop(int winner) {
  for (const int row : all_.problem.original.columns[all_.columns[winner]].members) {
    owners_[row] = kNobody;
  }
  changes_.push_back({all_.conflicts.of(winner).data(), all_.weights[winner]});
  barred_[(move_ + kTenure / 2 + random_() % kTenure) % kLongestTenure].push_back(winner);
  value_ -= all_.gains[winner];
}

std::vector<std::size_t> TabuWalk::winners() const {
  std::vector<std::size_t> columns;
  for (int row = 0; const int owner : owners_) {
    if (owner != kNobody && all_.problem.original.columns[all_.columns[owner]].members[0] == row) {
      columns.push_back(all_.columns[owner]);
    }
    ++row;
  }
  return columns;
}

}  // namespace coalix::detail
