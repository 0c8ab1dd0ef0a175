// Money: where values are decimals of a few places, so are totals and VCG payments.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

#include "base/decimal.hpp"
#include "support/auctions.hpp"
#include "support/batches.hpp"
#include "support/lists.hpp"

namespace coalix::test {
namespace {

double total_of(const Values& terms) {
  detail::Total total;
  for (const double term : terms) total += term;
  return total.rounded();
}

Values in_hundreds(Values cents) {
  for (double& value : cents) value /= 100;
  return cents;
}

Values random_cents(std::size_t count, std::mt19937& random) {
  Values cents(count);
  for (double& value : cents) value = static_cast<double>(random() % 20000) - 2000;
  return cents;
}

TEST_CASE("A total of decimals is the exact decimal, and any other is correctly rounded") {
  CHECK(total_of({10.1, 20.2}) == 30.3);
  CHECK(total_of({0.1, 0.2, -0.3}) == 0);
  CHECK(total_of({123456789.01, 0.000001, 5}) == 123456794.010001);
  CHECK(total_of(Values(1000, 0.07)) == 70);
  CHECK(total_of({1.0 / 3, 0.1}) == 1.0 / 3 + 0.1);
  CHECK(total_of({1e18, 0.1, -1e18}) == 0.1);
  CHECK(total_of({1e-30, 1e-30}) == 2e-30);
  CHECK(total_of({0.1, detail::kForbidden}) == detail::kForbidden);
}

TEST_CASE("Only noise is taken out of an amount") {
  CHECK(detail::without_noise(1e-34, 1e-15) == 0);
  CHECK(detail::without_noise(0.1 + 0.2, 1e-15) == 0.3);
  CHECK(detail::without_noise(1.0 / 3, 1e-15) == 1.0 / 3);
  CHECK(detail::without_noise(1e-34, 1e-49) == 1e-34);
}

TEST_ON_EACH_DEVICE(decimal_games, "A game in cents has a hundredth of the totals in whole cents") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    CAPTURE(trial);
    const Method method = trial % 2 == 0 ? Method::dp : Method::prune;
    const Options options{.minimize = trial % 3 == 0, .method = method, .device = device, .top = 3};
    const Values cents = random_cents(bit(8), random);
    const Result whole = solve(Game::from_table(cents), options);
    const Result result = solve(Game::from_table(in_hundreds(cents)), options);
    REQUIRE((result.value == whole.value / 100 && result.bound == result.value));
    REQUIRE(result.alternatives.at(2).value == whole.alternatives.at(2).value / 100);
  }
  for (const int agents : {3, 7, 13}) {
    const Values cents = random_cents(20 * bit(agents), random);
    const auto optima = [&](const Values& tables) {
      return solve_batch(Tables::from_host(tables, agents), {.device = device}).values;
    };
    CHECK(optima(in_hundreds(cents)) == in_hundreds(optima(cents)));
  }
}

TEST_CASE("Wide lists and pair weights in cents have exact totals") {
  List list = tangle(kWide, 130);
  const double whole = solve(Game::from_list(kWide, list)).value;
  for (Coalition& row : list) row.value /= 100;
  const Result result = solve(Game::from_list(kWide, list));
  CHECK((result.value == whole / 100 && result.bound == result.value));

  const Result pairs =
      solve(Game::from_pair_weights(Values{0, 10.1, 20.2, 10.1, 0, 0, 20.2, 0, 0}));
  CHECK((pairs.value == 30.3 && pairs.coalitions.at(0).value == 30.3));
  CHECK(solve(Game::from_pair_weights(Values{10.1, -1e18, -1e18, 20.2})).value == 30.3);
  CHECK(solve(Game::from_pair_weights(Values{10.1, 20.2, -1e18, 20.2, 0, 0, -1e18, 0, 0})).value ==
        30.3);
}

TEST_CASE("The revenue is exact though a bidder's payment is spread over her bids") {
  const Auction auction = Auction::from_bids(
      3, {{0, {0}, 23542.57}, {0, {1}, 96496.56}, {0, {2}, 11587.56}, {1, {0, 1, 2}, 42.79}},
      Bids::inclusive);
  CHECK(solve_auction(auction, {.payments = Payments::vcg}).revenue == 42.79);
}

TEST_ON_EACH_DEVICE(decimal_bids, "Bids in cents have exact totals and VCG payments") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    BidList list = random_bids(trial, 7, 12);
    for (Bid& bid : list.bids) bid.value = static_cast<double>(random() % 1000000);
    AuctionOptions options{.device = device, .payments = Payments::vcg, .reserve = trial % 2 * 7.0};
    const AuctionResult whole = solve_auction(list.auction(), options);
    for (Bid& bid : list.bids) bid.value /= 100;
    options.reserve /= 100;
    const AuctionResult result = solve_auction(list.auction(), options);
    REQUIRE((result.value == whole.value / 100 && result.revenue == whole.revenue / 100));
    for (std::size_t i = 0; i < result.winners.size() && list.rule == Bids::exclusive; ++i) {
      REQUIRE(result.winners[i].payment == whole.winners.at(i).payment / 100);
    }
  }
}

}  // namespace
}  // namespace coalix::test
