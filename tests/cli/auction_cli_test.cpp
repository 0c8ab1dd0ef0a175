// `coalix auction`, run from a shell.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

Run run_beside_bids(const std::string& command) {
  const Folder folder;
  folder.write("dummy.txt", "goods 2\nbids 3\ndummy 1\n0 10 0 2 #\n1 9 1 2 #\n2 4 0 #\n");
  folder.write("wide.txt", "goods 2\nbids 3\n0 16777216 0 1 #\n1 16777216 0 #\n2 1 1 #\n");
  folder.write("two.txt", "goods 2\ndummy 2\n0 5 0 2 #\n1 4 1 3 #\n2 8 1 2 3 #\n");
  folder.write("bids.csv", "bidder,bundle,value\nAda,a,10\nAda,b,9\nBen,a,4\nCleo,a+c,3\n");
  return shell(folder, command);
}

Json auction(const std::string& arguments) {
  return Json::parse(run_beside_bids("coalix auction --json " + arguments).out);
}

TEST_CASE("auction --json has the winners, and what they pay") {
  const Json result = auction("dummy.txt --payments vcg");
  CHECK((result["status"] == "optimal" && result["value"] == 13 && result["bound"] == 13));
  CHECK(result["revenue"] == 1);
  CHECK(result["winners"] == Json::parse(R"([
      {"bidder": "2", "bid": "1", "goods": ["1"], "value": 9, "payment": 0},
      {"bidder": "bid2", "bid": "2", "goods": ["0"], "value": 4, "payment": 1}])"));

  const Json plain = auction("wide.txt");
  CHECK(plain["value"] == 16777217);
  CHECK(plain["winners"][0].at("payment").is_null());
  for (const char* key : {"revenue", "reserve", "alternatives", "coalitions"}) {
    CHECK_FALSE(plain.contains(key));
  }
}

TEST_CASE("A procurement with units is written, verified and started from") {
  const Folder folder;
  folder.write("asks.csv", "supplier,lots,cost\nAda,3 x a,9\nBen,a+b,7\nCleo,2 x a + b,12\n");
  folder.write("goods.csv", "good,demand,reserve\na,3,20\nb,1,20\nc,2,1\n");
  const std::string rules = "asks.csv --goods goods.csv --procure --max-units b=1 --max-winners 2 ";
  const Json result =
      Json::parse(shell(folder, "coalix auction " + rules +
                                    "--payments vcg --shortfalls -o r.csv --json | tee r.json")
                      .out);
  CHECK((result["sense"] == "minimize" && result["value"] == 18 && result["revenue"] == 24));
  CHECK(result["winners"][0]["quantities"] == Json::parse(R"({"a": 3})"));
  CHECK((result["surplus"] == Json::parse(R"({"a": 1})") &&
         result["elsewhere"] == Json::parse(R"({"c": 2})")));
  CHECK(result["losers"] == Json::parse(R"([{"bidder": "Cleo", "bid": "2", "shortfall": 3}])"));
  CHECK(shell(folder, "coalix verify --auction " + rules + "r.json").exit == 0);
  CHECK(shell(folder, "coalix verify --auction " + rules + "r.json --exact-demand").exit == 6);
  CHECK(shell(folder, "coalix auction " + rules + "--start r.csv").exit == 0);
  CHECK(shell(folder, "coalix auction asks.csv --procure --max-winners 0").exit == 3);
}

TEST_CASE("auction heeds --bids, --reserve and --top") {
  CHECK(auction("bids.csv --bids or")["value"] == 19);
  const Json reserved = auction("bids.csv --reserve 5");
  CHECK((reserved["value"] == 20 && reserved["reserve"] == 5 && reserved["winners"].size() == 1));
  const Json ranked = auction("bids.csv --top 2")["alternatives"];
  REQUIRE(ranked.size() == 2);
  CHECK((ranked[0]["value"] == 13 && ranked[1]["value"] == 12));
  CHECK(ranked[1]["winners"][1]["goods"] == Json{"a", "c"});
}

TEST_CASE("auction prints how it read the file, the winners and the unsold goods") {
  const Run run = run_beside_bids("coalix auction bids.csv --reserve 5 --payments vcg --top 2");
  CHECK((run.exit == 0 && run.err.empty()));
  CHECK_THAT(run.out, ContainsSubstring("Read bids.csv as CSV with columns 'bidder', 'value' and "
                                        "'bundle', 4 XOR bids: 3 goods, 3 bidders.\n"
                                        "The optimal allocation, with value 20:\n"
                                        "  10  Ada wins {a} with bid 0, and pays 5\n"
                                        "  10  unsold: {b, c}, at the reserve of 5 a good\n"
                                        "The revenue from VCG payments is 5.\n"
                                        "The best 2 allocations:\n"
                                        "  20  Ada wins {a} with bid 0\n"
                                        "  19  Ada wins {b} with bid 1\n"
                                        "Proved by "));
}

TEST_CASE("auction ends as solve does") {
  const auto [command, exit, status, message] =
      GENERATE(table<std::string, int, std::string, std::string>(
          {{"coalix auction two.txt", 0, "optimal", ""},
           {"coalix auction two.txt --payments vcg", 2, "error",
            "two.txt: line 5: bid 2 has the dummy"},
           {"coalix auction absent.txt", 2, "error", "absent.txt: cannot read it"},
           {"coalix auction - < dummy.txt", 2, "error", "give --format cats"},
           {"coalix auction dummy.txt --reserve -1", 2, "error",
            "--reserve takes a number of 0 or more"},
           {"coalix auction dummy.txt --minimize", 2, "error", "--minimize"},
           {"coalix auction", 2, "error", "FILE is required"},
           {"sleep 1 | coalix auction - --format cats --time-limit 0.01", 4, "time_limit",
            "while reading"}}));
  CAPTURE(command);
  const Run run = run_beside_bids(command + " --json");
  CHECK(run.exit == exit);
  CHECK(Json::parse(run.out)["status"] == status);
  CHECK(Json::parse(run.out).contains("winners"));
  CHECK_THAT(run.err, ContainsSubstring(message));
}

TEST_CASE("auction ends by SIGINT after Ctrl-C") {
  // InitialBound the pipe to write waits for the program, which catches signals by then.
  const Run run = shell(Folder(), R"(
      mkfifo bids.txt
      { kill -INT $$; sleep 1; } > bids.txt &
      exec coalix auction bids.txt --json)");
  CHECK(run.exit == -SIGINT);
  CHECK(Json::parse(run.out)["status"] == "interrupted");
}

TEST_CASE("auction's names cannot act on the terminal") {
  const Folder folder;
  folder.write("a.csv", "bidder,id,bundle,value\n\033a,\033b,\033c+d,5\nx,1,\033e+d,1\n");
  const Run run = shell(folder, "coalix auction a.csv --top 2");
  CHECK_THAT(run.out, ContainsSubstring(R"(\u001ba wins {\u001bc, d} with bid \u001bb)") &&
                          !ContainsSubstring("\033"));
}

}  // namespace
}  // namespace coalix::test
