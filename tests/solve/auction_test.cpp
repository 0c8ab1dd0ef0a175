// Auctions through the library.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>

#include "model/book.hpp"
#include "support/auctions.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

/// Cycles through runners-up and payments, out of step with the kinds of value.
AuctionOptions options_for(int seed, Method method, Device device, double reserve) {
  return {.method = method,
          .device = device,
          .threads = 2,
          .top = seed % 5 < 2 ? std::optional(1 + seed % 23) : std::nullopt,
          .payments = static_cast<Payments>(seed % 3),
          .reserve = reserve};
}

Auction auction_of(const Values& tables, int goods) {
  return Auction::from_tables(Tables::from_host(tables, goods));
}

void check_agreement(const AuctionResult& a, const AuctionResult& b) {
  REQUIRE((a.status == Status::optimal && b.status == Status::optimal));
  REQUIRE_THAT(a.value, WithinRel(b.value, 1e-13));
  REQUIRE(a.alternatives.size() == b.alternatives.size());
  for (std::size_t rank = 0; rank < a.alternatives.size(); ++rank) {
    REQUIRE_THAT(a.alternatives[rank].value, WithinRel(b.alternatives[rank].value, 1e-13));
  }
}

TEST_CASE("A bid of 1 counts beside one of 2^24") {
  const Auction auction =
      Auction::from_bids(2, {{0, {0, 1}, 16777216}, {1, {0}, 16777216}, {2, {1}, 1}});
  const Method method = GENERATE(Method::automatic, Method::prune, Method::dp);
  CHECK(solve_auction(auction, {.method = method}).value == 16777217);
}

TEST_CASE("VCG removes the bidder, and not just her winning bid") {
  const AuctionResult result = solve_auction(
      Auction::from_bids(2, {{0, {0}, 10, {7}}, {0, {1}, 9, {7}}, {1, {0}, 4}}, Bids::inclusive),
      {.payments = Payments::vcg});
  CHECK(result.value == 13);
  REQUIRE(result.winners.size() == 2);
  CHECK((result.winners[0].bid == 1 && result.winners[0].payment == 0));
  CHECK((result.winners[1].bid == 2 && result.winners[1].payment == 1));
  CHECK(result.revenue == 1);
}

TEST_CASE("Core payments share evenly what a losing bid asks beyond VCG") {
  const Auction auction = Auction::from_bids(2, {{0, {0}, 28}, {1, {1}, 20}, {2, {0, 1}, 32}});
  const AuctionResult result = solve_auction(auction, {.payments = Payments::core});
  REQUIRE(result.winners.size() == 2);
  CHECK_THAT(result.winners[0].payment, WithinAbs(12 + 8, 1e-12));
  CHECK_THAT(result.winners[1].payment, WithinAbs(4 + 8, 1e-12));
}

TEST_CASE("The seller keeps a good for the reserve, and no winner pays less") {
  const Auction auction = Auction::from_bids(3, {{0, {0}, 9}, {1, {1}, 3}});
  const AuctionResult result = solve_auction(auction, {.payments = Payments::vcg, .reserve = 4});
  CHECK(result.value == 9 + 2 * 4);
  CHECK((result.winners.size() == 1 && result.revenue == 4));
}

TEST_ON_EACH_DEVICE(small_lists, "Small lists of bids have brute force's answers") {
  for (int seed = 0; seed < (device == Device::cpu ? 600 : 200); ++seed) {
    const BidList list = random_bids(seed, 8, 18);
    for (const Method method : {Method::automatic, Method::prune, Method::dp}) {
      if (device == Device::gpu && method != Method::dp) continue;
      CAPTURE(seed, method);
      const AuctionOptions options = options_for(seed, method, device, list.reserve);
      check_by_brute_force(list, options, solve_auction(list.auction(), options));
    }
  }
}

TEST_ON_EACH_DEVICE(small_tables, "Small complete valuations have brute force's answers") {
  const std::vector<std::string_view> kinds = nasty_kinds();
  for (int seed = 0; seed < (device == Device::cpu ? 250 : 60); ++seed) {
    std::mt19937_64 random(seed);
    const int goods = static_cast<int>(random() % 6);
    const std::string_view kind = kinds[random() % kinds.size()];
    Values tables;
    for (auto bidders = 1 + random() % 4; bidders > 0; --bidders) {
      Values table = nasty_game(kind, goods, random());
      table[0] = random() % 2 == 0 ? 0 : table[random() % table.size()];
      tables.insert(tables.end(), table.begin(), table.end());
    }
    const double reserve = random() % 3 == 0 ? std::max(0.0, tables.back() / 8) : 0;
    for (const Method method : {Method::prune, Method::dp}) {
      CAPTURE(seed, kind, method);
      const AuctionOptions options = options_for(seed, method, device, reserve);
      check_by_brute_force(bids_of_tables(tables, goods, reserve), options,
                           solve_auction(auction_of(tables, goods), options));
    }
  }
}

TEST_ON_EACH_DEVICE(larger_tables, "On larger valuations pruning and convolution agree") {
  for (int seed = 0; seed < 4; ++seed) {
    CAPTURE(seed);
    const Auction auction =
        generate_auction("synergies", (device == Device::cpu ? 10 : 18) + seed, 5, seed);
    AuctionOptions options = options_for(seed + 1, Method::prune, Device::cpu, seed % 2);
    const AuctionResult pruned = solve_auction(auction, options);
    options.device = device;
    for (const Method method : {Method::dp, Method::prune}) {
      options.method = method;
      const AuctionResult result = solve_auction(auction, options);
      CHECK((result.method == method && result.device == device));
      check_agreement(result, pruned);
      if (options.payments != Payments::none) {
        CHECK_THAT(result.revenue, WithinRel(pruned.revenue, 1e-10));
      }
    }
  }
}

TEST_ON_EACH_DEVICE(tied_tables, "Valuations in which everything ties are solved") {
  const int goods = device == Device::cpu ? 11 : 17;
  for (const double unit : {1.0, 0.1}) {
    Values tables(4 << goods);
    for (Mask i = 0; i < tables.size(); ++i) {
      tables[i] = unit * size_of(i & first_agents(goods)) +
                  (size_of(i & first_agents(goods)) == 4 ? unit : 0);
    }
    for (const Method method : {Method::automatic, Method::dp}) {
      const AuctionResult result =
          solve_auction(auction_of(tables, goods),
                        {.method = method, .device = device, .top = 3, .payments = Payments::vcg});
      CHECK_THAT(result.value, WithinRel(unit * (goods + (goods == 11 ? 2 : 3)), 1e-14));
      CHECK(result.alternatives.size() == 3);
      CHECK_THAT(result.revenue, WithinRel(result.value - (goods == 11 ? 0 : 4 * unit), 1e-13));
    }
  }
}

// Every way to give each bidder four goods nearly ties. From 16 goods up, a trial foresees that.
TEST_ON_EACH_DEVICE(near_tied_tables, "Valuations are ranked in scores as wide as they need") {
  for (const auto& [goods, noise] : {std::pair(12, 1e-2), {12, 1e-5}, {12, 1e-12}, {16, 1e-5}}) {
    CAPTURE(goods, noise);
    std::mt19937_64 random(goods);
    std::uniform_real_distribution<double> draw(0, noise);
    const int bidders = goods / 4;
    Values tables(bidders * bit(goods));
    for (Mask i = 0; i < tables.size(); ++i) {
      const int size = size_of(i & first_agents(goods));
      tables[i] = size == 4 ? 5 + draw(random) : size;
    }
    for (int i = 0; i < bidders; ++i) tables[Mask(i) << goods | 0xFU << 4 * i] = 5 + noise;
    const AuctionResult result =
        solve_auction(auction_of(tables, goods), {.method = Method::dp, .device = device});
    REQUIRE(std::ssize(result.winners) == bidders);
    for (const auto& winner : result.winners) CHECK(winner.value == 5 + noise);
  }
}

TEST_CASE("On longer lists the search and the DP agree") {
  for (int seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    const BidList list = random_bids(seed, 11, 300);
    AuctionOptions options{
        .method = Method::prune, .top = 1 + seed % 3 * 20, .reserve = list.reserve};
    const AuctionResult searched = solve_auction(list.auction(), options);
    options.method = Method::dp;
    check_agreement(searched, solve_auction(list.auction(), options));
  }
}

/// Each bid wants two neighbours, so one of an odd number of goods is left over.
Auction ring_of_bids(int goods) {
  std::vector<Bid> bids(goods);
  for (int i = 0; i < goods; ++i) bids[i] = {i, {i, (i + 1) % goods}, i == 0 ? 12.0 : 10.0};
  return Auction::from_bids(goods, bids);
}

TEST_CASE("A list too wide for a machine word has its runners-up, and a forced DP says so") {
  const Auction auction = ring_of_bids(151);
  for (const Method method : {Method::automatic, Method::prune, Method::mip}) {
    const AuctionResult result = solve_auction(auction, {.method = method, .top = 2});
    CHECK((result.value == 752 && result.alternatives.at(1).value == 752));
  }
  const AuctionResult refused = solve_auction(auction, {.method = Method::dp});
  CHECK(refused.status == Status::memory_limit);
  CHECK_THAT(refused.message, ContainsSubstring("auto can go on"));
}

TEST_CASE("A forced DP without room for a list says what it needs, and that auto can go on") {
  const Auction auction = ring_of_bids(37);
  const AuctionResult refused = solve_auction(auction, {.method = Method::dp});
  CHECK(refused.status == Status::memory_limit);
  CHECK_THAT(refused.message, ContainsSubstring("37 goods") && ContainsSubstring(" 192 GiB ") &&
                                  ContainsSubstring("auto can go on"));
  CHECK(solve_auction(auction).value == 182);
}

TEST_CASE("Payments on many independent goods are found good by good") {
  constexpr int kGoods = 3000;
  std::vector<Bid> bids(std::size_t{2} * kGoods);
  for (int i = 0; i < 2 * kGoods; ++i) bids[i] = {i, {i / 2}, i % 2 == 0 ? 5.0 : 3.0};
  const AuctionResult result =
      solve_auction(Auction::from_bids(kGoods, bids), {.payments = Payments::core});
  CHECK((result.value == 5 * kGoods && result.revenue == 3 * kGoods));
}

TEST_CASE("The payments for an OR bidder's bids add up to hers") {
  constexpr double kLarge = 1e12;
  std::vector<Bid> bids{{1, {0, 1, 2}, 3 * kLarge + 5}};
  for (int good = 0; good < 3; ++good) bids.push_back({0, {good}, kLarge + 2});
  const AuctionResult result =
      solve_auction(Auction::from_bids(3, bids, Bids::inclusive), {.payments = Payments::vcg});
  double discount = 0;
  for (const Winner& winner : result.winners) discount += winner.value - winner.payment;
  CHECK(discount == 1);
}

TEST_CASE("A forced method finds core payments for OR bidders with many bids") {
  std::mt19937_64 random(1);
  std::vector<Bid> bids(240);
  for (int i = 0; i < 240; ++i) {
    const int good = i / 20;
    bids[i] = {i % 20, {good}, static_cast<double>(1 + random() % 99)};
    if (i % 3 == 0 && good < 11) bids[i].goods.push_back(good + 1);
  }
  const Auction auction = Auction::from_bids(12, bids, Bids::inclusive);
  const AuctionResult forced =
      solve_auction(auction, {.method = Method::dp, .payments = Payments::core});
  CHECK((forced.status == Status::optimal && forced.method == Method::dp));
  CHECK_THAT(forced.revenue,
             WithinRel(solve_auction(auction, {.payments = Payments::core}).revenue, 1e-10));
}

TEST_CASE("Runners-up are listed up to a million winners in all") {
  std::vector<Bid> bids(4000);
  for (int i = 0; i < 4000; ++i) bids[i] = {i, {i}, 1};
  const AuctionResult result = solve_auction(Auction::from_bids(4000, bids), {.top = 10'000});
  CHECK((result.status == Status::memory_limit && result.value == 4000));
  CHECK(result.alternatives.size() == 250);
}

TEST_CASE("A stopped auction has an allocation and a bound, but no payments") {
  const Auction auction = generate_auction(GENERATE("bundles", "xor"), 20, 300);
  const double optimum = solve_auction(auction).value;
  const AuctionResult stopped =
      solve_auction(auction, {.time_limit = 0, .payments = Payments::vcg});
  CHECK(stopped.status == Status::time_limit);
  CHECK((0 < stopped.value && stopped.value <= optimum && optimum <= stopped.bound));
  CHECK((std::isnan(stopped.revenue) && std::isnan(stopped.winners.at(0).payment)));
}

TEST_CASE("Cancelled valuations keep an allocation and a bound") {
  const Auction auction = generate_auction("synergies", 10, 4);
  const double optimum = solve_auction(auction).value;
  const AuctionResult stopped =
      solve_auction(auction, {.method = GENERATE(Method::prune, Method::dp),
                              .progress = [](const Progress&) { return false; }});
  CHECK(stopped.status == Status::interrupted);
  CHECK((0 < stopped.value && stopped.value <= optimum && optimum <= stopped.bound));
}

TEST_CASE("An auction's prices bound its value") {
  const Auction auction = generate_auction("xor", 12, 40);
  const AuctionResult result = solve_auction(auction, {.method = Method::prune, .reserve = 1});
  std::vector<double> surpluses(40);
  for (const Bid& bid : detail::Book::of(auction).bids) {
    double surplus = bid.value;
    for (const int good : bid.goods) surplus -= result.prices.at(good);
    surpluses[bid.bidder] = std::max(surpluses[bid.bidder], surplus);
  }
  double bound = 0;
  for (const double amount : result.prices) bound += amount;
  for (const double amount : surpluses) bound += amount;
  CHECK(std::ranges::min(result.prices) >= 1);
  CHECK((result.value <= bound * (1 + 1e-14) && bound < 1.2 * result.value));
}

TEST_CASE("Bad auctions and options are refused") {
  const double nan = std::nan("");
  CHECK_THROWS_WITH(Auction::from_bids(2, {{0, {2}, 1}}),
                    ContainsSubstring("bid 0: there is no good 2"));
  CHECK_THROWS_WITH(Auction::from_bids(2, {{0, {1, 1}, 1}}), ContainsSubstring("named twice"));
  CHECK_THROWS_AS(Auction::from_bids(2, {{0, {1}, nan}}), InputError);
  CHECK_THROWS_AS(Auction::from_bids(2, {{-1, {1}, 1}}), InputError);
  CHECK_THROWS_AS(Tables::from_host(Values(6), 2), InputError);
  CHECK_THROWS_WITH(solve_auction(auction_of({0, 1, 0, nan}, 1)),
                    ContainsSubstring("the value of {0} to bidder 1 is NaN"));
  CHECK_THROWS_WITH(solve_auction(auction_of({nan, 1}, 1)), ContainsSubstring("{} to bidder 0"));
  const Auction auction = Auction::from_bids(1, {{0, {0}, 1}});
  CHECK_THROWS_AS(solve_auction(auction, {.reserve = -1}), InputError);
  CHECK_THROWS_AS(solve_auction(auction, {.top = 0}), InputError);
}

}  // namespace
}  // namespace coalix::test
