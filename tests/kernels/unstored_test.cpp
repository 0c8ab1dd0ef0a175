// Games that are never stored: functions, pair weights, and small coalitions of many agents.
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <chrono>
#include <cmath>
#include <random>
#include <thread>

#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using detail::kForbidden;

Game from_copy(const Values& values) {
  return Game::from_function(std::countr_zero(values.size()),
                             [&](Mask first, std::span<double> out) {
                               std::copy_n(&values[first], out.size(), out.begin());
                             });
}

TEST_ON_EACH_DEVICE(functions, "A function gives what its table gives") {
  const Values values = nasty_game("mixed signs", 14, 1);
  for (const Method method : {Method::dp, Method::prune}) {
    check_optimal(solve(from_copy(values), {.method = method, .device = device}), values,
                  plain_dp(values));
    const Result least =
        solve(from_copy(values), {.minimize = true, .method = method, .device = device});
    CHECK(least.value == solve(Game::from_table(values), {.minimize = true}).value);
  }
}

TEST_CASE("What a function throws passes through solve") {
  const Game game = Game::from_function(20, [](Mask first, std::span<double> values) {
    if (values.size() > 1 && first > 500'000) throw std::range_error("too far");
    std::ranges::fill(values, 1);
  });
  CHECK_THROWS_AS(solve(game, {.method = GENERATE(Method::dp, Method::prune)}), std::range_error);
  CHECK_THROWS_AS(Game::from_function(63, [](Mask, std::span<double>) {}), InputError);
  CHECK_THROWS_AS(Game::from_function(3, nullptr), InputError);
}

TEST_CASE("A slow function is not called for long after a stop") {
  std::atomic<std::size_t> count = 0;
  const Game game = Game::from_function(20, [&](Mask, std::span<double> values) {
    std::this_thread::sleep_for(std::chrono::microseconds(100 * values.size()));
    count += values.size();
    std::ranges::fill(values, 1);
  });
  const Result result =
      solve(game, {.method = GENERATE(Method::dp, Method::prune), .threads = 2, .time_limit = 0});
  CHECK(result.status == Status::time_limit);
  CHECK(count < 20'000);
}

TEST_ON_EACH_DEVICE(small_only, "A limit on size holds under each method") {
  for (int seed = 0; seed < 24; ++seed) {
    const int max_size = 1 + seed % 6;
    const Game game = generate(generator_names()[seed % 16], 9 + seed % 5, seed);
    Values allowed = values_of(game);
    for (Mask mask = 0; mask < allowed.size(); ++mask) {
      if (size_of(mask) > max_size) allowed[mask] = kForbidden;
    }
    for (const Method method : {Method::dp, Method::prune}) {
      CAPTURE(seed, method);
      check_optimal(solve(game, {.method = method, .device = device, .max_size = max_size}),
                    allowed, plain_dp(allowed));
    }
  }
}

TEST_ON_EACH_DEVICE(many_small, "Of sixty agents, only the small coalitions are read") {
  // Neighbours in threes are worth 3.1, and nothing else is worth more than its size.
  std::atomic<int> largest = 0;
  const Game game = Game::from_function(60, [&](Mask first, std::span<double> values) {
    for (double& value : values) {
      if (size_of(first) > largest) largest = size_of(first);
      const bool planted = first == Mask{7} << detail::lowest_agent(first) / 3 * 3;
      value = planted ? 3.1
                      : size_of(first) * static_cast<double>(detail::scramble(first) % 1000) / 1000;
      ++first;
    }
  });
  const Result result = solve(game, {.device = device, .max_size = 3});
  CHECK((result.status == Status::optimal && result.coalitions.size() == 20));
  CHECK(result.value == 62);
  CHECK(largest == 3);
}

template <class Weight>
Values matrix_of(int agents, Weight weight) {
  Values matrix(static_cast<std::size_t>(agents) * agents);
  for (int a = 0; a < agents; ++a) {
    for (int b = 0; b <= a; ++b) matrix[a * agents + b] = matrix[b * agents + a] = weight(a, b);
  }
  return matrix;
}

double nasty_weight(int kind, std::mt19937_64& random, bool own) {
  const double u = static_cast<double>(random() % 2001) / 1000 - 1;
  const bool rare = !own && random() % 5 == 0;
  switch (kind) {
    case 0: return u;
    case 1: return std::round(3 * u);
    case 2: return rare ? 0.1 * std::round(3 * u) : 0;
    case 3: return 1e-12 * u;
    case 4: return rare ? -1e18 : u + 0.3;
    case 5: return rare ? kForbidden : u + 0.3;
    case 6: return own ? 1e9 : u;
    default: return std::round(3 * u) * 0x1p40 + (rare ? 1 : 0);
  }
}

TEST_CASE("Branch and bound on pair weights agrees with a plain DP") {
  for (int seed = 0; seed < 480; ++seed) {
    std::mt19937_64 random(seed);
    const int agents = 1 + seed / 8 % 12;
    const int max_size = seed % 5 == 0 ? 1 + seed % 7 : agents;
    CAPTURE(seed, agents, max_size);
    const Values matrix =
        matrix_of(agents, [&](int a, int b) { return nasty_weight(seed % 8, random, a == b); });
    const Game game = Game::from_pair_weights(matrix);
    Values values = values_of(game);
    for (Mask mask = 0; mask < values.size(); ++mask) {
      if (size_of(mask) > max_size) values[mask] = kForbidden;
    }
    check_optimal(solve(game, {.method = Method::prune, .max_size = max_size}), values,
                  plain_dp(values));
  }
}

TEST_CASE("One huge weight hides nothing among the others") {
  for (int seed = 0; seed < 12; ++seed) {
    std::mt19937_64 random(seed);
    const Game game = Game::from_pair_weights(matrix_of(16, [&](int a, int b) {
      if (b == 0 && a < 2) return a == 0 ? -1e14 : 1e14;
      return static_cast<double>(random() % 33) / 8 - 2;
    }));
    CAPTURE(seed);
    CHECK(solve(game, {.method = Method::prune}).value ==
          solve(game, {.method = Method::dp}).value);
  }
}

TEST_CASE("A coalition is worth the weights within it, whatever it is read with") {
  std::mt19937_64 random(1);
  const Values matrix = matrix_of(9, [&](int, int) { return nasty_weight(0, random, false); });
  const Game game = Game::from_pair_weights(matrix);
  const Values values = values_of(game);
  for (Mask mask = 0; mask < values.size(); ++mask) {
    double sum = 0;
    for (int a = 0; a < 9; ++a) {
      for (int b = 0; b <= a; ++b) sum += (mask >> a & mask >> b & 1) != 0 ? matrix[a * 9 + b] : 0;
    }
    REQUIRE(std::abs(values[mask] - sum) < 1e-13);
    REQUIRE(values[mask] == detail::GameAccess::source(game).value(mask, detail::Sense::maximize));
  }
}

TEST_CASE("Pair weights may have 64 agents") {
  const auto optimum = [](auto weight, const Options& options = {}) {
    const Result result = solve(Game::from_pair_weights(matrix_of(64, weight)), options);
    REQUIRE(result.status == Status::optimal);
    return result.value;
  };
  CHECK(optimum([](int a, int b) { return a == b ? 0 : 1; }) == 2016);
  CHECK(optimum([](int a, int b) { return a % 8 == b % 8 ? 1 : -1; }) == 8 * 36);
  if (!kSanitized) {
    CHECK(optimum([](int a, int b) { return a % 8 == b % 8 ? -1 : 1; }, {.minimize = true}) ==
          -8 * 36);
  }
  CHECK(optimum([](int, int) { return 0; }) == 0);
  CHECK(std::abs(optimum([](int a, int b) { return a == 63 && b >= 61 ? 0.1 : 0; }) - 0.3) < 1e-15);
}

TEST_CASE("Pair weights that are not valid, or cannot be served, are named") {
  CHECK_THROWS_WITH(Game::from_pair_weights(Values{0, 1, 2, 0}), ContainsSubstring("symmetric"));
  CHECK_THROWS_WITH(Game::from_pair_weights(Values{0, 1, 1}), ContainsSubstring("n * n"));
  CHECK_THROWS_WITH(Game::from_pair_weights(Values{std::nan("")}),
                    ContainsSubstring("row 0, column 0"));
  const Game forbidding = Game::from_pair_weights(
      matrix_of(40, [](int a, int b) { return a == 7 && b == 2 ? kForbidden : 1; }));
  CHECK_THROWS_WITH(solve(forbidding, {.minimize = true}), ContainsSubstring("{2, 7} is -inf"));
  CHECK_THROWS_WITH(solve(forbidding, {.method = Method::prune, .device = Device::gpu}),
                    ContainsSubstring("cpu or auto"));
  CHECK(solve(Game::from_pair_weights(Values(64 * 64UL)), {.method = Method::dp}).status ==
        Status::memory_limit);
}

TEST_CASE("A stop on hard pair weights gives a partition and a bound") {
  std::mt19937_64 random(1);
  const Game game = Game::from_pair_weights(
      matrix_of(64, [&](int, int) { return nasty_weight(0, random, false); }));
  const Result result = solve(game, {.time_limit = 0.2});
  CHECK(result.status == Status::time_limit);
  CHECK(result.value > 0);
  CHECK(result.bound > result.value);
}

}  // namespace
}  // namespace coalix::test
