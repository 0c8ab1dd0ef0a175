#include "sparse/tree/conflicts.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace coalix::detail {

Conflicts::Conflicts(const SetProblem& problem, std::span<const std::size_t> columns)
    : words_(set_words(static_cast<int>(columns.size()))), sets_(words_ * columns.size()) {
  const auto bit_of = [](std::size_t j) { return static_cast<NodeWord>(1U << j % 32); };
  std::vector<std::vector<NodeWord>> takers(problem.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (const int row : problem.columns[columns[j]].members) {
      takers[row].resize(words_);
      takers[row][j / 32] |= bit_of(j);
    }
  }
  for (std::size_t j = 0; j < columns.size(); ++j) {
    NodeWord* const set = sets_.data() + j * words_;
    for (const int row : problem.columns[columns[j]].members) {
      std::transform(set, set + words_, takers[row].begin(), set, std::bit_or());
    }
    set[j / 32] &= ~bit_of(j);
  }
}

int Conflicts::count_of(std::size_t column) const {
  int count = 0;
  for (const NodeWord word : of(column)) count += std::popcount(static_cast<unsigned>(word));
  return count;
}

double conflict_density(const SetProblem& problem) {
  constexpr std::size_t kSampleSize = 256;
  const std::size_t size = std::min(kSampleSize, problem.columns.size());
  std::vector<std::size_t> sample(size);
  for (std::size_t k = 0; k < size; ++k) sample[k] = k * problem.columns.size() / size;
  const Conflicts conflicts(problem, sample);
  double count = 0;
  for (std::size_t k = 0; k < size; ++k) count += conflicts.count_of(k);
  return size < 2 ? 0 : count / static_cast<double>(size * (size - 1));
}

double overfull_share(const SetProblem& problem, std::span<const double> amounts) {
  constexpr std::size_t kMostFractions = 4096;
  constexpr double kNoise = 0.1;
  std::vector<std::size_t> fractions;
  for (std::size_t j = 0; j < amounts.size(); ++j) {
    if (amounts[j] > kNoise && amounts[j] < 1 - kNoise) fractions.push_back(j);
  }
  std::ranges::stable_sort(fractions, std::greater(), [&](std::size_t j) { return amounts[j]; });
  fractions.resize(std::min(fractions.size(), kMostFractions));
  const Conflicts conflicts(problem, fractions);
  double all = 0;
  double overfull = 0;
  for (std::size_t k = 0; k < fractions.size(); ++k) {
    std::vector<NodeWord> joiners(conflicts.of(k).begin(), conflicts.of(k).end());
    double sum = amounts[fractions[k]];
    for (std::size_t word = 0; word < joiners.size(); ++word) {
      while (joiners[word] != 0) {
        const std::size_t next = 32 * word + std::countr_zero(static_cast<unsigned>(joiners[word]));
        sum += amounts[fractions[next]];
        std::ranges::transform(joiners, conflicts.of(next), joiners.begin(), std::bit_and());
      }
    }
    all += amounts[fractions[k]];
    if (sum > 1 + kNoise) overfull += amounts[fractions[k]];
  }
  return all > 0 ? overfull / all : 0;
}

}  // namespace coalix::detail
