// Rules and runners-up, in random mixes, against brute force.
#include "support/rules.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>
#include <set>

#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The values of all partitions with an allowed number of coalitions, best first.
std::vector<long double> rank_all(const Values& allowed, const Options& options) {
  std::vector<long double> sums;
  for_each_partition(std::countr_zero(allowed.size()), [&](std::span<const Mask> parts) {
    if (!count_obeys(parts.size(), options)) return;
    long double sum = 0;
    for (const Mask part : parts) {
      if (allowed[part] == detail::kForbidden) return;
      sum += allowed[part];
    }
    sums.push_back(sum);
  });
  std::ranges::sort(sums, std::greater());
  return sums;
}

void check_against_brute_force(const Game& game, const Options& options) {
  const Values allowed = allowed_values(game, options);
  std::vector<long double> expected = rank_all(allowed, options);
  // Partitions whose value is beyond a double are not returned.
  std::erase_if(expected, [](long double sum) { return std::isinf(static_cast<double>(sum)); });
  if (expected.empty() && !rank_all(allowed, options).empty()) {
    REQUIRE_THROWS_AS(solve(game, options), InputError);
    return;
  }
  const Result result = solve(game, options);
  check_optimal(result, allowed, expected.empty() ? detail::kForbidden : expected.front());
  REQUIRE(result.message.empty() != expected.empty());
  REQUIRE((expected.empty() || count_obeys(result.coalitions.size(), options)));
  REQUIRE(result.alternatives.size() ==
          std::min<std::size_t>(options.top.value_or(0), expected.size()));

  std::set<std::vector<Mask>> seen;
  for (const Alternative& alternative : result.alternatives) {
    Result same;
    same.status = Status::optimal;
    same.value = same.bound = alternative.value;
    same.coalitions = alternative.coalitions;
    check_optimal(same, allowed, expected[seen.size()]);
    REQUIRE(count_obeys(same.coalitions.size(), options));
    REQUIRE((!seen.empty() || masks_of(same) == masks_of(result)));
    REQUIRE(seen.insert(masks_of(same)).second);
  }
}

TEST_ON_EACH_DEVICE(mixes, "Any mix of rules, methods and runners-up agrees with brute force") {
  const std::vector<std::string_view> kinds = nasty_kinds();
  for (int seed = 0; seed < (device == Device::gpu ? 300 : 900); ++seed) {
    std::mt19937_64 random(seed);
    const int agents = 1 + static_cast<int>(random() % 8);
    const std::string_view kind = kinds[seed % kinds.size()];
    Options options = random_rules(agents, random);
    options.device = device;
    if (random() % 2 == 0) options.top = 1 + static_cast<int>(random() % 40);
    for (const Method method : {Method::dp, Method::prune}) {
      CAPTURE(seed, agents, kind, method, options.top.value_or(0));
      options.method = method;
      check_against_brute_force(Game::from_table(nasty_game(kind, agents, seed)), options);
    }
  }
}

TEST_ON_EACH_DEVICE(larger, "On larger games the methods agree under rules and on runners-up") {
  for (int seed = 0; seed < 32; ++seed) {
    std::mt19937_64 random(seed);
    const Game game = generate(generator_names()[seed % 16], 14 + seed % 2, seed);
    Options options = random_rules(game.agents(), random);
    options.device = device;
    options.minimize = seed % 5 == 0;
    options.top = std::array{1, 7, 300}[seed % 3];
    options.method = Method::dp;
    const Result exact = solve(game, options);
    options.method = Method::prune;
    const Result pruned = solve(game, options);
    CAPTURE(seed);
    REQUIRE(pruned.status == exact.status);
    REQUIRE(std::ranges::equal(pruned.alternatives, exact.alternatives,
                               [](const auto& a, const auto& b) {
                                 return std::abs(a.value - b.value) <= 1e-14 * std::abs(b.value);
                               }));
  }
}

TEST_CASE("Branch and bound on pair weights obeys the rules") {
  for (int seed = 0; seed < (kSanitized ? 2 : 6); ++seed) {
    constexpr int kAgents = 23;  // enough that passes are not used
    std::mt19937_64 random(seed);
    Values matrix(std::size_t{kAgents} * kAgents);
    Options options{.device = Device::cpu,
                    .min_size = 1 + seed % 3,
                    .together = {{0, 5}, {5, 9}},
                    .apart = {{1, 2, 3}},
                    .top = 3};
    if (seed % 2 == 0) options.connected.emplace();
    for (int a = 0; a < kAgents; ++a) {
      for (int b = 0; b < a; ++b) {
        matrix[a * kAgents + b] = matrix[b * kAgents + a] = static_cast<int>(random() % 21) - 12;
        if (options.connected && (b + 1 == a || random() % 6 == 0)) {
          options.connected->emplace_back(a, b);
        }
      }
    }
    const Game game = Game::from_pair_weights(matrix);
    options.method = Method::prune;
    const Result by_tree = solve(game, options);
    const Result by_passes = solve(Game::from_table(values_of(game)), options);
    CAPTURE(seed);
    REQUIRE(by_tree.alternatives.size() == 3);
    CHECK(std::ranges::equal(by_tree.alternatives, by_passes.alternatives, {}, &Alternative::value,
                             &Alternative::value));
  }
}

TEST_CASE("An infeasible result names what is to blame") {
  const auto why = [](const Options& options, const Values& values = nasty_game("uniform", 5, 1)) {
    const Result result = solve(Game::from_table(values), options);
    REQUIRE(result.status == Status::infeasible);
    return result.message;
  };
  using Edges = std::vector<std::pair<int, int>>;
  CHECK(why({.max_size = 2, .min_size = 2}) ==
        "no sizes from min-size 2 to max-size 2 add up to 5 agents");
  CHECK(why({.min_coalitions = 6}) == "min-coalitions 6 is more than the 5 agents");
  CHECK(why({.max_size = 2, .max_coalitions = 2}) ==
        "max-coalitions 2 with max-size 2 cannot hold 5 agents");
  CHECK(why({.together = {{0, 1}, {1, 4}}, .apart = {{0, 4}}}) ==
        "{0, 4} must be both together and apart");
  CHECK(why({.max_size = 2, .together = {{0, 1, 2}}}) ==
        "{0, 1, 2} must be together, but max-size is 2");
  CHECK(why({.max_coalitions = 2, .apart = {{0, 1, 2}}}) ==
        "{0, 1, 2} must be apart, but max-coalitions is 2");
  CHECK_THAT(why({.min_size = 2, .connected = Edges{{0, 1}, {2, 4}}}),
             ContainsSubstring("agent '3' is connected to too few"));

  const Values pairs = nasty_game("only pairs", 4, 1);
  CHECK_THAT(why({.max_size = 3, .connected = Edges{{0, 1}, {1, 2}}}, pairs),
             ContainsSubstring("agent '3' is in none; the rule connected alone is the cause"));
  CHECK_THAT(why({.max_size = 3, .min_coalitions = 3}, pairs),
             ContainsSubstring("the rule min-coalitions 3 alone"));
  CHECK_THAT(why({.together = {{0, 1}}, .apart = {{2, 3}}}, pairs),
             ContainsSubstring("these rules together"));
}

TEST_CASE("No rule is blamed for a game that is infeasible by itself") {
  for (const int agents : {5, 19}) {
    const Result result =
        solve(Game::from_table(nasty_game("only pairs", agents, 1)), {.max_size = 4});
    CHECK(result.message == "no partition of all the agents uses only allowed coalitions");
  }
}

TEST_CASE("Rules that make no sense are errors") {
  const Game game = generate("uniform", 4);
  CHECK_THROWS_WITH(solve(game, {.min_size = 0}), "min-size must be 1 or more");
  CHECK_THROWS_WITH(solve(game, {.top = 10'001}), "top can be at most 10000");
  CHECK_THROWS_WITH(solve(game, {.apart = {{0, 4}}}), ContainsSubstring("apart has agent 4"));
  CHECK_THROWS_WITH(solve(game, {.layout = builtin_layout("natural"), .max_coalitions = 2}),
                    ContainsSubstring("tiled can"));
}

}  // namespace
}  // namespace coalix::test
