// --checkpoint, run from a shell.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "model/dice.hpp"
#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

TEST_CASE("A run that is killed at 20 seeded moments ends with the same partition") {
  if (kSanitized) SKIP("it would not get far between the moments");
  const std::string game =
      GENERATE("integer-ties -n 25 --method dp", "uniform -n 29 --method prune");
  const std::string command = "coalix solve --json --device cpu --generate " + game;
  const Folder folder;
  const Json whole = Json::parse(shell(folder, command).out);
  const std::string saving = command + " --checkpoint run --checkpoint-every 0";
  detail::Dice dice(1);
  for (int kill = 0; kill < 20; ++kill) {
    const double moment = dice.between(0.03, 0.15) * whole["seconds"]["solve"].get<double>();
    const int exit = shell(folder, fmt::format("timeout -s KILL {} {}", moment, saving)).exit;
    REQUIRE((exit == 0 || exit == 128 + SIGKILL || exit == -SIGKILL));
  }
  CHECK(Json::parse(shell(folder, saving).out)["coalitions"] == whole["coalitions"]);
  CHECK(folder.list() == std::vector<std::string>{"run"});
}

TEST_CASE("SIGTERM or SIGHUP leaves a checkpoint, which a full disk does not harm") {
  const std::string signal = GENERATE("TERM", "HUP");
  const Folder folder;
  const std::string command =
      "coalix solve --generate ndcs -n 40 --method evolve --json --checkpoint run";
  const Run stopped = shell(folder, fmt::format("timeout -s {} 0.5 {}", signal, command));
  CHECK(Json::parse(stopped.out)["status"] == "interrupted");
  const std::string saved = folder.read("run");
  REQUIRE(!saved.empty());

  const Run full =
      shell(folder, "(ulimit -f 0; " + command +
                        " --time-limit 0.2 --checkpoint-every 0 --quiet) 2>&1 | head -1");
  const Json result = Json::parse(full.out);
  CHECK(result["status"] == "time_limit");
  CHECK(result["notes"][0] == "went on from the checkpoint run");
  CHECK_THAT(result["notes"][1], ContainsSubstring("the checkpoint was not brought up to date"));
  CHECK(folder.read("run") == saved);
  CHECK(folder.list() == std::vector<std::string>{"run"});
}

TEST_CASE("A checkpoint goes where a link points, and outlasts a run on another layout") {
  const Folder folder;
  const std::string command = "coalix solve --generate uniform -n 12 --checkpoint link";
  REQUIRE(shell(folder, "ln -s run link && " + command).exit == 0);
  REQUIRE(shell(folder, command + " --layout natural").exit == 0);
  CHECK_THAT(folder.read("run"),
             ContainsSubstring("game/1/solved") && ContainsSubstring("natural/1/solved"));
}

TEST_CASE("A checkpoint takes the place of no other file") {
  const Folder folder;
  const std::string game = "coalition,value\na,1\nb,2\n";
  folder.write("game.csv", game);
  folder.write("empty", "");
  const auto check = [&](const std::string& options, const std::string& reason) {
    const Run run = shell(folder, "coalix solve game.csv " + options);
    CHECK(run.exit == 2);
    CHECK_THAT(run.err, ContainsSubstring(reason));
  };
  check("--checkpoint game.csv", "it is no checkpoint");
  check("--checkpoint empty", "it is no checkpoint");
  check("--checkpoint .", "not a regular file");
  check("--checkpoint nowhere/run", "cannot write");
  check("--checkpoint ''", "empty");
  check("--checkpoint out.json -o ./out.json", "it is the checkpoint");
  check("--checkpoint-every 5", "requires --checkpoint");
  CHECK(folder.read("game.csv") == game);
  CHECK(folder.list().size() == 2);
  std::filesystem::create_symlink("nowhere/../loop", folder.path() / "loop");
  check("--checkpoint loop", "circle");
}

}  // namespace
}  // namespace coalix::test
