#include "support/batches.hpp"

#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

#include "base/decimal.hpp"
#include "model/incumbents.hpp"
#include "verify/plain_dp.hpp"

namespace coalix::test {
namespace {

using detail::kForbidden;

/// Appends the answer.
void solve_plainly(std::span<const double> values, int agents, BatchResult& result) {
  const Values best =
      reference::best_values<double>(values.first((values.size() + 1) / 2), kForbidden);
  std::vector<Mask> coalitions;
  detail::Total sum;
  for (Mask left = first_agents(agents); left != 0; left ^= coalitions.back()) {
    const auto worth = [&](Mask own) { return values[own] + best[left ^ own]; };
    Mask chosen = std::bit_floor(left);
    for (Mask own = chosen; own <= left; ++own) {
      if ((own & ~left) == 0 && worth(own) > worth(chosen)) chosen = own;
    }
    coalitions.push_back(chosen);
    sum += values[chosen];
  }
  const bool allowed = sum.rounded() > kForbidden;
  result.values.push_back(allowed ? sum.rounded() : std::nan(""));
  std::ranges::sort(coalitions, {}, [](Mask coalition) { return coalition & -coalition; });
  for (int agent = 0; agent < agents; ++agent) {
    const auto own =
        std::ranges::find_if(coalitions, [&](Mask c) { return (c & bit(agent)) != 0; });
    result.labels.push_back(static_cast<std::int8_t>(allowed ? own - coalitions.begin() : -1));
  }
}

}  // namespace

Values nasty_batch(const std::vector<std::string_view>& kinds, int agents, std::size_t games) {
  Values tables;
  for (std::size_t game = 0; game < games; ++game) {
    Values values = nasty_game(kinds[game % kinds.size()], agents, game);
    values[0] = std::nan("");
    tables.insert(tables.end(), values.begin(), values.end());
  }
  return tables;
}

Values whole_batch(int agents, std::size_t games) {
  std::mt19937_64 random(agents);
  Values tables(games << agents);
  for (Mask i = 0; i < tables.size(); ++i) {
    tables[i] = static_cast<double>(random() % (4 * size_of(i & first_agents(agents)) + 1)) - 2;
  }
  return tables;
}

void check_batch(const BatchResult& result, const Values& tables, int agents) {
  BatchResult expected;
  for (std::size_t first = 0; first < tables.size(); first += bit(agents)) {
    solve_plainly(std::span(tables).subspan(first, bit(agents)), agents, expected);
  }
  CAPTURE(agents, expected.values.size(), result.message);
  REQUIRE(result.status == Status::optimal);
  REQUIRE(result.finished == expected.values.size());
  REQUIRE(same_answers(result, expected));
}

bool same_answers(const BatchResult& a, const BatchResult& b) {
  const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return a.labels == b.labels && std::ranges::equal(a.values, b.values, same);
}

}  // namespace coalix::test
