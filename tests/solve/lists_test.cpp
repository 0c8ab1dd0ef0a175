// Lists of allowed coalitions of any width, against trying every partition.
#include "support/lists.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <thread>

#include "device/cpu/subset_sums.hpp"
#include "payoffs/shapley.hpp"
#include "sparse/mip.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring, Catch::Matchers::WithinAbs;
using detail::kInfinity;

constexpr int kTooWideToSearch = 150;

/// Two components of 3 agents, and one in which `core` agents choose freely, while all the agents
/// after them go wherever the last of those does.
List three_components(int core, int agents, std::mt19937& random) {
  List list;
  for (const auto& [first, size] : {std::pair(0, 3), {3, 3}, {6, core}}) {
    for (Mask mask = 1; mask < bit(size); ++mask) {
      if (random() % 8 == 0) continue;
      Members members = members_from(mask, first);
      if (members.back() == 5 + core) {
        std::ranges::copy(run_of(6 + core, agents), std::back_inserter(members));
      }
      list.push_back({members, static_cast<double>(random() % (5 * size_of(mask) + 1)) - 3});
    }
  }
  return list;
}

Options random_wide_rules(int core, int agents, std::mt19937& random) {
  const auto sometimes = [&] { return random() % 4 == 0; };
  const auto someone = [&] { return 6 + static_cast<int>(random() % core); };
  Options options{.minimize = sometimes()};
  if (sometimes()) options.min_size = 2;
  if (sometimes()) options.max_size = agents - 3 - core;
  if (sometimes()) options.min_coalitions = 5 + random() % 8;
  if (sometimes()) options.max_coalitions = 2 + random() % 6;
  if (sometimes()) options.together = {{someone(), someone()}, {0, 2}};
  if (sometimes()) options.apart = {{6, 8, 9}, {3, 4}};
  if (!sometimes()) return options;
  options.connected.emplace();
  for (int agent = 1; agent < agents; ++agent) options.connected->emplace_back(agent - 1, agent);
  for (int i = 0; i < 12; ++i) options.connected->emplace_back(someone(), someone());
  return options;
}

TEST_CASE("Wide lists agree with brute force under any mix of rules, counts and top") {
  for (int seed = 0; seed < (kSanitized ? 12 : 30); ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const int core = seed % 2 == 0 ? 8 : 5;  // for HiGHS or the search, and to be tried in full
    const int agents = seed % 4 < 2 ? kTooWideToSearch : kWide;
    const List list = three_components(core, agents, random);
    Options options = random_wide_rules(core, agents, random);
    if (seed % 3 == 0) options.top = 1 + random() % 6;
    check_against_brute_force(agents, list, options);
  }
}

TEST_CASE("Narrow components are solved by the method that was asked for") {
  for (const Method method : {Method::automatic, Method::dp, Method::prune}) {
    for (int seed = 0; seed < (kSanitized ? 2 : 6); ++seed) {
      CAPTURE(to_string(method), seed);
      std::mt19937 random(seed);
      List list = three_components(8, 14, random);
      const int agents = seed % 2 == 0 ? 30 : kWide;
      list.push_back({run_of(14, agents), 1});
      check_against_brute_force(agents, list, {.minimize = seed % 3 == 0, .method = method});
    }
  }
}

TEST_CASE("A count ties narrow components together") {
  List list;
  for (int first = 0; first < 60; first += 2) {
    list.insert(list.end(), {{{first}, 0}, {{first + 1}, 0}, {{first, first + 1}, first + 1.0}});
  }
  const Result result = solve(Game::from_list(60, list), {.min_coalitions = 58});
  CHECK(result.value == 59 + 57);
}

TEST_CASE("NaN is noticed in a second row for a coalition") {
  CHECK_THROWS_AS(solve(Game::from_list(1, {{{0}, 1}, {{0}, std::nan("")}})), InputError);
}

TEST_CASE("The runners-up of narrow components are merged") {
  std::mt19937 random(1);
  List list = three_components(8, 14, random);
  list.push_back({run_of(14, kWide), 1});
  check_against_brute_force(kWide, list, {.top = 200});
}

TEST_CASE("HiGHS is right on the games that have broken solvers") {
  for (const std::string_view kind : nasty_kinds()) {
    for (int seed = 0; seed < 2; ++seed) {
      const int agents = 7 + seed % 4;
      CAPTURE(kind, seed);
      const Values values = nasty_game(kind, agents, seed);
      detail::SetProblem problem{std::vector<detail::Row>(agents), {}};
      for (Mask mask = 1; mask < values.size(); ++mask) {
        if (std::isfinite(values[mask])) {
          problem.columns.add(members_from(mask), values[mask], mask);
        }
      }
      detail::Context context;
      detail::Incumbents incumbents(1, agents);
      detail::solve_by_mip(problem, context, incumbents);

      Result result;
      for (const detail::Solution& solution : incumbents.ranked()) {
        result.status = Status::optimal;
        result.value = result.bound = solution.value().rounded();
        for (const auto& [mask, value] : solution.parts) {
          result.coalitions.push_back({members_from(mask), value});
        }
      }
      check_optimal(result, values, plain_dp(values));
    }
  }
}

TEST_CASE("The search of a packing is right on the games that have broken solvers") {
  for (const std::string_view kind : nasty_kinds()) {
    for (int seed = 0; seed < (kSanitized ? 3 : 6); ++seed) {
      CAPTURE(kind, seed);
      const int agents = 6 + seed;
      const Values values = nasty_game(kind, agents, seed);
      List list;
      for (Mask mask = 1; mask < values.size(); ++mask) {
        list.push_back({members_from(mask), values[mask]});
        if (mask >= bit(agents - 1)) {
          std::ranges::copy(run_of(agents, kWide), back_inserter(list.back().members));
        }
      }
      Result result = solve(Game::from_list(kWide, list), {.method = Method::prune});
      for (Coalition& coalition : result.coalitions) {
        std::erase_if(coalition.members, [&](int agent) { return agent >= agents; });
      }
      check_optimal(result, values, plain_dp(values));
    }
  }
}

TEST_CASE("A list too long for one look keeps its optimum, and its prices cover every row") {
  const Values values = nasty_game("integer ties", 12, 1);
  List list;
  for (Mask mask = 1; mask < values.size(); ++mask) {
    list.push_back({members_from(mask), values[mask]});
    if (mask >= bit(11)) {
      std::ranges::copy(run_of(12, kTooWideToSearch), back_inserter(list.back().members));
    }
  }
  const Result result = solve(Game::from_list(kTooWideToSearch, list));
  CHECK(result.value == plain_dp(values));
  REQUIRE(result.prices.size() == kTooWideToSearch);
  CHECK(std::ranges::all_of(list, [&](const Coalition& row) {
    long double price = 0;
    for (const int agent : row.members) price += result.prices[agent];
    return price >= row.value;
  }));
}

TEST_CASE("HiGHS takes over where odd sets leave a gap that the search cannot close") {
  // Twenty triangles, spread out and weakly linked. Each yields one pair, and leaves one agent.
  List list;
  for (int a = 0; a < 60; ++a) {
    const auto neighbour = [&](int step) { return (a + step) % 60; };
    list.push_back({{a, neighbour(20)}, a < 20 ? 101.0 : 100.0});
    for (const int step : {1, 7, 13}) list.push_back({{a, neighbour(step)}, -1});
  }
  const Result result = solve(padded(list, 0, 60));
  CHECK((result.method == Method::mip && result.value == 20 * 101));

  List pairs;
  for (int a = 0; a <= kWide; ++a) {
    pairs.push_back({{a}, -1000});
    for (int b = 0; b < a; ++b) pairs.push_back({{b, a}, 1});
  }
  CHECK(solve(Game::from_list(kWide + 1, pairs)).value == 35 - 1000);
}

TEST_CASE("Of two rows for one coalition the better counts, and of equal ones the first") {
  for (const int agents : {2, 30, kWide}) {
    const Game game = padded({{{0, 1}, 5}, {{1, 0}, 7}, {{0, 1}, 7}, {{}, 9}}, 2, agents);
    CHECK(solve(game).coalitions.at(0).line == 2);
    CHECK(solve(game, {.minimize = true}).coalitions.at(0).line == 1);
  }
}

TEST_CASE("A list that is not valid is refused, with the line") {
  CHECK_THROWS_AS(Game::from_list(-1, {}), InputError);
  CHECK_THROWS_WITH(Game::from_list(2, {{{0, 2}, 1}}), ContainsSubstring("1: there is no agent 2"));
  CHECK_THROWS_WITH(Game::from_list(2, {{{1, 1}, 1, 9}}), ContainsSubstring("9: agent 1 is named"));
  CHECK_THROWS_WITH(solve(padded({{{0, 69}, 1}, {{0, 69}, std::nan("")}}, 0)),
                    ContainsSubstring("line 2: the value of {0, 69} is NaN"));
  CHECK_THROWS_WITH(solve(padded({{{0, 1}, -kInfinity}}, 0), {.minimize = true}),
                    ContainsSubstring("is -inf, so nothing could beat it"));
  CHECK_THROWS_WITH(solve(padded({{{0}, -1e308}, {{1}, -1e308}}, 2)),
                    ContainsSubstring("overflow"));
}

TEST_CASE("An infeasible list names the agent, and the rule if one alone is to blame") {
  const auto reason = [](const List& list, const Options& options) {
    const Result result = solve(padded(list, 3), options);
    CHECK((result.status == Status::infeasible && std::isnan(result.bound)));
    return result.message;
  };
  const List pairs{{{0, 1}, 1}, {{1, 2}, 1}, {{0, 2}, 1}};
  CHECK(reason({{{0, 1}, 1}, {{2}, -kInfinity}}, {}) == "agent '2' is in no allowed coalition");
  CHECK_THAT(reason(pairs, {}), ContainsSubstring("the 3 agents whom the list links to '0'"));
  CHECK_THAT(reason(pairs, {.max_size = 1}), ContainsSubstring("more than 1 member"));
  CHECK_THAT(reason(pairs, {.together = {{0, 5}}}), ContainsSubstring("splits {0, 5}"));
  CHECK_THAT(reason(pairs, {.apart = {{0, 1, 2}}}), ContainsSubstring("two of {0, 1, 2}"));
  CHECK_THAT(reason(pairs, {.apart = {{0, 1}, {0, 2}}}), ContainsSubstring("one rule or another"));
  CHECK_THAT(reason({{{0, 1, 2}, 1}}, {.max_coalitions = 9}), ContainsSubstring("9 or fewer"));
}

TEST_CASE("Pruning takes a component of any width, and the DP names a method that can") {
  const Game game = Game::from_list(kTooWideToSearch, tangle(kTooWideToSearch, 260));
  const Result pruned = solve(game, {.method = Method::prune});
  CHECK((pruned.status == Status::optimal && pruned.method == Method::prune));
  CHECK(pruned.value == solve(game, {.method = Method::mip}).value);
  const Result refused = solve(game, {.method = Method::dp});
  CHECK(refused.status == Status::memory_limit);
  CHECK_THAT(refused.message, ContainsSubstring(" agents") && ContainsSubstring("auto"));
}

TEST_CASE("A stop leaves a partition of a wide list, and a bound") {
  const List list = tangle(300, 6000);
  const Game game = Game::from_list(300, list);
  const auto cancel = [caller = std::this_thread::get_id()](const Progress& progress) {
    CHECK(std::this_thread::get_id() == caller);
    return progress.seconds < 0.4;
  };
  for (const Options& options :
       {Options{.time_limit = 0}, {.time_limit = 0.4}, {.progress = cancel}}) {
    const Result result = solve(game, options);
    CHECK(result.status == (options.progress ? Status::interrupted : Status::time_limit));
    check_rows(result.coalitions, result.value, 300, list);
    CHECK((result.value < result.bound && result.bound < 300 * 1050));
  }
}

TEST_CASE("The least core of a wide list is found at any scale, for values and for costs") {
  for (const double scale : {1.0, -1.0, 1e-12, 1e15}) {
    CAPTURE(scale);
    // Any two of three can earn 6, and the third would join either of them for less.
    const Game game = padded({{{0, 1}, 6 * scale}, {{1, 2}, 6 * scale}, {{0, 2}, 6 * scale}}, 0);
    const Result result = solve(game, {.minimize = scale < 0, .payoffs = Payoffs::core});
    CHECK_THAT(result.epsilon / std::abs(scale), WithinAbs(3, 1e-14));
    CHECK(std::ranges::count(result.payoffs, 3 * scale) == 2);
    CHECK(std::ranges::count(result.payoffs, 0) == kWide - 2);
    CHECK(result.blocking.has_value());
  }
}

TEST_CASE("A stable outcome has an epsilon of 0, or less, or none") {
  const Options core{.payoffs = Payoffs::core};
  const Result several = solve(padded({{{0, 1, 2}, 0.7}, {{0, 1}, 0.6}}, 0), core);
  CHECK((std::abs(several.epsilon) < 1e-15 && !several.blocking));
  const Result grand = solve(padded({{run_of(0, kWide), 2 * kWide}}, 0), core);
  CHECK((grand.epsilon == -2 && !grand.blocking && grand.payoffs == Values(kWide, 2)));
  const Result free = solve(Game::from_list(kWide, {{run_of(0, kWide), 1}, {{4}, 50}}), core);
  CHECK((free.epsilon == -kInfinity && free.payoffs.at(4) >= 50 - 1e-13));
  CHECK_THAT(std::reduce(free.payoffs.begin(), free.payoffs.end()), WithinAbs(1, 1e-12));
}

TEST_CASE("Shapley payoffs use the values before the rules, and name a subset that is missing") {
  const Options options{.together = {{0, 1}}, .payoffs = Payoffs::shapley};
  const Result result = solve(padded({{{0, 1}, 10}, {{0}, 4}}, 1), options);
  CHECK((result.payoffs.at(0) == 7 && result.payoffs.at(1) == 3 && result.payoffs.at(2) == 0));
  CHECK_THAT(solve(padded({{run_of(0, 5), 1}}, 0), options).notes.at(0),
             ContainsSubstring("but {0, 1} has none"));
  CHECK_THAT(solve(padded({{run_of(0, kWide), 1}}, 0), options).notes.at(0),
             ContainsSubstring("up to 32 members"));
}

TEST_CASE("The Shapley value shares each dividend equally among those who earn it") {
  for (const int members : {1, 3, 10, 13}) {
    std::mt19937 random(members);
    std::map<Mask, double> dividends;
    for (int i = 0; i < 20; ++i) dividends[1 + random() % first_agents(members)] = i - 7;
    Values values(detail::bit(members));
    for (Mask mask = 0; double& value : values) {
      value = 1e15 * static_cast<double>(mask & 1);
      for (const auto& [set, dividend] : dividends) value += (mask & set) == set ? dividend : 0;
      ++mask;
    }
    detail::Context context{Options{}};
    const auto read = [&](detail::Cube cube, double* /*scratch*/) { return &values[cube.fixed]; };
    const Values shares = detail::shapley_value(detail::sum_subsets(members, read, 2, context));
    Values expected(members);
    for (const auto& [set, dividend] : dividends) {
      for (const int member : members_from(set)) expected[member] += dividend / size_of(set);
    }
    CHECK_THAT(shares.at(0), WithinAbs(1e15 + expected[0], 0.25));
    for (int i = 1; i < members; ++i) CHECK_THAT(shares.at(i), WithinAbs(expected[i], 1e-13));
  }
}

}  // namespace
}  // namespace coalix::test
