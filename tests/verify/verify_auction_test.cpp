// The checker of auctions, on true results and on results that have been tampered with.
#include "verify/verify_auction.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "support/bid_files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using detail::Book;
using reference::AuctionClaim, reference::ClaimedWinner, reference::ClaimKind,
    reference::Conclusion, reference::verify;
using Json = nlohmann::json;

constexpr std::string_view kBids = "bidder,bundle,value\nAda,a,10\nAda,b,9\nBen,a,4\nCleo,a+b,11\n";
constexpr std::string_view kBestSale =
    R"({"status": "optimal", "value": 13, "bound": 13, "revenue": 3,
    "winners": [{"bidder": "Ada", "bid": "1", "goods": ["b"], "value": 9, "payment": 2},
                {"bidder": "Ben", "bid": "2", "goods": ["a"], "value": 4, "payment": 1}],
    "prices": {"a": 4, "b": 7}})";

TEST_CASE("verify --auction proves a true result, and names the fault of a false one") {
  const auto change = [](std::string_view path, std::string_view value) {
    return fmt::format(R"({{"op": "add", "path": "/{}", "value": {}}})", path, value);
  };
  const std::string cleo = R"([{"bidder": "Cleo", "bid": "3", "goods": ["b", "a"]}])";
  const std::string lesser =
      fmt::format("{},{},{},{}", change("winners", cleo), change("value", "11"),
                  change("revenue", "null"), change("bound", "null"));
  const std::string stopped = change("status", R"("time_limit")");
  const auto ranking = [&](const std::string& first, const std::string& second) {
    return change("alternatives",
                  fmt::format(R"([{{"winners": {}}}, {{"winners": {}}}])", first, second));
  };
  const std::string best = Json::parse(kBestSale)["winners"].dump();
  const std::vector<std::tuple<std::string, std::string, int, std::string>> cases{
      {change("prices/b", "3.5"), "", 0, "proved exactly by solving the auction again"},
      {change("prices/b", "7"), "", 0, "payments is not proved"},
      {change("prices", R"({"a": 6, "b": 5})"), "", 0, "give the bound 15"},
      {change("prices", R"({"a": -1e300, "b": 1e300})"), "", 0, "solving the auction again"},
      {ranking(best, cleo), "", 0, "2 alternatives are valid"},
      {lesser + "," + stopped, "", 4, "within 2 of the optimum"},
      {stopped + "," + change("winners", "null"), "", 4, "holds no allocation"},
      {lesser, "", 6, "claims the optimum 11, but an allocation has the value 13"},
      {lesser + "," + stopped + "," + change("bound", "12"), "", 6, "claims the bound 12"},
      {"", "--bids or", 6, "an allocation has the value 19"},
      {"", "--reserve 2", 6, "'Ben' pays 1, which is not between the reserve of 2 and her bid"},
      {change("value", "14"), "", 6, "add up to 13"},
      {change("bound", "14"), "", 6, "its bound, 14"},
      {change("revenue", "4"), "", 6, "payments add up to 3"},
      {change("winners/1/payment", "5"), "", 6, "'Ben' pays 5"},
      {change("winners/1/payment", "null"), "", 6, "none for bid '2' of 'Ben'"},
      {stopped, "", 0, "proved exactly"},
      {stopped + "," + change("bound", "14"), "", 6,
       "payments for an allocation that it did not prove"},
      {change("winners/1/bid", R"("0")"), "", 6, "has no bid '0' of 'Ben'"},
      {change("winners/1/value", "5"), "", 6, "has the value 4, not 5"},
      {change("winners/1/goods", "[]"), "", 6, "for other goods"},
      {change("winners/1", R"({"bidder": "Ada", "bid": "0", "goods": ["a"]})"), "", 6,
       "share a bidder"},
      {change("winners/1", R"({"bidder": "Cleo", "bid": "3", "goods": ["a", "b"]})"), "", 6,
       "share the good 'b'"},
      {change("prices/c", "1"), "", 6, "no good 'c'"},
      {change("status", R"("infeasible")"), "", 6, "goods may stay unsold"},
      {ranking(cleo, best), "", 6, "alternative 1: its value, 11, is out of order"},
      {ranking(best, best), "", 6, "alternative 2: it repeats"},
      {change("reserve", "1"), "--reserve 2", 2, "its reserve is 1"},
      {change("coalitions", "[]"), "", 2, "leave out --auction"}};
  const Folder folder;
  folder.write("bids.csv", kBids);
  for (const auto& [patch, options, exit, message] : cases) {
    INFO(patch);
    folder.write("best.json", Json::parse(kBestSale).patch(Json::parse("[" + patch + "]")).dump());
    const Run run = shell(folder, "coalix verify --auction bids.csv best.json " + options);
    CHECK(run.exit == exit);
    CHECK_THAT(run.out + run.err, ContainsSubstring(message));
  }
}

/// Each set of a list's bids as a claim of the optimum, with its value if they can win together.
std::pair<AuctionClaim, std::optional<double>> claim_of(const Book& book, Mask chosen,
                                                        double reserve) {
  std::vector<ClaimedWinner> winners;
  std::vector<int> used;  // goods, then dummies, then bidders
  double value = reserve * static_cast<double>(book.goods.size());
  for (; chosen != 0; chosen &= chosen - 1) {
    const int index = detail::lowest_agent(chosen);
    const Bid& bid = book.bids[index];
    auto& winner =
        winners.emplace_back(ClaimedWinner{book.bidders[bid.bidder], book.id(index), {}});
    for (const int good : bid.goods) winner.goods.push_back(book.goods[used.emplace_back(good)]);
    for (const int dummy : bid.dummies) used.push_back(100 + dummy);
    if (book.rule == Bids::exclusive) used.push_back(200 + bid.bidder);
    value += bid.value - reserve * static_cast<double>(bid.goods.size());
  }
  std::ranges::sort(used);
  return {{.kind = ClaimKind::optimal, .winners = winners},
          std::ranges::adjacent_find(used) == used.end() ? std::optional(value) : std::nullopt};
}

Auction random_auction(std::mt19937& random, double unit) {
  std::vector<Bid> bids(6);
  for (Bid& bid : bids) {
    bid = {static_cast<int>(random() % 3), {}, unit * (static_cast<int>(random() % 12) - 1)};
    for (int good = 0; good < 4; ++good) {
      if (random() % 3 == 0) bid.goods.push_back(good);
    }
    if (random() % 3 == 0) bid.dummies.push_back(static_cast<int>(random() % 2));
  }
  return Auction::from_bids(4, bids, random() % 2 == 0 ? Bids::exclusive : Bids::inclusive);
}

TEST_CASE("verify --auction agrees with brute force, and no prices prove a lesser allocation") {
  std::mt19937 random(1);
  int proved_by_prices = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const double unit = trial % 2 == 0 ? 1 : 0x1p-40;
    const double reserve = unit * (trial % 3);
    const Auction auction = random_auction(random, unit);
    double optimum = 0;
    for (Mask chosen = 0; chosen < bit(6); ++chosen) {
      optimum = std::max(optimum, claim_of(Book::of(auction), chosen, reserve).second.value_or(0));
    }
    for (Mask chosen = 0; chosen < bit(6); ++chosen) {
      CAPTURE(trial, chosen);
      auto [claim, value] = claim_of(Book::of(auction), chosen, reserve);
      REQUIRE(verify(auction, claim, {.reserve = reserve}).conclusion ==
              (value == optimum ? Conclusion::optimal : Conclusion::wrong));
      for (const std::string& good : auction.goods()) {
        claim.prices.emplace_back(good, unit * (static_cast<int>(random() % 5) - 1));
      }
      const reference::Verdict priced = verify(auction, claim, {.reserve = reserve, .dp_bits = 0});
      REQUIRE(priced.bound.value_or(optimum) >= optimum);
      proved_by_prices += priced.conclusion == Conclusion::optimal ? 1 : 0;
    }
  }
  CHECK(proved_by_prices > 0);
}

TEST_CASE("verify --auction reads complete valuations") {
  const auto auction = [](double last) {
    return Auction::from_tables(
        Tables::from_host(Values{0, 5, 3, 7, 1, 4, detail::kForbidden, last}, 2));
  };
  AuctionClaim claim{.kind = ClaimKind::optimal,
                     .winners = {{{"0", "3", {"0", "1"}}, {"1", "0", {}}}}};
  CHECK(verify(auction(6), claim, {}).message ==
        "optimal, proved exactly by solving the auction again");
  CHECK(verify(auction(9), claim, {}).conclusion == Conclusion::wrong);
  CHECK(verify(auction(6), claim, {.dp_steps = 1}).conclusion == Conclusion::valid);
  CHECK_THROWS_WITH(verify(auction(NAN), claim, {}), ContainsSubstring("{0, 1} is NaN"));
  claim.prices = {{"0", 3}, {"1", 2}};
  CHECK(verify(auction(6), claim, {}).message == "optimal, proved exactly by its prices");
  CHECK(verify(auction(9), claim, {.dp_steps = 1}).bound == 11);
  claim.winners = {{{"1", "2", {"1"}}}};
  CHECK_THAT(verify(auction(6), claim, {}).message, ContainsSubstring("has no bid '2' of '1'"));
}

}  // namespace
}  // namespace coalix::test
