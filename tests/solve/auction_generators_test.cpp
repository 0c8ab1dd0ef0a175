#include <hwy/targets.h>

#include <boost/scope/scope_exit.hpp>
#include <catch2/catch_test_macros.hpp>
#include <set>

#include "generators/auctions.hpp"
#include "support/bid_files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;

Values table_of(const Auction& auction, int bidder) {
  return values_of(GameAccess::make(Book::of(auction).tables.at(bidder)));
}

TEST_CASE("Generated auctions: seeds give the bids that they always gave") {
  CHECK(spell_bids(generate_auction("bundles", 30, 3, 2026)) ==
        "0 {0 12 27 5} 437; 1 {28 6} 239; 2 {21 25} 274");
  CHECK(spell_bids(generate_auction("xor", 30, 1, 2026)) ==
        "0 {12 24 25} 230; 0 {20 24 25} 262; 0 {12 16 25} 284; 0 {20 24 25} 260");
  CHECK(spell_bids(generate_auction("spectrum", 1, 1, 2026)) == "0 {0} 3316; 0 {0*2} 4779");
  CHECK(spell_bids(generate_auction("freight", 12, 1, 2026)) ==
        "0 {0} 686; 0 {0 8} 1498; 0 {0 1 10 2 4} 4696");
  const boost::scope::scope_exit restore([] { hwy::SetSupportedTargetsForTest(0); });
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Values values = table_of(generate_auction("synergies", 10, 3, 2026), 2);
    CHECK(fmt::format("{} {} {} {}", values[0], values[1], values[0x155], values[0x3FF]) ==
          "0 86.17866636023977 518.6580772618557 849.4980017911354");
  }
}

TEST_CASE("Generated auctions: lists have sound bids, which depend on the seed") {
  for (const std::string_view name : {"bundles", "xor"}) {
    for (const int goods : {0, 1, 5, 300}) {
      CAPTURE(name, goods);
      const Auction auction = generate_auction(name, goods, 40);
      const Book& book = Book::of(auction);
      std::multiset<int> bidders;
      for (const Bid& bid : book.bids) bidders.insert(bid.bidder);
      for (int bidder = 0; bidder < 40; ++bidder) {
        const std::size_t bids = bidders.count(bidder);
        CHECK((name == "xor" ? bids >= 2 && bids <= 8 : bids == 1));
      }
      CHECK(std::ranges::all_of(book.bids,
                                [](auto& bid) { return std::ranges::is_sorted(bid.goods); }));
      CHECK_NOTHROW(Auction::from_bids(goods, book.bids));
      if (goods > 0) CHECK(spell_bids(auction) != spell_bids(generate_auction(name, goods, 40, 2)));
    }
  }
}

TEST_CASE("Generated auctions: a valuation is the same however it is read, and within its bound") {
  const Auction auction = generate_auction("synergies", 9, 2);
  const Source& source = *Book::of(auction).tables[1];
  const Values values = table_of(auction, 1);
  CHECK(source.home() == Home::anywhere);
  CHECK(values != table_of(auction, 0));
  for (Mask bundle = 1; bundle < values.size(); ++bundle) {
    double gathered = 0;
    source.gather({&bundle, 1}, Sense::maximize, &gathered);
    REQUIRE(gathered == values[bundle]);
    REQUIRE(
        (gathered > 0 && gathered <= size_of(bundle) * source.most_per_member(Sense::maximize)));
  }
}

TEST_CASE("Generated auctions: an unknown name or size is refused") {
  CHECK_THROWS_AS(generate_auction("uniform", 4, 4), InputError);
  CHECK_THROWS_AS(generate("synergies", 4), InputError);
  CHECK_THROWS_AS(generate_auction("synergies", 63, 4), InputError);
  for (const std::string_view name : kAuctionGenerators) {
    CHECK_THROWS_AS(generate_auction(name, -1, 4), InputError);
    CHECK_THROWS_AS(generate_auction(name, 4, 1'000'001), InputError);
  }
}

TEST_CASE("Generated auctions: the files that generate writes hold the same bids") {
  const Folder folder;
  REQUIRE(shell(folder,
                "for f in a.txt a.csv; do coalix generate xor -n 12 --bidders 9 -o $f; done; "
                "coalix generate synergies -n 5 --bidders 3 --seed 4 -o a.npy")
              .exit == 0);
  const Auction bids = generate_auction("xor", 12, 9);
  CHECK(spell_bids(read_auction(folder.path() / "a.csv", {}).auction) == spell_bids(bids));
  Book cats = Book::of(read_auction(folder.path() / "a.txt", {}).auction);
  cats.bidders = numbered(cats.bidders.size());
  const Auction renamed = std::move(cats).wrap();
  CHECK(spell_bids(renamed) == spell_bids(bids));
  CHECK(table_of(read_auction(folder.path() / "a.npy", {}).auction, 2) ==
        table_of(generate_auction("synergies", 5, 3, 4), 2));
  for (const std::string arguments :
       {"xor -o b.txt", "xor --bidders 2 -o b.npy", "synergies --bidders 2 -o b.txt",
        "uniform --bidders 2 -o b.txt"}) {
    CHECK(shell(folder, "coalix generate -n 3 " + arguments).exit == 2);
  }
  CHECK(folder.list().size() == 3);
}

}  // namespace
}  // namespace coalix::test
