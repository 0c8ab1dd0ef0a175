// Procurements, goods with several units, and rules on the winners.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "model/book.hpp"
#include "support/auctions.hpp"
#include "support/games.hpp"
#include "verify/verify_auction.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;

reference::AuctionClaim market_claim(const AuctionResult& result, const AuctionOptions& options) {
  const auto known = [](double x) { return std::isnan(x) ? std::nullopt : std::optional(x); };
  reference::AuctionClaim claim{.kind = reference::ClaimKind::infeasible};
  if (result.status == Status::infeasible) return claim;
  claim = {reference::ClaimKind::optimal, result.value, result.bound, {}, known(result.revenue)};
  claim.payment_rule = options.payments;
  auto& winners = claim.winners.emplace();
  for (const Winner& won : result.winners) {
    reference::ClaimedWinner& winner = winners.emplace_back(reference::ClaimedWinner{
        std::to_string(won.bidder), std::to_string(won.bid), {}, won.value, known(won.payment)});
    reference::NamedAmounts& quantities = winner.quantities.emplace();
    detail::for_each_good(won, [&](int good, int units) {
      quantities.emplace_back(winner.goods.emplace_back(std::to_string(good)), units);
    });
  }
  for (const double price : result.prices) {
    claim.prices.emplace_back(std::to_string(claim.prices.size()), price);
  }
  if (!result.losers) return claim;
  auto& losers = claim.losers.emplace();
  for (const auto& [bidder, bid, shortfall] : *result.losers) {
    losers.push_back({std::to_string(bidder), std::to_string(bid), known(shortfall)});
  }
  return claim;
}

/// The check must prove the result, and refute it once a figure is changed.
void check_verdicts(const Auction& auction, const AuctionOptions& options,
                    const AuctionResult& result) {
  using reference::Conclusion;
  const reference::AuctionCheckOptions rules{options.reserve,      options.procure,
                                             options.exact_demand, options.max_winners,
                                             options.min_winners,  options.max_units};
  const reference::AuctionClaim claim = market_claim(result, options);
  const reference::Verdict verdict = reference::verify(auction, claim, rules);
  INFO(verdict.message);
  const bool is_feasible = result.status == Status::optimal;
  REQUIRE(verdict.conclusion == (is_feasible ? Conclusion::optimal : Conclusion::infeasible));
  if (!is_feasible) return;
  std::vector<reference::AuctionClaim> lies{{.kind = reference::ClaimKind::infeasible}};
  if (!result.winners.empty() && !std::isnan(result.revenue)) {
    AuctionResult overpaid = result;
    overpaid.winners[0].payment += 1;
    overpaid.revenue += 1;
    lies.push_back(market_claim(overpaid, options));
  }
  if (AuctionResult other = result; other.losers && !other.losers->empty()) {
    double& shortfall = other.losers->back().shortfall;
    shortfall = std::isnan(shortfall) ? 0 : shortfall + 1;
    lies.push_back(market_claim(other, options));
  }
  for (const auto& lie : lies) {
    REQUIRE(reference::verify(auction, lie, rules).conclusion == Conclusion::wrong);
  }
}

TEST_ON_EACH_DEVICE(markets_match, "Any mix of units, rules and payments matches brute force") {
  constexpr std::array kMethods{Method::automatic, Method::prune, Method::mip, Method::dp};
  for (int seed = 0; seed < (kSanitized ? 80 : 1200); ++seed) {
    CAPTURE(seed);
    AuctionOptions options{.method = device == Device::gpu ? Method::prune : kMethods[seed % 4],
                           .device = device,
                           .threads = 1};
    const BidList list = random_market(seed, options);
    const AuctionResult result = solve_auction(list.auction(), options);
    check_by_brute_force(list, options, result);
    check_verdicts(list.auction(), options, result);
    options.start = result.winners;
    options.time_limit = 0;
    if (!result.winners.empty()) {
      REQUIRE(std::abs(solve_auction(list.auction(), options).value - result.value) < 1e-12);
    }
  }
}

TEST_CASE("The DP over units agrees with HiGHS on a spectrum sale, and on its mirror image") {
  const Auction auction = generate_auction("spectrum", 3, 5).with_goods({{4}, {9}, {14}});
  for (const AuctionOptions& rules :
       {AuctionOptions{.max_winners = 3}, AuctionOptions{.procure = true}}) {
    AuctionOptions options = rules;
    options.top = 3;
    const AuctionResult result = solve_auction(auction, options);
    options.method = Method::mip;
    CHECK(result.method == Method::dp);
    CHECK(std::ranges::equal(result.alternatives, solve_auction(auction, options).alternatives, {},
                             &Allocation::value, &Allocation::value));
  }
}

TEST_CASE("Hundreds of identical bids do not blow up") {
  std::vector<Bid> bids;
  bids.reserve(300);
  for (int bidder = 0; bidder < 300; ++bidder) {
    bids.push_back({bidder, {0, 1}, 10, {}, {2 + bidder % 2 * 2, 4 - bidder % 2 * 2}});
  }
  const Auction auction = Auction::from_bids(2, bids).with_goods({{101}, {101}});
  CHECK(solve_auction(auction).value == 330);
  CHECK(solve_auction(auction, {.procure = true}).value == 340);
}

TEST_CASE("A ranking of few bids is quick, however many units can be had elsewhere") {
  const Auction auction =
      Auction::from_bids(1, {{0, {0}, 5e5, {}, {700'000}}, {1, {0}, 1e5, {}, {400'000}}})
          .with_goods({{1'000'000, 1}});
  const AuctionResult result = solve_auction(auction, {.top = 9, .procure = true});
  CHECK(std::ranges::equal(result.alternatives, std::array{6e5, 7e5, 8e5, 1e6}, {},
                           &Allocation::value));
}

TEST_CASE("A huge reserve that is never paid changes no payment") {
  const Auction auction = Auction::from_bids(1, {{0, {0}, 100.01}, {1, {0}, 100.02}});
  const AuctionOptions options{.payments = Payments::core, .reserve = 1e18, .procure = true};
  CHECK(solve_auction(auction, options).revenue == 100.02);
}

TEST_CASE("What a procurement lacks is named") {
  const Auction auction = Auction::from_bids(3, {{0, {0, 1}, 5}, {1, {1, 2}, 4}, {2, {0}, 9}});
  const AuctionResult paid = solve_auction(auction, {.payments = Payments::vcg, .procure = true});
  CHECK((paid.status == Status::optimal && paid.value == 9 && std::isnan(paid.revenue)));
  CHECK(paid.surplus == std::vector<std::int64_t>{0, 1, 0});
  CHECK_THAT(paid.notes.at(0), ContainsSubstring("without {1}") && ContainsSubstring("a reserve"));
  CHECK_THAT(solve_auction(auction.with_goods({{1}, {1}, {2}}), {.procure = true}).message,
             ContainsSubstring("too little is offered to meet the demand for {2}"));
  CHECK_THAT(solve_auction(auction, {.procure = true, .max_winners = 1}).message,
             ContainsSubstring("for {0, 1, 2}, where --max-winners is 1"));
}

TEST_CASE("Rules that do not go together are refused") {
  const Auction auction = Auction::from_bids(1, {{0, {0}, 5}});
  for (const auto& [options, cause] : std::vector<std::pair<AuctionOptions, std::string>>{
           {{.exact_demand = true}, "goes with --procure"},
           {{.payments = Payments::vcg, .min_winners = 1}, "goes with no --payments"},
           {{.payments = Payments::weighted_core}, "'0' has none"},
           {{.max_winners = 1, .min_winners = 2}, "from 0 to --max-winners"},
           {{.max_units = {{1, 1}}}, "one of the auction's goods"}}) {
    CHECK_THROWS_WITH(solve_auction(auction, options), ContainsSubstring(cause));
  }
  CHECK_THROWS_WITH(solve_auction(generate_auction("synergies", 2, 2), {.procure = true}),
                    ContainsSubstring("complete valuations"));
  CHECK_THROWS_WITH(Auction::from_bids(1, {{0, {0}, 5, {}, {0}}}),
                    ContainsSubstring("a quantity is 0"));
}

}  // namespace
}  // namespace coalix::test
