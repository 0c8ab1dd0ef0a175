// Solves that begin from a given answer, and those that HiGHS is asked for.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/auctions.hpp"
#include "support/lists.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("A game's result is never worse than its start, and still reaches the optimum") {
  const Method method = GENERATE(Method::automatic, Method::dp, Method::prune, Method::mip);
  const bool minimize = GENERATE(false, true);
  CAPTURE(method, minimize);
  const Game game = generate("uniform", 10, 3);
  const Result best = solve(game, {.minimize = minimize, .max_coalitions = 4, .top = 9});
  Options options{.minimize = minimize, .method = method, .max_coalitions = 4};
  options.start = best.alternatives.back().coalitions;
  CHECK(solve(game, options).value == best.value);
  options.start = best.coalitions;
  options.time_limit = 0;
  CHECK(solve(game, options).value == best.value);
}

TEST_CASE("A start reaches every component of a list, under a limit on the count too") {
  List list = tangle(20, 70);
  for (Coalition coalition : tangle(20, 60)) {
    for (int& agent : coalition.members) agent += 20;
    list.push_back(coalition);
  }
  const Game game = padded(list, 40);
  Options options{.min_coalitions = GENERATE(1, 55)};
  const Result best = solve(game, options);
  options.start = best.coalitions;
  options.time_limit = 0;
  CHECK(solve(game, options).value == best.value);
}

TEST_CASE("An auction from a start has the same optimum, runners-up and payments") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const BidList list = random_bids(seed, 6, 10);
    AuctionOptions options{.top = 3, .payments = Payments::vcg, .reserve = list.reserve};
    const Allocation third = solve_auction(list.auction(), options).alternatives.back();
    options.start = third.winners;
    options.method = seed % 2 == 0 ? Method::mip : Method::prune;
    if (seed % 3 == 0) options.top.reset();
    check_by_brute_force(list, options, solve_auction(list.auction(), options));
    options.time_limit = 0;
    CHECK(solve_auction(list.auction(), options).value >= third.value);
  }
}

TEST_CASE("Complete valuations keep their start") {
  const Auction auction = generate_auction("synergies", 10, 6, 1);
  const AuctionResult best = solve_auction(auction);
  CHECK(solve_auction(auction, {.time_limit = 0, .start = best.winners}).value == best.value);
}

TEST_CASE("A start that is no allowed partition is refused, with the reason") {
  const Game game = padded({{{0}, 1}, {{1}, 1}, {{2}, 1}, {{0, 1}, 3}}, 3, GENERATE(3, kWide));
  const auto check = [&](const List& start, Options options, const std::string& reason) {
    options.start = start;
    for (int agent = 3; agent < game.agents(); ++agent) options.start.push_back({{agent}});
    CHECK_THROWS_WITH(solve(game, options), ContainsSubstring(reason));
  };
  check({{{0, 1}}}, {}, "leaves out {2}");
  check({{{0, 1}}, {{1, 2}}}, {}, "has '1' twice");
  check({{{0, 1}}, {{2, 99}}}, {}, "has agent 99");
  check({{{0, 1}}, {{2}}, {}}, {}, "an empty coalition");
  check({{{2, 0}}, {{1}}}, {}, "which the game forbids");
  check({{{0, 1}}, {{2}}}, {.apart = {{0, 1}}}, "joins two of {0, 1}");
  check({{{0, 1}}, {{2}}}, {.max_size = 1}, "more than 1 member");
  check({{{0, 1}}, {{2}}}, {.max_coalitions = 1}, "max-coalitions is 1");
}

TEST_CASE("A start of bids that cannot win together is refused, with the reason") {
  const Auction auction =
      Auction::from_bids(3, {{0, {0}, 1}, {0, {1}, 1}, {1, {0}, 1, {7}}, {2, {2}, 1, {7}}});
  const auto check = [&](const std::vector<Winner>& start, const std::string& reason) {
    CHECK_THROWS_WITH(solve_auction(auction, {.start = start}), ContainsSubstring(reason));
  };
  check({{0, 0}, {1, 2}}, "share the good '0'");
  check({{0, 0}, {0, 1}}, "share a bidder");
  check({{1, 2}, {2, 3}}, "share a dummy");
  check({{0, 0}, {0, 0}}, "twice");
  check({{1, 0}}, "made no such bid");
  check({{3, 0}}, "has bidder 3");
}

TEST_CASE("The method mip lists a game's coalitions, or says why it cannot") {
  const Game game = generate("uniform", 24, 1);
  const Result result = solve(game, {.method = Method::mip, .max_size = 2});
  CHECK((result.method == Method::mip && !result.coalitions.front().line));
  CHECK(result.value == solve(game, {.max_size = 2}).value);
  CHECK_THROWS_WITH(solve(game, {.method = Method::mip}), ContainsSubstring("at most 2^20"));
  CHECK_THROWS_WITH(solve(game, {.method = Method::mip, .device = Device::gpu}),
                    ContainsSubstring("CPU alone"));
  CHECK_THROWS_WITH(solve_auction(generate_auction("synergies", 4, 2, 1), {.method = Method::mip}),
                    ContainsSubstring("complete valuations"));
}

}  // namespace
}  // namespace coalix::test
