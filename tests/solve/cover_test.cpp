// The optimum of every subset.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <limits>

#include "support/games.hpp"
#include "support/rules.hpp"
#include "verify/plain_dp.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using detail::kForbidden, detail::kInfinity;

Values plain_cover(const Values& values) {
  return reference::best_values<double>(values, kForbidden);
}

TEST_ON_EACH_DEVICE(covers, "A cover equals the plain loop's table") {
  for (int agents = 0; agents <= 14; ++agents) {
    for (const std::string_view kind : {"uniform", "mixed signs", "mostly forbidden", "subnormal",
                                        "all forbidden", "the lowest double"}) {
      if (agents > 9 && (kind == "subnormal" || (agents > 12 && kind != "uniform"))) continue;
      CAPTURE(kind, agents);
      Values values = nasty_game(kind, agents, 1);
      values[0] = std::nan("");
      const Cover most = superadditive_cover(Game::from_table(values), {.device = device});
      const Cover least = superadditive_cover(Game::from_table(negated(values)),
                                              {.minimize = true, .device = device});
      REQUIRE((most.status == Status::optimal && most.device == device));
      REQUIRE((most.values == plain_cover(values) && least.values == negated(most.values)));
    }
  }
}

TEST_ON_EACH_DEVICE(ruled_covers, "A cover obeys the rules on coalitions") {
  std::mt19937_64 random(5);
  for (int round = 0; round < 40; ++round) {
    const Game game = Game::from_table(nasty_game("mixed signs", 7, round));
    Options options = random_rules(game.agents(), random);
    options.min_coalitions = options.max_coalitions = std::nullopt;
    options.device = device;
    REQUIRE(superadditive_cover(game, options).values ==
            plain_cover(allowed_values(game, options)));
  }
}

TEST_ON_EACH_DEVICE(covers_by_layout, "Every layout gives the same cover") {
  const Values values = nasty_game("integer ties", 9, 1);
  for (const LayoutRunner& layout : builtin_layouts()) {
    if (device == Device::cpu && !detail::code_of(layout).runs_on_cpu()) continue;
    CAPTURE(layout.name());
    CHECK(superadditive_cover(Game::from_table(values), {.device = device, .layout = layout})
              .values == plain_cover(values));
  }
}

TEST_CASE("Lists and pair weights have covers") {
  CHECK(superadditive_cover(Game::from_list(2, {{{0}, 2}, {{0, 1}, 1}})).values ==
        Values{0, 2, kForbidden, 1});
  CHECK(superadditive_cover(Game::from_pair_weights(Values{1, -5, -5, 2})).values ==
        Values{0, 1, 2, 3});
}

TEST_ON_EACH_DEVICE(invalid_covers, "A cover refuses invalid values and sums that overflow") {
  const auto cover = [&](Values values) {
    return superadditive_cover(Game::from_table(std::move(values)), {.device = device});
  };
  constexpr double kLowest = std::numeric_limits<double>::lowest();
  CHECK_THROWS_WITH(cover({0, 1, std::nan(""), kInfinity}), ContainsSubstring("{1} is NaN"));
  CHECK_THROWS_WITH(cover({0, 1, 1, kInfinity}), ContainsSubstring("{0, 1} is inf"));
  CHECK_THROWS_WITH(cover({0, kLowest, kLowest, kForbidden}), ContainsSubstring("overflows"));
  CHECK(cover({0, kLowest, kLowest, 1}).values == Values{0, kLowest, kLowest, 1});
}

TEST_CASE("A cover refuses options that are about one partition") {
  const Game game = Game::from_table({0, 2, 3, 4});
  for (const Options& options :
       {Options{.method = Method::prune}, Options{.threads = -1}, Options{.max_coalitions = 2},
        Options{.min_coalitions = 1}, Options{.top = 2}, Options{.payoffs = Payoffs::core}}) {
    CHECK_THROWS_AS(superadditive_cover(game, options), InputError);
  }
}

TEST_CASE("A cover that reaches a limit has a status and no values") {
  const auto status_of = [](const Game& game, const Options& options) {
    const Cover cover = superadditive_cover(game, options);
    CHECK((cover.values.empty() && !cover.message.empty()));
    return cover.status;
  };
  const Game game = generate("uniform", 12);
  CHECK(status_of(game, {.time_limit = 0}) == Status::time_limit);
  CHECK(status_of(game, {.progress = [](const Progress&) { return false; }}) ==
        Status::interrupted);
  CHECK(status_of(generate("uniform", 50), {}) == Status::memory_limit);
  CHECK(status_of(Game::from_list(5000, {{{4999}, 1}}), {.together = {{1, 4000}}}) ==
        Status::memory_limit);
  if (!has_gpu()) CHECK(status_of(game, {.device = Device::gpu}) == Status::no_device);
}

}  // namespace
}  // namespace coalix::test
