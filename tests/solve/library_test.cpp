// The public API, as a user meets it.
#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <future>
#include <limits>
#include <span>
#include <thread>

#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using detail::kInfinity;

TEST_CASE("The result names the coalitions, in order, and what did the work") {
  const Result best = solve(Game::from_table({0, 2, 3, 4, 1, 6, 2, 8}));
  CHECK(best.status == Status::optimal);
  CHECK(best.value == 9);
  CHECK(best.bound == 9);
  REQUIRE(best.coalitions.size() == 2);
  CHECK(best.coalitions[0].members == std::vector{0, 2});
  CHECK(best.coalitions[0].value == 6);
  CHECK(best.coalitions[1].members == std::vector{1});
  CHECK(best.method == Method::dp);
  CHECK(best.device == Device::cpu);
  CHECK(best.layout == "tiled");
}

TEST_CASE("from_table views an lvalue or a span, and owns an rvalue") {
  std::vector<double> values{0, 2, 3, 4};
  const Game viewed = Game::from_table(values);
  const Game spanned = Game::from_table(std::span(values));
  const Game owned = Game::from_table(std::vector(values));
  values[3] = 7;
  CHECK(solve(viewed).value == 7);
  CHECK(solve(spanned).value == 7);
  CHECK(solve(owned).value == 5);
  CHECK(owned.names() == std::vector<std::string>{"0", "1"});
}

TEST_CASE("Tables may hold floats and integers") {
  CHECK(solve(Game::from_table(std::array<float, 4>{0, 2.5, 3, 4})).value == 5.5);
  CHECK(solve(Game::from_table(std::vector<std::int32_t>{0, -2, -3, -4})).value == -4);
  CHECK(solve(Game::from_table(std::vector<long long>{0, 1LL << 50, 1, 1LL << 50})).value ==
        0x1p50 + 1);
}

TEST_CASE("The empty coalition's value is ignored") {
  CHECK(solve(Game::from_table({100, 2, 3, 4})).value == 5);
  CHECK(solve(Game::from_table({std::nan(""), 2, 3, 4})).value == 5);
  CHECK(solve(Game::from_table({7.0})).value == 0);
}

TEST_CASE("Bad tables and options are refused") {
  CHECK_THROWS_AS(Game::from_table(Values{}), InputError);
  CHECK_THROWS_WITH(Game::from_table({2, 3, 4}), ContainsSubstring("3 values"));
  const Values values{0, 2, 3, 4};
  CHECK_THROWS_AS(Game::from_device(values.data(), values.size()), InputError);
  CHECK_THROWS_AS(solve(Game::from_table(values), {.threads = -1}), InputError);
  CHECK_THROWS_AS(solve(Game::from_table(values), {.time_limit = std::nan("")}), InputError);
}

TEST_CASE("A value that cannot be added up is refused, with its coalition") {
  const auto with = [](double value) { return Game::from_table({0, 1, 1, 1, 1, value, 1, 1}); };
  CHECK_THROWS_WITH(solve(with(std::nan(""))), ContainsSubstring("{0, 2} is NaN"));
  CHECK_THROWS_WITH(solve(with(kInfinity)), ContainsSubstring("{0, 2} is inf"));
  CHECK_THROWS_WITH(solve(with(-kInfinity), {.minimize = true}),
                    ContainsSubstring("{0, 2} is -inf"));
  CHECK_THROWS_WITH(solve(with(1e308)), ContainsSubstring("overflow"));
  const double lowest = std::numeric_limits<double>::lowest();
  CHECK_THROWS_WITH(solve(Game::from_table({0, lowest, lowest, -kInfinity})),
                    ContainsSubstring("overflow"));
}

TEST_ON_EACH_DEVICE(too_large, "The DP refuses a game too large for memory before any work") {
  bool worked = false;
  const auto note_work = [&](const Progress&) {
    worked = true;
    return false;
  };
  const Result result = solve(generate("uniform", 50),
                              {.method = Method::dp, .device = device, .progress = note_work});
  CHECK(result.status == Status::memory_limit);
  CHECK_THAT(result.message, ContainsSubstring("needs 1.5 PiB") && ContainsSubstring("free"));
  CHECK_FALSE(worked);
}

TEST_CASE("Without a GPU, asking for one says why") {
  if (has_gpu()) SKIP("there is a GPU");
  const Result result = solve(generate("uniform", 4), {.device = Device::gpu});
  CHECK(result.status == Status::no_device);
  CHECK_THAT(result.message, ContainsSubstring("cpu"));
}

TEST_ON_EACH_DEVICE(stops, "A stopped solve gives a partition and a valid bound") {
  const Values values = nasty_game("uniform", 16, 1);
  const Game game = Game::from_table(values);
  const double optimum = solve(game).value;
  const auto check = [&](const Options& options, Status status) {
    const Result result = solve(game, options);
    CHECK(result.status == status);
    CHECK(check_partition(result, values) <= optimum);
    CHECK(result.bound >= optimum);
  };
  check({.device = device, .time_limit = 0}, Status::time_limit);
  check({.device = device, .progress = [](auto&) { return false; }}, Status::interrupted);

  const Result cost = solve(Game::from_table(negated(values)),
                            {.minimize = true, .device = device, .time_limit = 0});
  CHECK(cost.bound <= -optimum);
  CHECK(cost.value >= -optimum);
}

TEST_ON_EACH_DEVICE(cancels, "The callback can cancel in the middle of the DP") {
  const Game game = generate("uniform", device == Device::gpu ? 30 : 24);
  double reached = 0;
  const Result result = solve(game, {.method = Method::dp,
                                     .device = device,
                                     .threads = 1,
                                     .progress = [&](const Progress& progress) {
                                       reached = progress.fraction;
                                       return progress.fraction < 0.04;
                                     }});
  CHECK(result.status == Status::interrupted);
  CHECK(reached < 1);
  CHECK(result.value <= result.bound);
}

TEST_ON_EACH_DEVICE(reports, "Progress rises to 1, on the calling thread") {
  std::vector<double> fractions;
  bool same_thread = true;
  const auto caller = std::this_thread::get_id();
  solve(generate("uniform", 20), {.device = device, .progress = [&](const Progress& progress) {
                                    fractions.push_back(progress.fraction);
                                    same_thread =
                                        same_thread && std::this_thread::get_id() == caller;
                                    return true;
                                  }});
  REQUIRE(fractions.size() >= 2);
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(fractions.front() < 1);
  CHECK(fractions.back() == 1);
  CHECK(same_thread);
}

TEST_CASE("An exception from the callback reaches the caller") {
  const auto fail = [](const Progress&) -> bool { throw std::domain_error("mine"); };
  CHECK_THROWS_AS(solve(generate("uniform", 12), {.progress = fail}), std::domain_error);
}

TEST_ON_EACH_DEVICE(concurrent, "Several threads may solve at once") {
  const Game game = generate("ndcs", 16);
  const auto run = [&] { return solve(game, {.device = device, .threads = 2}).value; };
  std::array others{std::async(std::launch::async, run), std::async(std::launch::async, run)};
  const double value = run();
  for (auto& other : others) CHECK(other.get() == value);
}

}  // namespace
}  // namespace coalix::test
