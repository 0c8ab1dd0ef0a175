// Rules, runners-up and payoffs, run from a shell.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

/// Its partitions are worth 7 ({Ada, Cy} {Lee, Ben}), 6 (all alone), 5, 4 and 2 (all together).
constexpr std::string_view kTrio =
    "coalition;value\nAda;2\n'Lee, Ben';3\nCy;1\nAda,'Lee, Ben';4\nAda,Cy;4\n'Lee, Ben',Cy;2\n"
    "Ada,'Lee, Ben',Cy;2\n";

Run run_beside_files(const std::string& command) {
  const Folder folder;
  folder.write("trio.csv", kTrio);
  folder.write("path.edges", "source,target\nAda,\"Lee, Ben\"\n\"Lee, Ben\",Cy\n");
  folder.write("short.edges", "Ada;Lee, Ben;0\n");
  folder.write("stranger.edges", "Ada Cy\nCy Zed\n");
  folder.write("roles.csv", "Staff\r\nRole ;Who\r\nLead;Cy\r\n;Lee, Ben\r\nlead;Ada\r\n");
  folder.write("long.csv", "who,role\nAda,lead\nCy,x,lead\n");
  folder.write("some.csv", "who,role\nAda,lead\nCy,lead\n");
  folder.write("squares.txt", "0 1 1 4 1 4 4 9");
  folder.write("majority.txt", "0 0 0 6 0 6 6 6");
  folder.write("routes.spp", "2 3\n2 1 1\n3 1 2\n4 2 1 2\n");
  return shell(folder, command);
}

Json solved(const std::string& arguments) {
  return Json::parse(run_beside_files("coalix solve --json " + arguments).out);
}

TEST_CASE("A quota that cannot be read or met gets a message that names the cause") {
  for (const auto& [rules, cause] :
       {std::pair{"--quota role=lead:1..", "go together"},
        {"--attributes roles.csv --quota role=lead:2", "COLUMN=VALUE:MIN..MAX"},
        {"--attributes roles.csv --quota role=lead:2..1", "MIN above its MAX"},
        {"--attributes long.csv --quota role=lead:..1", "line 3 of --attributes has more cells"},
        {"--attributes roles.csv --quota job=lead:1..", "has no column 'job'"},
        {"--attributes roles.csv --quota role=laed:1..", "nobody whose 'role' is 'laed'"},
        {"--attributes some.csv --quota role=lead:1..", "no row for {Lee, Ben}"},
        {"--attributes roles.csv --quota role=lead:3..", "the quota role=lead:3.. counts 2 agents"},
        {"--attributes roles.csv --quota role=lead:1.. -o roles.csv", "roles.csv"}}) {
    const Run run = run_beside_files(std::string("coalix solve trio.csv ") + rules);
    CHECK(run.exit != 0);
    CHECK_THAT(run.err, ContainsSubstring(cause));
  }
}

TEST_CASE("solve follows each rule, and verify proves the result under it") {
  for (const auto& [rules, value] : {std::pair{"--min-size 2", 2},
                                     {"--attributes roles.csv --quota role=lead:..1", 6},
                                     {"--min-coalitions 3", 6},
                                     {"--max-coalitions 1", 2},
                                     {R"(--together 'Ada,"Lee, Ben"')", 5},
                                     {R"(--together Ada,Cy --together 'Cy, "Lee, Ben"')", 2},
                                     {"--apart Ada,Cy", 6},
                                     {"--connected path.edges", 6},
                                     {"--apart Ada,Cy --max-coalitions 2", 5}}) {
    const Run run = run_beside_files(fmt::format(
        "coalix solve {0} trio.csv --json | coalix verify trio.csv - {0} --json", rules));
    CAPTURE(rules, run.out, run.err);
    CHECK((run.exit == 0 && Json::parse(run.out)["value"] == value));
  }
}

TEST_CASE("verify names the rule that a result breaks") {
  for (const auto& [rules, message] :
       {std::pair{"--min-size 2", "{Lee, Ben} has 1 member, and --min-size is 2"},
        {"--min-coalitions 3", "it has 2 coalitions, and --min-coalitions is 3"},
        {"--max-coalitions 1", "it has 2 coalitions, and --max-coalitions is 1"},
        {R"(--together Ada,Cy --together 'Cy,"Lee, Ben"')", "has 'Cy' without 'Lee, Ben'"},
        {R"(--apart Cy,Ada --apart 'Cy,"Lee, Ben"')", "has both 'Ada' and 'Cy', against --apart"},
        {"--connected path.edges", "{Ada, Cy} has no path from 'Ada' to 'Cy'"}}) {
    const Run run = run_beside_files(
        fmt::format("coalix solve trio.csv --json | coalix verify {} trio.csv -", rules));
    CHECK(run.exit == 6);
    CHECK_THAT(run.out, ContainsSubstring(message));
  }
}

TEST_CASE("A fault in a rule is not blamed on the game's file") {
  for (const auto& [arguments, message] :
       {std::pair{"--together Ada,cy",
                  "--together names 'cy', who is not in the game; did you mean 'Cy'?"},
        {"--apart Ada,Ada", "--apart names 'Ada' twice"},
        {"--apart 'Ada Cy'", "--apart takes two names or more"},
        {"--connected stranger.edges",
         "--connected stranger.edges: line 2: 'Cy Zed' names 'Zed', who is not in the game"},
        {"--connected absent.edges", "--connected absent.edges: cannot read it"},
        {"--min-coalitions 0", "--min-coalitions takes a whole number of 1 or more"},
        {"--top 10001", "--top takes at most 10000"},
        {"--payoffs fair", "--payoffs takes one of core, nucleolus, shapley"}}) {
    const Run run = run_beside_files(fmt::format("coalix solve trio.csv {}", arguments));
    CHECK(run.exit == 2);
    CHECK_THAT(run.err, ContainsSubstring(fmt::format("error: {}", message)));
  }
}

TEST_CASE("The option --connected notes weights, and agents without edges") {
  const std::string command = "coalix solve trio.csv --connected short.edges";
  CHECK_THAT(run_beside_files(command).err, ContainsSubstring("whatever its weight") &&
                                                ContainsSubstring("must stay alone: {Cy}"));
  CHECK(run_beside_files(command + " --quiet").err.empty());
  CHECK_THAT(run_beside_files("coalix solve trio.csv --connected -").err,
             ContainsSubstring("must stay alone: {Ada, Lee, Ben, Cy}"));
}

TEST_CASE("A set partitioning problem is minimised without being asked") {
  const Json result = solved("routes.spp");
  CHECK((result["sense"] == "minimize" && result["value"] == 4));
  const std::string verify =
      "echo '{{{} \"status\": \"optimal\", \"coalitions\": [{{\"members\": "
      "[\"1\", \"2\"]}}]}}' | coalix verify routes.spp -";
  CHECK(run_beside_files(fmt::format(fmt::runtime(verify), "")).exit == 0);
  CHECK_THAT(run_beside_files(fmt::format(fmt::runtime(verify), R"("sense": "maximize",)")).err,
             ContainsSubstring("routes.spp holds costs"));
  const Run race = run_beside_files(
      "coalix bench routes.spp --device cpu --layouts tiled --repeats 1 >&2; cat */bench.json");
  CHECK(Json::parse(race.out)["measurements"].at(0)["optimum"] == 4);
}

TEST_CASE("The option --top prints the best partitions in order") {
  const Json result = solved("trio.csv --top 2");
  REQUIRE(result["alternatives"].size() == 2);
  CHECK(result["alternatives"][0] == Json{{"value", 7}, {"coalitions", result["coalitions"]}});
  CHECK(result["alternatives"][1]["value"] == 6);
  CHECK_THAT(run_beside_files("coalix solve trio.csv --top 9").out,
             ContainsSubstring("The best 5 partitions, and there are no more:\n"
                               "  7  {Ada, Cy} {Lee, Ben}\n  6  {Ada} {Lee, Ben} {Cy}\n"));
}

TEST_CASE("The option --payoffs prints the shares, and whether the outcome is stable") {
  const Json shapley = solved("trio.csv --payoffs shapley");
  REQUIRE(shapley["payoffs"] == Json{{"Ada", 2.5}, {"Lee, Ben", 3}, {"Cy", 1.5}});
  CHECK_FALSE(shapley.contains("epsilon"));

  CHECK_THAT(run_beside_files("coalix solve squares.txt --payoffs core").out,
             ContainsSubstring("What each agent gets, by the least core:\n  3  0 (alone 1)\n  3  1 "
                               "(alone 1)\n  3  2 (alone 1)\n"
                               "The outcome is stable: no coalition would gain by leaving. "
                               "Epsilon is -2.\n"));
  CHECK_THAT(run_beside_files("coalix solve majority.txt --payoffs core").out,
             ContainsSubstring("is not stable: {") && ContainsSubstring("would gain 2 by leaving"));
  const Json majority = solved("majority.txt --payoffs core");
  CHECK((majority["stable"] == false && majority["blocking"]["members"].size() == 2));
  const Json unbounded = solved("squares.txt --min-size 3 --payoffs core");
  CHECK((unbounded["stable"] == true && unbounded.at("epsilon").is_null()));
}

TEST_CASE("A list of thousands of agents is solved, printed and verified") {
  constexpr int kAgents = 5000;
  std::string text = "coalition,value\n";
  for (int i = 0; i < kAgents; ++i) text += fmt::format("a{0},1\na{0}+a{1},3\n", i, i ^ 1);
  const Folder folder;
  folder.write("a.csv", text);
  folder.write("a.edges", "a4999 a4998\na0 a1\na0 a4999\n");
  const Run run = shell(folder,
                        "coalix solve a.csv --connected a.edges --json > a.json && "
                        "coalix verify a.csv a.json --connected a.edges");
  CHECK_THAT(run.out, ContainsSubstring("4998 allowed coalitions, with value 5002"));
  CHECK((run.exit == 0 || run.exit == 4));
}

TEST_CASE("What was asked for and not reached is null") {
  const Json result = solved("--generate uniform -n 50 --method dp --top 2 --payoffs core");
  for (const char* key : {"alternatives", "payoffs", "epsilon", "stable", "blocking"}) {
    CHECK(result.at(key).is_null());
  }
}

}  // namespace
}  // namespace coalix::test
