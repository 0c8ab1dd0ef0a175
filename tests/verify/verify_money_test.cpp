// The checker of payoffs and payments, on true results and on results that were tampered with.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

/// Any two of the first three would leave the third for 100, and all three make 120.
constexpr std::string_view kMajority =
    "coalition,value\na,10\nb,10\nc,10\nd,5\na+b,100\na+c,100\nb+c,100\na+b+c,120\n";

/// Under VCG, Ada pays 2 and Ben 4, which Cleo would outbid.
constexpr std::string_view kLocalBids = "bidder,bundle,value\nAda,a,6\nBen,b,8\nCleo,a+b,10\n";

/// Solves a file with these options, replaces keys of the result or removes them by null, and
/// verifies that.
Run verify_after(std::string_view file, const std::string& solving, const std::string& patch,
                 const std::string& verifying = "") {
  const Folder folder;
  folder.write("a.csv", file);
  Json result = Json::parse(shell(folder, fmt::format("coalix {} a.csv --json", solving)).out);
  result.merge_patch(Json::parse("{" + patch + "}"));
  folder.write("result.json", result.dump());
  return shell(folder, "coalix verify a.csv result.json " + verifying);
}

TEST_CASE("verify proves payoffs by the rule that the result names") {
  const auto [rule, patch, exit, message] =
      GENERATE(table<std::string, std::string, int, std::string>({
          {"core", "", 0, "No coalition would gain more than 20 by leaving"},
          {"shapley", "", 0, "Its payoffs are the Shapley values"},
          {"core", R"("payoffs": {"a": 41, "d": 4})", 6, "add up to 121, not to its own 120"},
          {"core", R"("payoffs": {"a": 5, "b": 75})", 6, "worse than the 10 that she has alone"},
          {"core", R"("payoffs": {"a": 41, "b": 39, "c": 40}, "blocking": {"members": ["a", "b"]})",
           6, "the most is 21, for {b, c}"},
          {"core", R"("epsilon": 0, "stable": true, "blocking": null)", 6, "the most is 20"},
          {"core", R"("epsilon": 30)", 6, "would gain 30 by leaving, but that is 20"},
          {"core", R"("stable": true)", 6, "do not go together"},
          {"core", R"("payoffs": null)", 6, "has no payoffs, though they exist"},
          {"shapley", R"("payoffs": {"a": 41, "b": 39})", 6, "her Shapley value is 40"},
          {"shapley", R"("payoffs": {"d": null})", 6, "leave out {d}"},
          {"shapley", R"("payoff_rule": "lottery")", 2, "payoff_rule"},
      }));
  CAPTURE(rule, patch);
  const Run run = verify_after(kMajority, "solve --payoffs " + rule, patch);
  CHECK(run.exit == exit);
  CHECK_THAT(run.out + run.err, ContainsSubstring(message));
}

TEST_CASE("A large coalition hides no error in a small one's payoffs") {
  const std::string_view game = "coalition,value\na,0\nb,0\na+b,2e15\nc,0\nd,0\nc+d,3\n";
  CHECK(verify_after(game, "solve --payoffs shapley", "").exit == 0);
  CHECK(verify_after(game, "solve --payoffs shapley", R"("payoffs": {"c": 3, "d": 0})").exit == 6);
}

TEST_CASE("verify agrees that there are no payoffs, where that is so") {
  const std::string_view unequal = "coalition,value\na,2\nb,3\na+b,4\n";
  for (const Run& run :
       {verify_after(unequal, "solve --payoffs core --max-coalitions 1", "", "--max-coalitions 1"),
        verify_after("coalition,value\na+b,4\n", "solve --payoffs shapley", "")}) {
    CHECK(run.exit == 0);
    CHECK_THAT(run.out, ContainsSubstring("there are no such payoffs"));
  }
}

TEST_CASE("verify proves payments by the rule that the result names") {
  const auto [rule, ada, ben, exit, message] =
      GENERATE(table<std::string, int, int, int, std::string>({
          {"vcg", 2, 4, 0, "Its payments are the VCG payments"},
          {"vcg", 0, 0, 6, "'Ada' pays 2 less than her VCG payment"},
          {"vcg", 2, 5, 6, "'Ben' pays 1 more than her VCG payment"},
          {"core", 4, 6, 0, "No group of bidders would outbid its payments"},
          {"core", 0, 0, 6, "would offer the seller 10 more"},
          {"core", 2, 4, 6, "not in the core"},
          {"core", 6, 8, 6, "more than the core asks of her"},
      }));
  CAPTURE(rule, ada, ben);
  const std::string patch = fmt::format(
      R"("winners": [{{"bidder": "Ada", "bid": "0", "goods": ["a"], "payment": {}}},
                     {{"bidder": "Ben", "bid": "1", "goods": ["b"], "payment": {}}}], "revenue": {})",
      ada, ben, ada + ben);
  const Run run = verify_after(kLocalBids, "auction --payments " + rule, patch, "--auction");
  CHECK(run.exit == exit);
  CHECK_THAT(run.out, ContainsSubstring(message));
}

TEST_CASE("Payoffs and payments that were solved for pass, whatever the game") {
  const std::string seeds = kSanitized ? "seeds=1" : "seeds='1 2 3'";
  const Run run = shell(Folder(), seeds + R"(; set -e
    for seed in $seeds; do
      for rule in core shapley; do
        for game in "ndcs --minimize" "trucks --max-size 4" "integer-ties --min-size 2" beta; do
          set -- --generate $game -n 9 --seed $seed
          coalix solve "$@" --payoffs $rule --json | coalix verify "$@" - --quiet
        done
      done
      for rule in vcg core; do
        for file in "bundles -o a.txt" "xor -o a.txt" "synergies -o a.npy"; do
          coalix generate $file -n 7 --bidders 9 --seed $seed
          set -- ${file##* } --reserve 0.$seed
          coalix auction "$@" --payments $rule --top 3 --json | coalix verify --auction "$@" -
        done
      done
    done)");
  INFO(run.out << run.err);
  CHECK(run.exit == 0);
}

TEST_CASE("Payments that are past the checker's limits are unproved") {
  std::string bids = "bidder,bundle,value\n";
  for (int good = 0; good < 60; ++good) {
    bids += fmt::format("x{0},g{0},5\ny{0},g{0}+g{1},7\n", good, (good + 1) % 60);
  }
  const Run run = verify_after(bids, "auction --payments vcg", "", "--auction");
  CHECK(run.exit == 4);
  CHECK_THAT(run.out, ContainsSubstring("solving the auction again without each winner"));
}

TEST_CASE("Results of 0.1.0, which name no rule, get the checks that they had") {
  const Folder folder;
  folder.write("game.csv", kMajority);
  folder.write("bids.csv", kLocalBids);
  folder.write("game.json",
               R"({"status":"optimal","sense":"maximize","value":125,"bound":125,"agents":4,
      "coalitions":[{"members":["a","b","c"],"value":120,"line":9},{"members":["d"],"value":5,"line":5}],
      "method":"dp","device":"cpu","layout":"tiled","seconds":{"read":0.01,"solve":0.01,"upload":0.0},
      "payoffs":{"a":44,"b":44,"c":44,"d":-7.000000000000002},"epsilon":12.000000000000002,
      "stable":false,"blocking":{"members":["d"],"value":5,"line":5}})");
  folder.write("bids.json",
               R"({"status":"optimal","sense":"maximize","value":14,"bound":14,"agents":2,
      "winners":[{"bidder":"Ada","bid":"0","goods":["a"],"value":6,"payment":2},
                 {"bidder":"Ben","bid":"1","goods":["b"],"value":8,"payment":4}],
      "method":"prune","device":"cpu","layout":null,"seconds":{"read":0.01,"solve":0.01,"upload":0.0},
      "revenue":6,"prices":{"a":6,"b":8}})");
  CHECK(shell(folder, "coalix verify game.csv game.json").exit == 0);
  CHECK(shell(folder, "coalix verify --auction bids.csv bids.json").exit == 0);
  CHECK(shell(folder, "sed s/14/15/g bids.json | coalix verify --auction bids.csv -").exit == 6);
}

}  // namespace
}  // namespace coalix::test
