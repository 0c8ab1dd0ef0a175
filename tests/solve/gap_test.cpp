// The gap, and the value and bound that progress shows.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <random>

#include "base/context.hpp"
#include "support/lists.hpp"

namespace coalix::test {
namespace {

/// Bids on three goods each, in markets that share none. A last good has no bids.
Auction markets_of_triples(int markets, int goods, int bids_each) {
  std::mt19937 random(1);  // NOLINT(*-msc*, *-random-generator-seed): tests repeat
  std::vector<Bid> bids;
  for (int i = 0; i < markets * bids_each; ++i) {
    Bid& bid = bids.emplace_back(Bid{i, {}, 100.0 + static_cast<double>(random() % 100)});
    for (int third = 0; third < 3; ++third) {
      bid.goods.push_back(i % markets * goods + third +
                          3 * static_cast<int>(random() % (goods / 3)));
    }
  }
  return Auction::from_bids(markets * goods + 1, bids);
}

template <class AnyResult>
void check_stopped_at(double gap, const AnyResult& result, double optimum) {
  REQUIRE(result.status == Status::gap_limit);
  CHECK(result.gap == std::abs(result.bound - result.value) / std::abs(result.value));
  CHECK((result.gap > 0 && result.gap <= gap));
  CHECK((result.value - optimum) * (result.bound - optimum) <= 0);
}

TEST_CASE("Every method stops a game at the gap, with the same answer on any number of threads") {
  const Method method = GENERATE(Method::dp, Method::prune, Method::mip);
  const bool minimize = GENERATE(false, true);
  CAPTURE(method, minimize);
  const Values values = values_of(generate("ndcs", 11, 2));
  const Game game = Game::from_table(minimize ? negated(values) : Values(values));
  Options options{.minimize = minimize, .method = method, .device = Device::cpu, .threads = 1};
  const double optimum = solve(game, options).value;
  options.gap = 0.5;
  const Result alone = solve(game, options);
  check_stopped_at(options.gap, alone, optimum);
  options.threads = 3;
  const Result shared = solve(game, options);
  CHECK((masks_of(shared) == masks_of(alone) && shared.bound == alone.bound));
}

TEST_CASE("The gap of an auction is that of all its components, with the reserve") {
  const Method method = GENERATE(Method::automatic, Method::prune, Method::mip);
  const double gap = GENERATE(0.05, 0.5);
  CAPTURE(method, gap);
  const Auction auction = markets_of_triples(2, 30, 80);
  const double optimum = solve_auction(auction, {.reserve = 10}).value;
  AuctionOptions options{.method = method, .threads = 1, .reserve = 10, .gap = gap};
  const AuctionResult alone = solve_auction(auction, options);
  check_stopped_at(gap, alone, optimum);
  options.threads = 3;
  const AuctionResult shared = solve_auction(auction, options);
  CHECK((shared.value == alone.value && shared.bound == alone.bound));
}

TEST_CASE("A gap ends an auction of which no component could be proved") {
  const AuctionResult result = solve_auction(markets_of_triples(2, 150, 600), {.gap = 0.25});
  CHECK((result.status == Status::gap_limit && result.gap <= 0.25));
}

TEST_CASE("Complete valuations stop at the gap") {
  const Auction auction = generate_auction("synergies", 10, 6, 1);
  const Method method = GENERATE(Method::dp, Method::prune);
  check_stopped_at(9, solve_auction(auction, {.method = method, .device = Device::cpu, .gap = 9}),
                   solve_auction(auction).value);
}

TEST_CASE("A list stops at the gap only with a partition whose count is allowed") {
  const Game game = Game::from_list(30, tangle(30, 120));
  Options options{.method = Method::mip, .min_coalitions = 20};
  const double optimum = solve(game, options).value;
  options.gap = 0.2;
  const Result result = solve(game, options);
  CHECK((result.coalitions.size() >= 20 && result.gap <= 0.2));
  CHECK((result.value <= optimum && optimum <= result.bound));
}

TEST_CASE("Payments are exact or absent, whatever the gap") {
  const Auction auction = markets_of_triples(1, 30, 80);
  AuctionOptions options{.payments = Payments::vcg};
  const AuctionResult exact = solve_auction(auction, options);
  options.gap = 0.5;
  CHECK(std::isnan(solve_auction(auction, options).revenue));
  // Whole values cannot come this near without a proof.
  options.gap = 0.5 / exact.value;
  CHECK(solve_auction(auction, options).revenue == exact.revenue);
}

TEST_CASE("Once the optimum is proved, later solves neither stop at the gap nor change progress") {
  Progress last;
  const auto keep = [&](const Progress& now) { return (last = now, true); };
  detail::Context context(Options{.minimize = true, .progress = keep, .gap = 0.1});
  const detail::Watch watch(context, [](const detail::Standing&) {
    return detail::Standing{detail::Sum(-100), detail::Sum(-95)};
  });
  CHECK_THROWS_AS(context.poll(), detail::Stopped);
  context.conclude(97);
  context.poll();
  CHECK((last.value == 97 && last.bound == 97));
}

TEST_CASE("Progress has the value and bound of the whole auction") {
  const Auction auction = markets_of_triples(1, 24, 60);
  std::vector<Progress> seen;
  const auto keep = [&](const Progress& now) { return (seen.push_back(now), true); };
  const AuctionResult result = solve_auction(auction, {.progress = keep, .reserve = 30});
  CHECK((seen.front().value > 25 * 30 && seen.front().bound > result.value));
  CHECK(std::ranges::is_sorted(seen, {}, &Progress::value));
  CHECK(std::ranges::is_sorted(seen, std::greater(), &Progress::bound));
  CHECK((seen.back().value == result.value && seen.back().bound == result.value));
}

TEST_CASE("A stop leaves every component a greedy allocation and a bound") {
  const Method method = GENERATE(Method::automatic, Method::dp, Method::mip);
  const AuctionResult result =
      solve_auction(markets_of_triples(3, 24, 60), {.method = method, .time_limit = 0});
  CHECK((result.status == Status::time_limit && result.bound > result.value));
  for (const int market : {0, 1, 2}) {
    CHECK(std::ranges::any_of(result.winners,
                              [&](const Winner& w) { return w.bidder % 3 == market; }));
  }
}

}  // namespace
}  // namespace coalix::test
