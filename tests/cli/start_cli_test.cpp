// --start and --gap, run from a shell.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

/// Greed takes the middle pair in both, and so misses the optimum.
struct StartFolder : Folder {
  StartFolder() {
    write("game.csv", "coalition,value\n=a,0\nb,0\nc,0\nd,0\n\"=a,b\",4\n\"b,c\",5\n\"c,d\",4\n");
    write("bids.csv", "bidder,bundle,value\n=Ada,\"a,b\",4\nBen,\"b,c\",5\nCleo,\"c,d\",4\n");
  }
};

TEST_CASE("A run goes on from whatever -o wrote, even with no time") {
  const std::string command = GENERATE("coalix solve game.csv", "coalix auction bids.csv");
  const std::string file = GENERATE("best.json", "best.csv");
  const StartFolder folder;
  REQUIRE(shell(folder, command + " -o " + file).exit == 0);
  const Run run = shell(folder, command + " --method mip --time-limit 0 --json --start " + file);
  CHECK(Json::parse(run.out)["value"] == 8);
  CHECK_THAT(shell(folder, command + " --start " + file + " -o " + file).err,
             ContainsSubstring("it is the input"));
}

TEST_CASE("A start may be typed, or saved by a spreadsheet") {
  const StartFolder folder;
  folder.write("plan.csv", "Plan\nCoalition;Agent\nred;=a\nblue;c\n\nRed;b\nblue;d\n");
  const Run run =
      shell(folder, "coalix solve game.csv --method mip --time-limit 0 --json --start plan.csv");
  CHECK(Json::parse(run.out)["value"] == 8);
}

TEST_CASE("A start that does not fit is an error that says why") {
  const StartFolder folder;
  const auto check = [&](const std::string& command, const char* start, const std::string& reason) {
    folder.write("start", start);
    const Run run = shell(folder, "coalix " + command + " --start start");
    CHECK(run.exit == 2);
    CHECK_THAT(run.err, ContainsSubstring(reason));
  };
  check("solve game.csv", "agent,coalition\nz,0\n", "'z', who is not in the game");
  check("solve game.csv", "agent,coalition\nb,\n", "line 2");
  check("solve game.csv", "bidder,bid\nBen,3\n", "columns agent and coalition");
  check("solve game.csv", R"({"status": "optimal", "winners": []})", "an auction's result");
  check("solve game.csv", R"({"status": "time_limit", "coalitions": null})", "holds no answer");
  check("auction bids.csv", "bidder,bid\nZoe,3\n", "the bidder 'Zoe'");
  check("auction bids.csv", "bidder,bid,goods\nBen,3,{d}\n", "no such bid");
}

TEST_CASE("A run that ends by its gap exits with 4, and verify accepts its result") {
  const StartFolder folder;
  const Run run = shell(folder, "coalix auction bids.csv --method mip --gap 1 --json -o near.json");
  const Json result = Json::parse(run.out);
  CHECK((run.exit == 4 && result["status"] == "gap_limit"));
  CHECK((result["value"] == 5 && result["bound"] == 9 && result["gap"] == 0.8));
  CHECK_THAT(shell(folder, "coalix verify --auction bids.csv near.json").out,
             ContainsSubstring("is valid"));
}

}  // namespace
}  // namespace coalix::test
