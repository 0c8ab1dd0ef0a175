// Units in bids, tables of goods, and the sheets of a procurement.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "io/goods.hpp"
#include "support/bid_files.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;

detail::GoodsTable goods_of(std::string_view text) {
  const Folder folder;
  folder.write("goods.csv", text);
  return detail::read_goods(folder.path() / "goods.csv", {});
}

detail::ReadOptions two_goods() { return {.stock = goods_of("good,quantity\nA,5\nB,2\n")}; }

TEST_CASE("Every way to write units gives the same bid") {
  for (const char* bundle : {"\"A:2, B:1\"", "2 x A + B", "\"{B, A=2}\"", "A*2;B", "2xA|1 \u00D7 B",
                             "A:2 B", "A x2 + B"}) {
    CAPTURE(bundle);
    const std::string text = fmt::format("bidder,bundle,value\nAda,{},7\n", bundle);
    CHECK(spell_bids(read_bids("bids.csv", text, two_goods()).auction) == "Ada {A*2 B} 7");
  }
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"bids.csv", "bidder,B,A,value\nAda,1,2.0,7\n"},
           {"bids.json", R"([{"bidder": "Ada", "goods": {"B": 1, "A": 2}, "value": 7}])"},
           {"bids.json", R"([{"bidder": "Ada", "bids": [{"value": "7", "quantities": [
               {"generic definition": {"band": "A"}, "quantity": 2},
               {"quantity": 1, "generic definition": {"band": "B"}}]}]}])"}}) {
    CAPTURE(text);
    CHECK(spell_bids(read_bids(name, text, two_goods()).auction) == "Ada {A*2 B} 7");
  }
  CHECK(spell_bids(
            read_bids("bids.csv", "bidder,item,qty,value\nAda,A,3,7\nBen,2 x B,1,5\n", two_goods())
                .auction) == "Ada {A*3} 7; Ben {B*2} 5");
}

TEST_CASE("Beside a table of goods, a sheet may use its headings") {
  for (const std::string header : {"band,lots", "product,volume", "item,number of lots"}) {
    CHECK(spell_bids(read_bids("bids.csv", "bidder,value," + header + "\nAda,7,A,3\n", two_goods())
                         .auction) == "Ada {A*3} 7");
  }
  CHECK_THAT(
      read_bids("bids.csv", "bidder,item,pallets,value\nAda,A,3,7\n", two_goods()).notes.at(0),
      ContainsSubstring("'pallets' was not read"));
  CHECK_THROWS_WITH(read_bids("bids.csv", "carrier,lane,cost\nAda,\"Troy, NY - Erie, PA\",7\n"),
                    ContainsSubstring("one lane or several"));
}

TEST_CASE("What may be a time counts units only of a declared good") {
  constexpr std::string_view kBids = "bidder,bundle,value\nAda,\"1:3, 2:30\",7\n";
  CHECK(spell_bids(read_bids("bids.csv", kBids).auction) == "Ada {1:3 2:30} 7");
  CHECK(spell_bids(read_bids("bids.csv", kBids, {.stock = goods_of("good\n1\n2:30\n")}).auction) ==
        "Ada {1*3 2:30} 7");
}

TEST_CASE("Units that are in doubt get a question") {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"bidder,item,quantity,price\nAda,A,3,7\n", "'price' could be for each unit"},
           {"bidder,bundle,quantity,value\nAda,A+B,3,7\n",
            "line 2: a quantity goes with one plain good"},
           {"bidder,item,quantity,value\nAda,A,1.5,7\n", "line 2: '1.5' is no number of units"},
           {"bidder,item,quantity,value\nAda,A,1.000,7\n", "'1.000' is no number of units"},
           {"bidder,bundle,value\nAda,a:2,7\n", "not in --goods; did you mean 'A'?"},
           {"bidder,A,C,value\nAda,2,3,7\n",
            "'C' heads a column of numbers, but is not in --goods"}}) {
    CHECK_THROWS_WITH(read_bids("bids.csv", text, two_goods()), ContainsSubstring(cause));
  }
}

TEST_CASE("A table of goods is read as it is typed") {
  const detail::GoodsTable table = goods_of(
      "\xEF\xBB\xBFOur bands\r\nBand;Supply;Reserve (EUR);Owner\r\nA;4;1,50;us\r\nB;;;us\r\n");
  CHECK(table.names == std::vector<std::string>{"A", "B"});
  CHECK((table.stock[0].quantity == 4 && table.stock[0].reserve == 1.5));
  CHECK((table.stock[1].quantity == 1 && !table.stock[1].reserve));
  CHECK_THAT(table.notes.back(), ContainsSubstring("'Owner'"));
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"A,3\n", "found no goods"},
           {"good,quantity\nA,3\nA,2\n", "line 3: 'A' comes twice"},
           {"good,quantity\nA,-3\n", "line 2: '-3' is no number of units"},
           {"good,reserve\nA,-3\n", "line 2: '-3' is not from 0"},
           {"good,supply,demand\nA,3,2\n", "head the right one 'quantity'"}}) {
    CHECK_THROWS_WITH(goods_of(text), ContainsSubstring(cause));
  }
}

TEST_CASE("A procurement's sheet is never solved for the dearest bids") {
  for (const char* header : {"supplier,bundle,value", "bidder,lane,price", "bidder,lots,Cost (USD)",
                             "Carrier,Lanes,Ask"}) {
    CAPTURE(header);
    const Auction auction =
        read_bids("bids.csv", fmt::format("{}\nAda,north,7\nBen,north,5\n", header)).auction;
    CHECK_THROWS_WITH(solve_auction(auction),
                      ContainsSubstring("is this a procurement? Give --procure"));
    CHECK(solve_auction(auction, {.procure = true}).value == 5);
  }
}

TEST_CASE("A model may cover its rows, or have several units in them") {
  const auto value = [](std::string_view model) {
    return solve_auction(read_bids("m.lp", model).auction).value;
  };
  CHECK(value("min\n 3 x + 4 y + 6 z\nst\n a: x + y >= 1\n b: 2 x + y + 3 z >= 3\nbin\n x y "
              "z\nend\n") == 7);
  CHECK(value("max\n 3 x + 4 y + 6 z\nst\n a: 2 x + 3 y + 4 z <= 6\nbin\n x y z\nend\n") == 9);
  CHECK_THROWS_WITH(value("max\n 3 x\nst\n a: 2 x <= 6\ngeneral\n x\nend\n"),
                    ContainsSubstring("not binary"));
}

}  // namespace
}  // namespace coalix::test
