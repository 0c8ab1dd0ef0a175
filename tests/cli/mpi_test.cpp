// coalix-mpi, under its launcher.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

/// A job that hangs is killed. The variables let Open MPI run as root, and on few cores.
Run launch(const Folder& folder, const std::string& job) {
  if (!std::filesystem::exists(COALIX_MPIEXEC)) SKIP("the launcher is not at hand");
  return shell(
      folder,
      "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
      "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_rmaps_base_oversubscribe=1 "
      "OMPI_MCA_hwloc_base_binding_policy=none timeout -s KILL 120 " COALIX_MPIEXEC " " +
          job);
}

Json without_seconds(const Run& run) {
  Json result = Json::parse(run.out);
  result.erase("seconds");
  return result;
}

constexpr const char* kWideBids = "coalix generate bundles -n 200 --bidders 400 -o bids.txt";

TEST_CASE("Several ranks print one process's result, once") {
  const std::string command =
      GENERATE("solve --generate team-skill -n 22", "solve --generate normal -n 24 --payoffs core",
               "auction bids.txt --gap 0.02", "solve missing.csv", "sell requests.csv --periods 3",
               "share --generate beta -n 9 --payoffs shapley");
  const Folder folder;
  REQUIRE(shell(folder, kWideBids).exit == 0);
  folder.write("requests.csv", "bundle,value,probability\nA,1,0.5\n");
  const Run one = shell(folder, "coalix " + command + " --json -o best.json");
  std::filesystem::remove(folder.path() / "best.json");
  const Run three = launch(folder, "-n 3 coalix-mpi " + command + " --json -o best.json");
  CHECK(three.exit == one.exit);
  CHECK(without_seconds(three) == without_seconds(one));
  CHECK(folder.list().size() == (one.exit == 2 ? 2 : 3));
}

TEST_CASE("A signal to any one rank ends all, with the nodes of all in the checkpoint") {
  const Folder folder;
  REQUIRE(shell(folder, kWideBids).exit == 0);
  const std::string command = "auction bids.txt --method prune --json";
  const Json whole = Json::parse(shell(folder, "coalix " + command).out);
  const std::string rank = "coalix-mpi " + command + " --checkpoint run --checkpoint-every 0";
  // The signal comes once the first save shows that the search is under way.
  folder.write("signalled",
               "(until [ -s run ]; do sleep 0.01; done; sleep 0.1; kill -TERM $$) & exec " + rank);
  const Run stopped = launch(folder, fmt::format("-n 2 {} : -n 1 sh signalled", rank));
  CHECK(stopped.exit == 130);
  CHECK(Json::parse(stopped.out)["status"] == "interrupted");
  CHECK_THAT(folder.read("run"), ContainsSubstring("wide/nodes"));
  CHECK(launch(folder, "-n 2 " + rank + " --time-limit 0.05").exit == 4);
  CHECK(Json::parse(launch(folder, "-n 2 " + rank).out)["winners"] == whole["winners"]);
}

TEST_CASE("A stop at a gap leaves the open nodes in the checkpoint") {
  const int ranks = GENERATE(1, 3);
  const Folder folder;
  REQUIRE(shell(folder, kWideBids).exit == 0);
  const Run run = launch(
      folder,
      fmt::format("-n {} coalix-mpi auction bids.txt --gap 0.02 --checkpoint run --json", ranks));
  CHECK(Json::parse(run.out)["status"] == "gap_limit");
  CHECK_THAT(folder.read("run"), ContainsSubstring("wide/nodes"));
}

TEST_CASE("What fails on one rank alone ends all, and the leader says what it was") {
  const Folder folder;
  folder.write("game.csv", "coalition,value\na,1\nb,2\n");
  folder.write("other.csv", "coalition,value\na,1\nb,3\n");
  const auto check = [&](const std::string& leader, const std::string& other, int exit,
                         const std::string& reason) {
    folder.write("other", other);
    const Run run =
        launch(folder, fmt::format("-n 1 coalix-mpi solve --json {} : -n 1 sh other", leader));
    CHECK(run.exit == exit);
    CHECK_THAT(Json::parse(run.out)["message"], ContainsSubstring(reason));
  };
  check("game.csv", "exec coalix-mpi solve missing.csv", 2, "on rank 1: missing.csv");
  check("game.csv", "exec coalix-mpi solve other.csv", 2, "rank 1 has read another game");
  check("missing.csv", "exec coalix-mpi solve --generate uniform -n 40", 2, "missing.csv");
  check("- --format csv", "exec coalix-mpi solve - --format csv", 2, "standard input");
  check("--generate uniform -n 22 --method dp",
        "exec coalix-mpi solve --generate uniform -n 22 --method prune", 1, "out of step");
  check(
      "--generate uniform -n 31 --method dp --device cpu",
      "ulimit -v 2000000; exec coalix-mpi solve --generate uniform -n 31 --method dp --device cpu",
      5, "for each rank");
}

}  // namespace
}  // namespace coalix::test
