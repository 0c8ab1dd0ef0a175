// Auctions' files as they occur, and as they go wrong.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "device/sources.hpp"
#include "io/read_tables.hpp"
#include "model/table_stack.hpp"
#include "support/bid_files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;
using Catch::Matchers::ContainsSubstring;
using Names = std::vector<std::string>;
using Case = std::pair<std::string, std::string>;

void check_refusals(const std::string& name, const std::vector<Case>& cases,
                    const ReadOptions& options = {}) {
  for (const auto& [text, message] : cases) {
    INFO(text);
    CHECK_THROWS_WITH(read_bids(name, text, options), ContainsSubstring(message));
  }
}

TEST_CASE("Auction files: CATS's quirks change nothing") {
  const std::string text =
      GENERATE("goods 3\nbids 3\ndummy 1\n\n0\t150\t0\t2\t3\t#\n1\t2.5\t3\t#\n7\t4\t1\t#\n",
               "% made by hand\r\nGOODS 3 % three\r\nDummy 1\r\nBids 3\r\n0 1.5e+02 3 2 0#\r\n1 "
               "25E-1 3#\r\n7 4 1 #",
               "\xEF\xBB\xBF  goods\t3\rdummy 1\r0 150 2 3 0 3 # % twice\r1 2,5 3 #\r7 4 1 #\r");
  const AuctionReading reading = read_bids("a.txt", text);
  const Book& book = Book::of(reading.auction);
  CHECK(spell_bids(reading.auction) == "3 {0 2} 150; 3 {} 2.5; bid7 {1} 4");
  CHECK(book.ids == Names{"0", "1", "7"});
  CHECK((book.rule == Bids::exclusive && !book.unclear_bidders && book.bids[0].dummies.empty()));
}

TEST_CASE("Auction files: CATS may have negative dummies, no dummy line and a wrong count") {
  const AuctionReading reading =
      read_bids("a.cats", "goods 2\nbids 9\n0\t1\t\t-1#\n1 5 0 -2#\n2 5 0 -2#\n",
                {.bids = Bids::inclusive, .names = {"a", "b"}});
  CHECK(spell_bids(reading.auction) == "-1 {} 1; -2 {a} 5; -2 {a} 5");
  CHECK(Book::of(reading.auction).rule == Bids::exclusive);
  REQUIRE(reading.notes.size() == 2);
  CHECK(reading.notes[0] == "the file announces 9 bids and has 3");
  CHECK_THAT(reading.notes[1], ContainsSubstring("--bids has no effect"));
}

TEST_CASE("Auction files: two dummies in a bid are kept, and leave its bidder unclear") {
  const Auction auction = read_bids("a.txt", "goods 2\ndummy 2\n0 1 0 2 #\n1 5 3 1 2 #\n").auction;
  const Book& book = Book::of(auction);
  CHECK(book.bids[0].dummies == std::vector{2});
  CHECK(book.bids[1].dummies == std::vector{2, 3});
  CHECK_THAT(book.unclear_bidders.value_or(""), ContainsSubstring("line 4: bid 1 has the dummy"));
}

TEST_CASE("Auction files: bad CATS is refused with its line") {
  check_refusals(
      "a.txt",
      {{"goods 2\n0 nan 1 #", "line 2: a value is NaN; give a number, or remove the bid"},
       {"goods 2\n0 -inf 1 #", "line 2: a value is -inf"},
       {"goods 2\n0 1e301 1 #", "line 2: a value is 1e+301"},
       {"goods 2\n0 5kg 1 #", "line 2: '5kg' is not a number"},
       {"goods 2\n\n0 5 1\n1 5 0 #", "line 3: the bid does not end in #"},
       {"goods 2\n0 5 1 # 1 5 0 #", "line 2: more follows the #"},
       {"goods 2\n0 #", "line 2: the bid has no value"},
       {"goods 2\n0 5 2 #", "line 2: there is no good 2"},
       {"goods 2\ndummy 1\n0 5 3 #", "line 3: there is no good 3"},
       {"goods 2\ndummy 1\n0 5 -2 #", "line 3: there is no good -2"},
       {"goods 2\nmaximums 3 4\n0 5 0 2 #", "line 2: 'maximums' counts units; for several"},
       {"goods 2\n0 5 0:2 #", "line 2: '0:2' is not a good's number; for several"},
       {"goods 2\n0 5 0 1 1 1 #", "line 2: the bid has good '1' twice"},
       {"goods 2\n0 5 0 #\n0 6 1 #", "line 3: line 2 has the id '0' too"},
       {"goods 2\n0 5 0 #\ngoods 3", "line 3: 'goods' must come once"},
       {"goods 1000001", "line 1: 'goods' takes one whole number from 0 to 1000000"},
       {"0 5 0 #", "line 1: a line like 'goods 5' must come before"},
       {"% nothing", "found no line like 'goods 5'"}});
  check_refusals("a.txt", {{"goods 2", "--names has 1 good, and the file has 2"}},
                 {.names = {"a"}});
  check_refusals("a.txt", {{"goods 2", "applies only to CSV"}}, {.value_column = "w"});
  check_refusals("a.dat", {{"goods 2", "give --format cats, csv, json, npy"}});
}

TEST_CASE("Auction files: SATS JSON has values in quotes, and keys in any order") {
  const std::string text = GENERATE(
      R"([{"bidder": 4, "bids": [{"licenses": [10, 2], "value": "1.5000"}, {"licenses": [], "value": "2"}]},
          {"bidder": 0, "bids": [{"licenses": [2], "value": "3E+1"}]}, {"bidder": 1, "bids": []}])",
      R"([{"bids": [{"value": 1.5, "licenses": [10, 2], "note": {"value": [null]}}, {"value": 2, "licenses": []}], "bidder": 4},
          {"licenses": ["2"], "value": 30, "bidder": "0"}])");
  const Auction auction = read_bids("a.json", text).auction;
  CHECK(spell_bids(auction) == "4 {10 2} 1.5; 4 {} 2; 0 {2} 30");
  CHECK(auction.goods() == Names{"2", "10"});
}

TEST_CASE("Auction files: SATS JSON may be one bidder's, and --names names its licenses") {
  const Auction auction = read_bids("a.json", R"([{"licenses": [2, 0], "value": "7"}])",
                                    {.bids = Bids::inclusive, .names = {"a", "b", "c"}})
                              .auction;
  CHECK(spell_bids(auction) == "0 {a c} 7");
  CHECK(Book::of(auction).rule == Bids::inclusive);
}

TEST_CASE("Auction files: bad JSON is refused with its line") {
  const auto bid = [](const std::string& fields) {
    return "[{\"bidder\": 0, \"bids\": [\n{" + fields + "}]}]";
  };
  check_refusals(
      "a.json",
      {{bid(R"("quantities": [{"quantity": 2}], "value": "1")"),
        "line 2: a quantity names no good"},
       {bid(R"("licenses": [1], "value": "NaN")"), "line 2: a value is NaN"},
       {bid(R"("licenses": [1], "value": NaN)"), "JSON has no Infinity or NaN"},
       {bid(R"("licenses": [1], "value": null)"), "line 2: '0, , {1,}' has no value"},
       {bid(R"("licenses": [1], "value": 1, "value": 2)"), "line 2: the object has 'value' twice"},
       {bid(R"("licenses": [1, 1], "value": 1)"), "line 2: '{1,1}' names '1' twice"},
       {bid(R"("licenses": [[1]], "value": 1)"), "line 2: did not expect a list"},
       {bid(R"("licenses": [1])"), "line 2: looked for columns"},
       {R"([{"bids": []}])", "line 1: found no records"},
       {R"([{"licenses": [], "value": 1}, {"bidder": 1, "bids": []}])", "has no bidder"},
       {R"({"a": 2, "a,b": 4})", "line 1: looked for columns"}});
}

TEST_CASE("Auction files: CSV reads the same however it was saved") {
  const std::string text = GENERATE(
      "bidder,bundle,value\nZo\u00EB,\"a,b\",1500.5\nZo\u00EB,{},2\nBen Lee,b,3\n",
      "\xEF\xBB\xBF"
      "Spring sale;;\r\n\r\nBidder;Bid;Items\r\nZo\u00EB;1.500,5;b+a\r\nZo\u00EB;2;{}\r\n;;\r\nBen "
      "Lee;3;b\r\n",
      "Bid ID\tBIDDER\tPrice\tPackage\tnote\nx\tZo\u00EB\t1500.5\t[a, "
      "b]\ny\tZo\u00EB\t2\t[]\tlate\nx\tBen Lee\t3\t[b]\n",
      ",Bidder,a,b,Bid\n0,Zo\u00EB,1,1,1500.5\n1,Zo\u00EB,0,0,2\n# again\n,Bidder,a,b,Bid\n2,Ben "
      "Lee,,x,3\n",
      "bid,bidder,a,b,amount\n0,Zo\u00EB,1,1,1500.5\n1,Zo\u00EB,0,0,2\n0,Ben Lee,0,1,3\n");
  CHECK(spell_bids(read_bids("a.csv", text).auction) ==
        "Zo\u00EB {a b} 1500.5; Zo\u00EB {} 2; Ben Lee {b} 3");
}

TEST_CASE("Auction files: a column headed bid has ids or values, or else is asked about") {
  const auto read = [](const std::string& rows, std::optional<std::string> column = {}) {
    const Auction auction =
        read_bids("a.csv", "bidder,bid,bundle,value\n" + rows, {.value_column = std::move(column)})
            .auction;
    return fmt::format("{} / {}", spell_bids(auction), fmt::join(Book::of(auction).ids, " "));
  };
  CHECK(read("0,1,a,7\n1,2,b,8\n") == "0 {a} 7; 1 {b} 8 / 1 2");
  CHECK(read("0,B5,a,7\n1,B9,b,8\n") == "0 {a} 7; 1 {b} 8 / B5 B9");
  CHECK_THROWS_WITH(read("0,5,a,7\n1,9,b,8\n"), ContainsSubstring("both 'value' and 'bid' could"));
  CHECK(read("0,5,a,7\n1,9,b,8\n", "bid") == "0 {a} 5; 1 {b} 9 / ");
  CHECK(read("0,5,a,7\n1,9,b,8\n", "value") == "0 {a} 7; 1 {b} 8 / 5 9");
  CHECK(read("0,5.5,a,7\n0,5.5,b,8\n", "value") == "0 {a} 7; 0 {b} 8 / ");
}

TEST_CASE("Auction files: spaces separate goods only where no name has one") {
  const auto read = [](const std::string& rows, Names names = {}) {
    return read_bids("a.csv", "bidder,bundle,bid\n" + rows, {.names = std::move(names)})
        .auction.goods();
  };
  CHECK(read("x,3 1,5\ny,2,4\n") == Names{"1", "2", "3"});
  CHECK(read("x,a b,5\n", {"a", "b", "c"}) == Names{"a", "b", "c"});
  CHECK(read("x,Lot 1+Lot 2,5\n") == Names{"Lot 1", "Lot 2"});
  CHECK(read("x,Lot 1,5\n", {"Lot 1"}) == Names{"Lot 1"});
  CHECK(read("x,Lot 1,5\ny,Lot 12,4\n") == Names{"Lot 1", "Lot 12"});
  CHECK(read("x,{1},5\ny,{2},4\nz,{12},4\n") == Names{"1", "2", "12"});
  CHECK_THROWS_WITH(read("x,a b,5\n"), ContainsSubstring("line 2: 'a b' could be one good or"));
}

TEST_CASE("Auction files: a column of records is no good, and --names settles any doubt") {
  const auto read = [](const std::string& text, Names names = {}) {
    return spell_bids(read_bids("a.csv", text, {.names = std::move(names)}).auction);
  };
  CHECK(read("round,bidder,bid,A,B,won\n1,x,10,Y,N,1\n1,y,20,N,Y,1\n") == "x {A} 10; y {B} 20");
  CHECK(read("bidder,set,value,winner\nx,A+B,10,1\n") == "x {A B} 10");
  const std::string doubtful = "bidder,bid,items,A,B\nx,10,1,1,0\nz,15,2,1,1\n";
  CHECK(read(doubtful, {"A", "B"}) == "x {A} 10; z {A B} 15");
  CHECK(read(doubtful, {"1", "2"}) == "x {1} 10; z {2} 15");
}

TEST_CASE("Auction files: bad CSV is refused with its line") {
  const std::string start = "bidder,bundle,value\nAda,a+b,1\n";
  check_refusals(
      "a.csv",
      {{start + "Ben,a,NaN", "line 3: a value is NaN; give a number, or remove the bid"},
       {start + "Ben,a,inf", "line 3: a value is inf"},
       {start + "Ben,a,", "line 3: 'Ben,a,' has no value"},
       {start + ",a,2", "line 3: ',a,2' has no bidder"},
       {start + "Ben,a,b,2", "line 3: found 4 cells in 3 columns"},
       {start + "Ben,a+a,2", "line 3: 'a+a' names 'a' twice"},
       {start + "Ben,a & b,2", "line 3: 'a & b' could be one good or several"},
       {"bidder,a,b,bid\nAda,1,2,5\nBen,1,3,5", "line 2: '2' is neither 0 nor 1"},
       {"bidder,item,qty,bid\nAda,a,1,5\nBen,a,0,5", "line 3: '0' is no number of units"},
       {"bidder,id,item,bid\nAda,7,a,5\nAda,7,b,5", "line 3: '7' is the id of her bid on line 2"},
       {"bidder,stuff,bid\nAda,a,5", "head the bundles' column 'bundle'"},
       {"bidder,bundle,value,price\nAda,a,5,6", "line 1: both 'value' and 'price'"},
       {"coalition,value\na,5", "line 1: looked for columns headed 'bidder'"},
       {"Bidder,Bid,Bundle,Value ($)\nA,107,x,50", "line 1: both 'Value ($)' and 'Bid'"},
       {"bidder,bid,bundle,fee\nA,1,x,50\nB,2,x,10", "line 1: both 'bid' and 'fee'"},
       {"bidder,bid,items,A,B\nx,10,1,1,0\nz,15,2,1,1", "both 'items' and the columns of 0 and 1"},
       {"bidder,bid,item,item2\nx,10,a,b", "both 'item' and 'item2' have members"},
       {"bidder,a,b,bid\nAda,1,2.0,5\nBen,1,3.0,5", "line 2: '2.0' is neither 0 nor 1"},
       {"bidder,bundle,bid\nx,1+4,5\ny,[2 3],6", "line 3: '2 3' could be one good or several"},
       {"bidder,bundle,bid\nx,1+3,5\ny,1.2,6", "line 3: '1.2' could be one good or several"},
       {start + "Ben,\"a\nb\",2", "could be one good or several"},
       {"bidder,bundle,bid\nx,1,5\ny,2,6\nz,3,7", "line 4: '3' could be one good or a bitmask"},
       {"bidder,bundle,value\n", "no bids"}});
  check_refusals("a.csv",
                 {{start, "line 2: 'a+b' names 'b', which is not in --names"},
                  {"bidder,stuff,bid\nAda,a,5", "line 1: no column is headed 'bundle'"}},
                 {.names = {"a"}});
}

TEST_CASE("Auction files: random bids read the same from each format") {
  const int goods = GENERATE(2, 9, 70);
  std::mt19937 random(goods);
  std::vector<Bid> bids;
  std::string cats = fmt::format("goods {}\ndummy 5\n", goods);
  std::string bundles = "bidder\tbundle\tvalue\n";
  std::string ticks = fmt::format("bidder,bid,{}\n", fmt::join(numbered(goods), ","));
  Names json;
  for (int id = 0; id < 60; ++id) {
    Bid& bid = bids.emplace_back(Bid{goods + static_cast<int>(random() % 5),
                                     {},
                                     std::uniform_real_distribution(-1e3, 1e6)(random)});
    ticks += fmt::format("{},{}", bid.bidder, bid.value);
    for (int good = 0; good < goods; ++good) {
      const bool wanted = random() % 3 == 0;
      if (wanted) bid.goods.push_back(good);
      ticks += wanted ? ",1" : ",0";
    }
    ticks += '\n';
    std::ranges::shuffle(bid.goods, random);
    cats += fmt::format("{} {} {} {}#\n", id, bid.value, fmt::join(bid.goods, " "), bid.bidder);
    bundles += fmt::format("{}\t[{}]\t{}\n", bid.bidder, fmt::join(bid.goods, ","), bid.value);
    json.push_back(fmt::format(R"({{"bidder": {}, "bids": [{{"licenses": [{}], "value": "{}"}}]}})",
                               bid.bidder, fmt::join(bid.goods, ","), bid.value));
  }
  const Auction expected = Auction::from_bids(goods, bids);
  for (const auto& [name, text] :
       std::vector<Case>{{"a.txt", cats},
                         {"a.tsv", bundles},
                         {"a.csv", ticks},
                         {"a.json", fmt::format("[{}]", fmt::join(json, ","))}}) {
    INFO(name);
    const Auction auction = read_bids(name, text).auction;
    CHECK(spell_bids(auction) == spell_bids(expected));
    CHECK(auction.goods() == expected.goods());
  }
}

TEST_CASE("Auction files: .npy has a table for each bidder, which is not copied") {
  std::string bytes = npy_file("<f8", "(2, 4)", bytes_of(Values{0, 1, 2, 3, 0, 5, 6, 7}));
  const Auction auction =
      parse_auction({bytes, nullptr}, Format::npy, {.names = {"a", "b"}}).auction;
  CHECK((auction.goods() == Names{"a", "b"} && auction.bidders() == Names{"0", "1"}));
  const Source& second = *Book::of(auction).tables.at(1);
  CHECK(second.value(3, Sense::maximize) == 7);
  std::ranges::copy(bytes_of(Values{9}), bytes.end() - sizeof(double));
  CHECK(second.value(3, Sense::maximize) == 9);
}

TEST_CASE("Auction files: an .npy of another shape is refused") {
  const std::string data = bytes_of(Values(24));
  std::string fortran = npy_file("<f8", "(3, 8)", data);
  fortran.replace(fortran.find("False"), 5, "True ");
  check_refusals(
      "a.npy", {{npy_file("<f8", "(8, 3)", data), "must be (bidders, 2^goods); is it transposed?"},
                {npy_file("<f8", "(3, 2, 4)", data), "must be (bidders, 2^goods)"},
                {npy_file("<f8", "(4611686018427387904, 4)", ""), "must be (bidders, 2^goods)"},
                {npy_file("<f8", "(4, 8)", data), "cut off"},
                {fortran, "ascontiguousarray"}});
  check_refusals("a.npy", {{npy_file("<f8", "(3, 8)", data), "--bids or does not apply"}},
                 {.bids = Bids::inclusive});
}

TEST_CASE("A stack of tables may be of any type and order, and a vector is one table") {
  const std::string rows = npy_file(
      ">i2", "(2, 7)", std::string(14, '\0') + std::string("\0\1\0\2\0\3\0\4\0\5\0\6\1\0", 14));
  CHECK_THROWS_WITH(parse_tables({rows, nullptr}, {}), ContainsSubstring("give --order"));
  const Tables tables = parse_tables({rows, nullptr}, {.order = Order::size}).tables;
  CHECK(values_of(GameAccess::make(source_of(TableStack::of(tables), 1))) ==
        Values{0, 1, 2, 4, 3, 5, 6, 256});
  CHECK(parse_tables({npy_file("|u1", "(4,)", "abcd"), nullptr}, {}).tables.size() == 1);
  CHECK(parse_tables({npy_file("|u1", "(0, 4)", ""), nullptr}, {}).tables.size() == 0);
  CHECK_THAT(refusal("a.npy", rows), ContainsSubstring("give --batch"));
}

}  // namespace
}  // namespace coalix::test
