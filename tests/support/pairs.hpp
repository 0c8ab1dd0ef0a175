#pragma once

#include <random>

#include "support/games.hpp"

namespace coalix::test {

Game pairs_game(int agents, auto weight) {
  Values matrix(static_cast<std::size_t>(agents) * agents);
  for (int a = 0; a < agents; ++a) {
    for (int b = 0; b < a; ++b) matrix[a * agents + b] = matrix[b * agents + a] = weight(a, b);
  }
  return Game::from_pair_weights(matrix);
}

/// Whole weights, fractions, mostly zeros, or with penalties and forbidden pairs.
inline Game random_pairs(int agents, int kind, std::mt19937_64& random) {
  return pairs_game(agents, [&](int, int) {
    const double whole = static_cast<double>(random() % 21) - 10;
    if (kind == 1) return whole + static_cast<double>(random() % 1000) / 997;
    if (kind == 2) return random() % 4 == 0 ? whole / 7 : 0;
    if (kind == 3 && random() % 6 == 0) return random() % 2 == 0 ? -1e18 : detail::kForbidden;
    return whole;
  });
}

}  // namespace coalix::test
