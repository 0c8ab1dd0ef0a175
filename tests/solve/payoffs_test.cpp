// Who gets what.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <numeric>

#include "model/incumbents.hpp"
#include "payoffs/core.hpp"
#include "support/rules.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring, Catch::Matchers::WithinAbs;
using detail::kForbidden, detail::kInfinity;

TEST_CASE("The least core of small games is what a pencil gives") {
  const Result convex =
      solve(Game::from_table({0, 1, 1, 4, 1, 4, 4, 9}), {.payoffs = Payoffs::core});
  CHECK(convex.epsilon == -2);
  CHECK(convex.payoffs == Values{3, 3, 3});
  CHECK_FALSE(convex.blocking);

  const Result majority =
      solve(Game::from_table({0, 0, 0, 3, 0, 3, 3, 3}), {.payoffs = Payoffs::core});
  CHECK(majority.epsilon == 1);
  CHECK(majority.blocking.value_or(Coalition{}).members.size() == 2);

  const Result costs =
      solve(Game::from_table({0, 6, 6, 8}), {.minimize = true, .payoffs = Payoffs::core});
  CHECK(costs.epsilon == -2);
  CHECK(costs.payoffs == Values{4, 4});

  const Result alone = solve(Game::from_table({0, 5}), {.payoffs = Payoffs::core});
  CHECK((alone.epsilon == -kInfinity && alone.payoffs == Values{5}));
}

TEST_CASE("No money passes between coalitions, and nobody gets less than she has alone") {
  // Any two of the first three earn 100, and the last can only stay alone.
  const Game loner = Game::from_list(
      4, {{{0}, 0}, {{1}, 0}, {{2}, 0}, {{3}, 0}, {{0, 1}, 100}, {{0, 2}, 100}, {{1, 2}, 100}});
  Result result = solve(loner, {.payoffs = Payoffs::core});
  CHECK((result.epsilon == 50 && result.payoffs.at(3) == 0));
  std::ranges::sort(result.payoffs);
  CHECK(result.payoffs == Values{0, 0, 50, 50});

  // Taking from agent 0 would calm the other two, but she has 4 alone.
  const Result held = solve(Game::from_table({0, 4, 0, 0, 0, 0, 9, 14}),
                            {.max_coalitions = 1, .payoffs = Payoffs::core});
  CHECK(held.payoffs.at(0) == 4.5);
  const Result floored = solve(Game::from_table({0, 4, 0, 0, 0, 0, 9, 10}),
                               {.max_coalitions = 1, .payoffs = Payoffs::core});
  CHECK((floored.payoffs.at(0) == 4 && floored.epsilon == 3));
}

TEST_CASE("Where a coalition is worth less than its members alone, a note replaces the payoffs") {
  const Result result =
      solve(Game::from_table({0, 2, 3, 4}), {.max_coalitions = 1, .payoffs = Payoffs::core});
  CHECK((result.status == Status::optimal && result.value == 4 && result.payoffs.empty()));
  CHECK(std::isnan(result.epsilon));
  CHECK_THAT(result.notes.at(0), ContainsSubstring("{0, 1} would be 1 better off alone"));
}

TEST_CASE("Payoffs add up in spite of penalties, or the message says to write -inf") {
  const auto game = [](double no) { return Game::from_table({0, no, no, no, no, 5, 13, 9}); };
  for (const Payoffs rule : {Payoffs::core, Payoffs::shapley}) {
    const Values payoffs = solve(game(-1e3), {.payoffs = rule}).payoffs;
    CHECK_THAT(std::reduce(payoffs.begin(), payoffs.end()), WithinAbs(9, 1e-11));
    CHECK_THROWS_WITH(solve(game(-1e18), {.payoffs = rule}), ContainsSubstring("write -inf"));
  }
  const Game beside_wealth =
      Game::from_list(3, {{{0}, -1e18}, {{1}, 0}, {{0, 1}, 10}, {{2}, 1e18}});
  CHECK_THROWS_WITH(solve(beside_wealth, {.payoffs = Payoffs::shapley}),
                    ContainsSubstring("write -inf"));
  const Values payoffs = solve(game(kForbidden), {.payoffs = Payoffs::core}).payoffs;
  CHECK(std::reduce(payoffs.begin(), payoffs.end()) == 9);
}

TEST_CASE("Shapley values keep their digits beside penalties, and beside large amounts") {
  const auto shares = [](int agents, const std::vector<Coalition>& list) {
    return solve(Game::from_list(agents, list), {.together = {{0, 1}}, .payoffs = Payoffs::shapley})
        .payoffs;
  };
  CHECK(shares(2, {{{0}, -1e18}, {{1}, -1e18}, {{0, 1}, 14.96}}) == Values{7.48, 7.48});
  CHECK(shares(3, {{{0}, 77.48}, {{1}, 32.01}, {{0, 1}, 75.49}, {{2}, -1e18}}) ==
        Values{60.48, 15.01, -1e18});
  CHECK(shares(2, {{{0}, 964.870507218}, {{1}, 2.9e-8}, {{0, 1}, 4e-8}}).size() == 2);
}

TEST_CASE("Epsilon has a floor just when the proper coalitions can cover everyone evenly") {
  Values values = nasty_game("uniform", 13, 1);
  for (Mask mask = 1; mask + 1 < values.size(); mask += 2) values[mask] = kForbidden;
  const Result free = solve(Game::from_table(values), {.payoffs = Payoffs::core});
  CHECK((free.epsilon == -kInfinity && !free.blocking));
  CHECK_THAT(std::reduce(free.payoffs.begin(), free.payoffs.end()), WithinAbs(free.value, 1e-9));
  values[0b0101010101011] = -1000;
  CHECK(std::isfinite(solve(Game::from_table(values), {.payoffs = Payoffs::core}).epsilon));
}

/// Compares with the linear program over every coalition, and measures epsilon from the payoffs.
void check_core(const Game& game, Options options) {
  options.payoffs = Payoffs::core;
  const Result result = solve(game, options);
  if (result.status == Status::infeasible) return;
  const Values values = allowed_values(game, options);
  if (result.payoffs.empty()) {
    REQUIRE(std::ranges::any_of(result.coalitions, [&](const Coalition& coalition) {
      double alone = 0;
      for (const int agent : coalition.members) alone += values[bit(agent)];
      return alone > coalition.value;
    }));
    return;
  }
  detail::Columns rows;
  std::vector<long double> paid(values.size());
  long double most = -kInfinity;
  for (Mask mask = 1; mask < values.size(); ++mask) {
    paid[mask] = paid[mask & (mask - 1)] + result.payoffs.at(detail::lowest_agent(mask));
    if (values[mask] == kForbidden) continue;
    rows.add(detail::members_of(mask), values[mask], 0);
    if (mask + 1 < values.size()) most = std::max(most, values[mask] - paid[mask]);
  }
  double rounding = 1e-300;
  for (const double payoff : result.payoffs) rounding += 1e-13 * std::abs(payoff);
  for (const Coalition& coalition : result.coalitions) {
    REQUIRE(std::abs(paid[mask_of(coalition)] - coalition.value) <= rounding);
  }
  for (int agent = 0; const double payoff : result.payoffs) {
    REQUIRE(payoff >= values[bit(agent++)]);
    REQUIRE((payoff == 0 || std::abs(payoff) > rounding / 1e4));
  }
  detail::Context context(options);
  detail::Leavers all(game.agents(), rows);
  const auto [listed, has_floor] = stable_payoffs(Payoffs::core, all, result.coalitions, context);
  for (int agent = 0; agent < game.agents(); ++agent) {
    REQUIRE_THAT(result.payoffs[agent], WithinAbs(listed[agent], 1e3 * rounding));
  }
  const double expected =
      has_floor ? excess_of(rows[all.keenest(listed).value_or(0)], listed).rounded() : -kInfinity;
  if (expected == -kInfinity) {
    REQUIRE((result.epsilon == expected && most <= rounding));
    return;
  }
  REQUIRE_THAT(result.epsilon, WithinAbs(expected, rounding));
  REQUIRE(std::abs(result.epsilon - most) <= rounding);
  REQUIRE(result.blocking.has_value() == (result.epsilon > 0));
  if (result.blocking) {
    REQUIRE(std::abs(result.blocking->value - paid[mask_of(*result.blocking)] - most) <= rounding);
  }
}

TEST_ON_EACH_DEVICE(core, "Passes find the least core that the whole linear program has") {
  for (int seed = 0; seed < 48; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const Game game = generate(generator_names()[seed % 16], seed < 16 ? 13 : 2 + seed % 9, seed);
    Options options = seed % 2 == 0 ? Options{} : random_rules(game.agents(), random);
    options.device = device;
    check_core(game, options);
  }
  for (const std::string_view kind : {"all ties", "times 1e-12", "plus 1e9 a member",
                                      "some penalties", "mostly forbidden", "no singletons"}) {
    CAPTURE(kind);
    check_core(Game::from_table(nasty_game(kind, 12, 1)), {.device = device});
  }
}

TEST_ON_EACH_DEVICE(shapley, "Shapley payoffs are the mean gains over all orders of joining") {
  const Game game = generate("uniform", 9);
  const Values values = values_of(game);
  for (const bool minimize : {false, true}) {
    const Result result = solve(game, {.minimize = minimize,
                                       .device = device,
                                       .max_size = 5,
                                       .min_size = 4,
                                       .payoffs = Payoffs::shapley});
    for (const Coalition& coalition : result.coalitions) {
      Values gains(9);
      std::vector<int> order = coalition.members;
      int orders = 0;
      do {
        ++orders;
        for (Mask joined = 0; const int agent : order) {
          gains[agent] += values[joined | bit(agent)] - values[joined];
          joined |= bit(agent);
        }
      } while (std::ranges::next_permutation(order).found);
      for (const int agent : order) {
        CHECK_THAT(result.payoffs.at(agent), WithinAbs(gains[agent] / orders, 1e-13));
      }
    }
  }
}

TEST_CASE("Shapley payoffs of pair weights, of a large coalition, and of a game with gaps") {
  const Options options{.payoffs = Payoffs::shapley};
  CHECK(solve(Game::from_pair_weights(Values{1, 4, 0, 4, 0, 2, 0, 2, 0}), options).payoffs ==
        Values{3, 3, 1});
  const Game squares = Game::from_function(19, [](Mask mask, std::span<double> values) {
    for (double& value : values) value = std::pow(size_of(mask++), 2);
  });
  CHECK(solve(squares, options).payoffs == Values(19, 19));
  const Result gaps = solve(Game::from_table({0, 1, kForbidden, 4}), options);
  CHECK((gaps.value == 4 && gaps.payoffs.empty()));
  CHECK_THAT(gaps.notes.at(0), ContainsSubstring("every subset of {0, 1}, but {1} has none"));
}

}  // namespace
}  // namespace coalix::test
