// The heuristic, branch and cut on pair weights, and the games that only they can take.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "device/ruled_view.hpp"
#include "plan/pairs.hpp"
#include "support/pairs.hpp"
#include "support/rules.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// What a solve is made of, so that its parts can be run alone.
struct Workshop {
  Workshop(const Game& game, const Options& options)
      : context(options),
        planner({}, context),
        rules(game.agents(), options),
        view(detail::GameAccess::source(game), detail::rules_of(options, game.agents()), context),
        incumbents(options.top.value_or(1), game.agents(), rules.count),
        evolution(view.source(), detail::sense_of(options), rules, options.random_seed, planner,
                  incumbents) {}

  detail::Context context;
  detail::Planner planner;
  detail::WideRules rules;
  detail::RuledView view;
  detail::Incumbents incumbents;
  detail::Evolution evolution;
};

bool is_close(double a, double b) { return std::abs(a - b) <= 1e-13 * std::max(1.0, std::abs(b)); }

TEST_CASE("Branch and cut alone agrees with the DP, and its bound always holds") {
  for (int seed = 0; seed < (kSanitized ? 24 : 300); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const int agents = 1 + static_cast<int>(random() % (seed % 2 == 0 ? 7 : 13));
    const Game game = random_pairs(agents, seed / 2 % 4, random);
    Options options = seed % 2 == 0 ? random_rules(agents, random) : Options();
    options.minimize = seed / 2 % 4 != 3 && seed % 5 == 0;
    options.top = seed % 3 == 0 ? 4 : 1;
    options.method = Method::dp;
    const Result exact = solve(game, options);
    const double sign = options.minimize ? -1 : 1;

    Workshop shop(game, options);
    const detail::PairWeights& weights = *shop.view.source().pair_weights();
    const detail::PairProblem problem{weights, detail::sense_of(options), shop.rules};
    shop.incumbents.step = weights.step(problem.sense);
    REQUIRE_FALSE(problem.easy_bound() < sign * exact.value - 1e-12);
    detail::CliqueTree tree(problem, shop.incumbents,
                            [&](const auto& labels) { return shop.evolution.offer(labels); });
    while (!tree.is_done()) {
      tree.advance(shop.context);
      REQUIRE_FALSE(shop.incumbents.standing().bound.rounded() < sign * exact.value - 1e-12);
    }
    REQUIRE(std::ranges::equal(shop.incumbents.ranked(), exact.alternatives,
                               [&](const detail::Solution& found, const Alternative& wanted) {
                                 return is_close(sign * found.value().rounded(), wanted.value);
                               }));
  }
}

TEST_CASE("The bound by eigenvalues lies between a good partition and the easy bound") {
  std::mt19937_64 random(1);
  double camps = 0;
  const Game game = pairs_game(150, [&](int a, int b) {
    const double weight = (a % 2 == b % 2 ? 1 : -1) + static_cast<double>(random() % 9) - 4;
    camps += a % 2 == b % 2 ? weight : 0;
    return weight;
  });
  const Options options;
  detail::Context context(options);
  const detail::WideRules rules(game.agents(), options);
  const detail::PairProblem problem{*detail::GameAccess::source(game).pair_weights(),
                                    detail::Sense::maximize, rules};
  detail::Incumbents incumbents(1, game.agents());
  for (detail::SpectralBound bound(problem); bound.is_promising();) {
    bound.advance(context, incumbents);
  }
  CHECK(incumbents.bound() >= camps);
  CHECK(incumbents.bound() < 0.95 * problem.easy_bound());
}

TEST_CASE("Evolution obeys any mix of rules, and finds the optimum of a small game") {
  for (int seed = 0; seed < (kSanitized ? 8 : 80); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const int agents = 1 + static_cast<int>(random() % 10);
    const Game game = seed % 2 == 0 ? random_pairs(agents, seed / 2 % 3, random)
                                    : generate(generator_names()[seed / 2 % 10], agents, seed);
    Options options = random_rules(agents, random);
    options.minimize = seed % 5 == 0;
    options.threads = 1;
    const Result exact = solve(game, options);
    const double optimum = options.minimize ? -exact.value : exact.value;

    Workshop shop(game, options);
    const auto is_found = [&] {
      return !shop.incumbents.empty() &&
             is_close(shop.incumbents.best().value().rounded(), optimum);
    };
    const bool is_feasible = exact.status == Status::optimal;
    for (int left = is_feasible ? 200 : 2; left > 0 && !is_found(); --left) shop.evolution.breed();
    REQUIRE((is_feasible ? is_found() : shop.incumbents.empty()));
    if (!is_feasible) continue;
    for (const detail::Part& part : shop.incumbents.best().parts) REQUIRE(obeys(part.id, options));
  }
}

TEST_CASE("Evolution repeats on any number of threads, and its seed matters") {
  std::mt19937_64 random(1);
  for (const Game& game : {random_pairs(60, 1, random), generate("ndcs", 30)}) {
    const auto partitions = [&](int threads, std::uint64_t seed) {
      Workshop shop(game, {.threads = threads, .top = 20, .random_seed = seed});
      for (int generation = 0; generation < 2; ++generation) shop.evolution.breed();
      std::vector<Mask> masks;
      for (const detail::Solution& partition : shop.incumbents.ranked()) {
        for (const detail::Part& part : partition.parts) masks.push_back(part.id);
      }
      return masks;
    };
    const std::vector<Mask> alone = partitions(1, 1);
    CHECK(partitions(3, 1) == alone);
    CHECK(partitions(3, 2) != alone);
  }
}

/// Friends are in the same nine, or next to each other.
Game nines() {
  return pairs_game(72, [](int a, int b) { return a / 9 == b / 9 || a == b + 1 ? 1.0 : -1.0; });
}

TEST_ON_EACH_DEVICE(evolve_on_device, "Evolution runs where it is asked to") {
  const Result near = solve(nines(), {.method = Method::evolve, .device = device, .gap = 0.03});
  CHECK((near.status == Status::gap_limit && near.value == 8 * 36 && near.bound == 8 * 36 + 7));
  const Result proved = solve(nines(), {.device = device});
  CHECK((proved.status == Status::optimal && proved.value == 8 * 36 && proved.device == device));
  CHECK_THROWS_WITH(solve(generate("ndcs", 9), {.method = Method::evolve, .device = Device::gpu}),
                    ContainsSubstring("CPU alone"));
}

TEST_CASE("What evolves beside a proof counts only if the proof is cut short") {
  const Game game = generate("ndcs", 12);
  for (const bool is_cut_short : {false, true}) {
    Workshop shop(game, {});
    try {
      shop.evolution.run_beside([&] {
        shop.evolution.breed();
        if (is_cut_short) throw detail::Stopped(Status::time_limit);
      });
    } catch (const detail::Stopped&) {
      CHECK(is_cut_short);
    }
    CHECK(shop.incumbents.empty() != is_cut_short);
  }
}

TEST_CASE("Pair weights past 64 agents are proved, under rules too") {
  const Result result = solve(nines(), {.payoffs = Payoffs::shapley});
  CHECK((result.status == Status::optimal && result.value == 8 * 36 && result.bound == 8 * 36));
  CHECK(result.coalitions.back().members == std::vector{63, 64, 65, 66, 67, 68, 69, 70, 71});
  CHECK(result.payoffs == Values(72, 4));
  CHECK(solve(nines(), {.apart = {{66, 67}}}).value == 8 * 36 - 8);
  CHECK(solve(nines(), {.together = {{66, 67}}, .apart = {{66, 67}}}).status == Status::infeasible);
  CHECK(solve(nines(), {.method = Method::mip, .max_size = 2}).value == 36);
  CHECK_THAT(solve(nines(), {.payoffs = Payoffs::core}).notes.at(0), ContainsSubstring("up to 64"));
  if (!kSanitized) {
    CHECK(solve(nines(), {.max_size = 2, .payoffs = Payoffs::core}).payoffs == Values(72, 0.5));
  }
  CHECK(solve(nines(), {.method = Method::dp}).status == Status::memory_limit);
  CHECK(solve(nines(), {.time_limit = 0, .start = result.coalitions}).value == result.value);
}

TEST_CASE("Rules that contradict each other are named at any width") {
  const std::vector<std::pair<int, int>> edges{{0, 1}};
  for (const auto& [options, cause] : std::vector<std::pair<Options, std::string>>{
           {{.min_size = 2, .connected = edges}, "'2' is connected to too few"},
           {{.together = {{1, 70}}, .connected = edges}, "{1, 70} must be together, but are not"},
           {{.max_coalitions = 2, .apart = {{0, 1, 70}}}, "must be apart, but max-coalitions is 2"},
           {{.method = Method::evolve, .together = {{0, 70}}, .apart = {{70, 0}}},
            "both together"}}) {
    CHECK_THAT(solve(nines(), options).message, ContainsSubstring(cause));
  }
}

TEST_CASE("Rules that a plain partition meets do not hold up the first answer") {
  Options paths{.max_coalitions = 2, .together = {{0, 20}}};
  Options leads{.max_size = 8, .min_size = 8, .quota = {{.least = 1, .most = 1}}};
  auto& edges = paths.connected.emplace();
  for (int agent = 1; agent < 72; ++agent) edges.emplace_back(agent - 1, agent);
  for (int agent = 0; agent < 9; ++agent) leads.quota[0].agents.push_back(agent);
  for (Options options : {paths, leads}) {
    options.gap = 1e9;
    CHECK(solve(nines(), options).status == Status::gap_limit);
  }
}

TEST_CASE("A lead of one cent counts beside a forced loss of a trillion") {
  const Game game = pairs_game(66, [](int a, int b) {
    constexpr std::array kCents{0.05, 0.01, 0.04, 0.03, 0.01};
    if (a < 3) return a == 1 ? -1e12 : 0.01 * (1 - b);
    return a < 13 && a == b + 1 && a % 2 == 0 ? kCents[a / 2 - 2] : detail::kForbidden;
  });
  for (std::uint64_t seed = 0; seed < (kSanitized ? 1 : 20); ++seed) {
    const Result result = solve(game, {.together = {{0, 1, 2}}, .top = 3, .random_seed = seed});
    CHECK(std::round(100 * (result.value - result.alternatives.at(2).value)) == 1);
  }
}

TEST_CASE("The method evolve ends at the bound or a limit, and claims no more than it has") {
  const Game cliques = pairs_game(70, [](int a, int b) { return a / 7 == b / 7 ? 1.0 : -1.0; });
  const Result met = solve(cliques, {.method = Method::evolve});
  CHECK((met.status == Status::optimal && met.method == Method::evolve && met.value == 210));
}

TEST_CASE("A game that is too large to prove still gets a partition and a bound") {
  const Result result = solve(generate("ndcs", 60), {.gap = 9});
  CHECK((result.status == Status::gap_limit && result.value >= 60 && result.bound == 600));
}

TEST_CASE("A costly function is asked once for each allowed coalition, and for no other") {
  std::multiset<std::vector<int>> asked;
  const Game game = Game::from_callable(20, [&](std::span<const int> members) {
    asked.emplace(members.begin(), members.end());
    return members.back() - members.front() + 1.0 == static_cast<double>(members.size())
               ? std::pow(members.size(), 2)
               : 0;
  });
  const Result result = solve(game, {.max_size = 3});
  CHECK((result.status == Status::optimal && result.value == 6 * 9 + 4));
  CHECK_FALSE(result.coalitions.front().line);
  CHECK(asked.size() == 1350);
  CHECK(std::ranges::adjacent_find(asked) == asked.end());

  asked.clear();
  CHECK(solve(game, {.max_size = 2, .min_size = 2, .apart = {{0, 1}}}).value == 9 * 4);
  CHECK(asked.size() == 189);
  CHECK(solve(game, {.time_limit = 0, .start = result.coalitions}).value == result.value);
}

TEST_CASE("A costly function of many agents is evolved, with no bound, until a call is too late") {
  int calls = 0;
  bool is_stopped = false;
  const Game game = Game::from_callable(100, [&](std::span<const int> members) {
    REQUIRE((!is_stopped && members.size() <= 10));
    if (++calls == 400) std::this_thread::sleep_for(std::chrono::milliseconds(60));
    return std::pow(members.size(), 2);
  });
  const auto go_on = [&](const Progress&) { return !(is_stopped = calls >= 400); };
  const Result result = solve(game, {.progress = go_on, .max_size = 10});
  CHECK((result.status == Status::interrupted && result.method == Method::evolve && calls == 400));
  CHECK((result.value > 100 && std::isnan(result.bound)));
}

TEST_CASE("A value that cannot be used is named, whatever the width") {
  const Game broken = Game::from_callable(70, [](std::span<const int> members) {
    return members.size() == 1 && members[0] == 69 ? NAN : 1.0;
  });
  CHECK_THROWS_WITH(solve(broken, {.max_size = 2}), ContainsSubstring("{69} is NaN"));
  const Game forbidding =
      pairs_game(70, [](int a, int b) { return a == 69 && b == 2 ? detail::kForbidden : 1; });
  CHECK_THROWS_WITH(solve(forbidding, {.minimize = true}), ContainsSubstring("{2, 69} is -inf"));
}

}  // namespace
}  // namespace coalix::test
