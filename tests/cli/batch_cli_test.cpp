// `coalix solve --batch`.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using detail::kForbidden;
using Json = nlohmann::json;

Run run_on(std::string_view shape, const Values& values, const std::string& flags = "") {
  const Folder folder;
  folder.write("games.npy", npy_file("<f8", shape, bytes_of(values)));
  return shell(folder, "coalix solve --batch games.npy " + flags);
}

TEST_CASE("A batch on the command line prints a line for each game") {
  const Run run = run_on("(2, 4)", {0, 2, 3, 4, 0, 1, 1, 2.5}, "--names Ada,Ben");
  CHECK(run.exit == 0);
  CHECK(run.out ==
        R"({"game":0,"status":"optimal","value":5,"coalitions":[{"members":["Ada"],"value":2},)"
        R"({"members":["Ben"],"value":3}]})"
        "\n"
        R"({"game":1,"status":"optimal","value":2.5,"coalitions":[{"members":["Ada","Ben"],)"
        R"("value":2.5}]})"
        "\n");
  CHECK_THAT(run.err, ContainsSubstring("read games.npy as "));
  CHECK(run_on("(0, 4)", {}).exit == 0);
}

TEST_CASE("A batch on the command line takes costs, other orders and any name") {
  const Run run = run_on("(1, 7)", {5, 5, 5, 9, 1e-7, 9, 20},
                         R"(--order size --minimize --quiet --names 'a\,é,c')");
  const Json line = Json::parse(run.out);
  CHECK(line["value"] == 5 + 1e-7);
  CHECK(line["coalitions"][0] == Json{{"members", {"a\\", "c"}}, {"value", 1e-7}});
  CHECK(line["coalitions"][1]["members"][0] == "é");
  CHECK(run.err.empty());
}

TEST_CASE("A batch on the command line goes on after a game with no partition") {
  const Run run = run_on("(2, 2)", {0, kForbidden, 0, 7});
  CHECK(run.exit == 3);
  CHECK_THAT(run.out, ContainsSubstring(
                          R"({"game":0,"status":"infeasible","value":null,"coalitions":[]})") &&
                          ContainsSubstring(R"({"game":1,"status":"optimal","value":7,)"));
}

TEST_CASE("A batch on the command line counts games across chunks") {
  Values values(2UL * 66'000, 1);
  values.back() = 8;
  const Run run = run_on("(66000, 2)", values);
  CHECK(std::ranges::count(run.out, '\n') == 66'000);
  CHECK_THAT(run.out.substr(run.out.rfind("{\"game\"")),
             ContainsSubstring(":65999,") && EndsWith("\"value\":8}]}\n"));
  values.back() = std::nan("");
  const Run refused = run_on("(66000, 2)", values, "--names Ada");
  CHECK(refused.exit == 2);
  CHECK_THAT(refused.err, ContainsSubstring("games.npy: game 65999: the value of {Ada} is NaN"));
}

TEST_CASE("A batch on the command line ends with the limit that it reached") {
  const Run late = run_on("(1, 2)", {0, 1}, "--time-limit 1e-9");
  CHECK((late.exit == 4 && Json::parse(late.out)["status"] == "time_limit"));
  if (has_gpu()) return;
  const Run absent = run_on("(1, 2)", {0, 1}, "--device gpu");
  CHECK((absent.exit == 5 && Json::parse(absent.out)["status"] == "no_device"));
}

}  // namespace
}  // namespace coalix::test
