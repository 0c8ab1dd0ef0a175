// The program, run from a shell.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/threads.hpp"
#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

constexpr std::string_view kTeams = "coalition,value\nAda,2\nBen,3\n\"Ada,Ben\",4\n";

TEST_CASE("solve prints how it read the file, and the partition") {
  const Folder folder;
  folder.write("teams.csv", kTeams);
  const Run run = shell(folder, "coalix solve teams.csv");
  CHECK(run.exit == 0);
  CHECK(run.err.empty());
  CHECK_THAT(
      run.out,
      ContainsSubstring(
          "Read teams.csv as CSV with columns 'coalition' and 'value', all 3 coalitions listed: 2 "
          "agents.\n"
          "The optimal partition, with value 5:\n  2  {Ada}\n  3  {Ben}\nProved by dp on the CPU"));
}

TEST_CASE("solve --json prints one object") {
  const Folder folder;
  folder.write("teams.csv", kTeams);
  Json result = Json::parse(shell(folder, "coalix solve teams.csv --minimize --json").out);
  CHECK(result["seconds"].contains("read"));
  CHECK(result["seconds"].contains("solve"));
  result.erase("seconds");
  result.erase("input");
  CHECK(result == Json::parse(R"({"status": "optimal", "sense": "minimize", "value": 4, "bound": 4,
      "gap": 0,
      "agents": 2, "coalitions": [{"members": ["Ada", "Ben"], "value": 4, "line": 4}],
      "method": "dp", "device": "cpu", "layout": "tiled", "notes": []})"));
}

TEST_CASE("solve --layout runs the DP on that layout") {
  const Json result = Json::parse(
      shell(Folder(), "echo 0 2 3 4 | coalix solve - --format text --layout cardinality --json")
          .out);
  CHECK((result["value"] == 5 && result["method"] == "dp" && result["layout"] == "cardinality"));
}

TEST_CASE("Each ending has its status, exit code and message") {
  const auto [command, exit, status,
              message] = GENERATE(table<std::string, int, std::string, std::string>({
      {"echo 0 -inf 1 -inf | coalix solve - --format text", 3, "infeasible", "no partition"},
      {"coalix solve --generate uniform -n 14 --time-limit 0", 4, "time_limit", "time limit"},
      {"sleep 1 | coalix solve - --format text --time-limit 0.01", 4, "time_limit",
       "while reading"},
      {"coalix solve --generate uniform -n 50", 5, "memory_limit", "needs 1.5 PiB"},
      {"CUDA_VISIBLE_DEVICES= coalix solve --generate uniform -n 4 --device gpu", 5, "no_device",
       "cannot use a GPU"},
      {"coalix solve absent.npy", 2, "error", "absent.npy: cannot read it: No such file"},
      {"coalix solve . --format csv", 2, "error", "Is a directory"},
      {"echo x > a.xlsx; coalix solve a.xlsx", 2, "error", "this is no workbook"},
      {"echo 0 1 | coalix solve -", 2, "error", "--format"},
      {"echo 0 1 1 inf > a.txt; coalix solve a.txt", 2, "error",
       "a.txt: the value of {0, 1} is inf"},
      {"coalix solve", 2, "error", "takes one game"},
      {"coalix solve --generate uniform", 2, "error", "needs -n"},
      {"coalix solve --generate unifrom -n 3", 2, "error", "choose one of uniform"},
      {"coalix solve --generate uniform -n 3 --seed -1", 2, "error", "--seed"},
      {"coalix solve --generate uniform -n 3 --order size", 2, "error", "only to files"},
      {"coalix solve a.txt --device tpu", 2, "error", "auto, cpu, gpu"},
      {"coalix solve a.txt --time-limit nan", 2, "error", "--time-limit"},
      {"coalix solve a.txt --threads 5000", 2, "error", "--threads takes at most 1024"},
      {"coalix solve a.txt --layout texture --device cpu", 2, "error", "texture needs a GPU"},
      {"coalix solve a.npy --batch --top 2", 2, "error", "--top does not go with --batch"},
      {"coalix solve a.npy --batch --apart a,b", 2, "error", "--apart does not go with --batch"},
      {"coalix solve a.npy --batch --method prune", 2, "error", "leave out --method prune"},
      {"coalix solve a.npy --batch --format csv", 2, "error", "--batch reads only .npy"},
      {"coalix solve a.txt --fast", 2, "error", "--fast"},
  }));
  CAPTURE(command);
  const Run run = shell(Folder(), command + " --json");
  const Json result = Json::parse(run.out);
  CHECK(run.exit == exit);
  CHECK(result["status"] == status);
  CHECK_THAT(result["message"], ContainsSubstring(message));
  CHECK_THAT(run.err, ContainsSubstring(message));
}

TEST_CASE("Ctrl-C prints the best partition so far, and ends the program by SIGINT") {
  // The note on the empty coalition's value says that reading is over.
  const Run run = shell(Folder(), R"(
      printf '\1' > a.raw; head -c 67108863 /dev/urandom | tr '\200-\377' '\0-\177' >> a.raw
      mkfifo notes
      { read -r note; kill -INT $$; cat; } < notes >&2 &
      exec coalix solve a.raw --format raw --dtype int32 --method dp --device cpu --threads 1 --json \
        2> notes)");
  CHECK(run.exit == -SIGINT);
  const Json result = Json::parse(run.out);
  CHECK(result["status"] == "interrupted");
  CHECK(result["value"] > 0);
  CHECK_FALSE(result["coalitions"].empty());
}

TEST_CASE("A generated file is the game that --generate solves") {
  const std::string name = GENERATE("a.npy", "a.txt", "a.csv");
  const Folder folder;
  const Run wrote = shell(folder, "coalix generate planted -n 10 --seed 010 -o " + name);
  const Json from_file = Json::parse(shell(folder, "coalix solve --json " + name).out);
  const Json direct =
      Json::parse(shell(folder, "coalix solve --json --generate planted -n 10 --seed 10").out);
  CHECK(folder.list() == std::vector{name});
  CHECK(from_file["value"] == direct["value"]);
  CHECK_THAT(wrote.out,
             ContainsSubstring(fmt::format("optimum is {}.", direct["value"].get<double>())));
}

TEST_CASE("Output that cannot be written is an error") {
  const Folder folder;
  CHECK(shell(folder, "coalix generate uniform -n 3 -o a.pdf").exit == 2);
  CHECK(shell(folder, "coalix generate uniform -n 3 -o no/a.npy").exit == 2);
  CHECK(shell(folder, "trap '' XFSZ; ulimit -f 8; coalix generate uniform -n 16 -o a.npy").exit ==
        2);
  CHECK(shell(folder, "coalix solve --generate uniform -n 3 > /dev/full").exit == 1);
  CHECK(folder.list().empty());
}

TEST_CASE("No command writes over a file that it reads, by any name") {
  const std::string command = GENERATE("coalix bench race/bench.csv -o race",
                                       "cd race; coalix bench ./bench.csv -o ../race/",
                                       "ln -s race/bench.csv a.csv; coalix bench a.csv -o race",
                                       "ln -s race there; coalix bench race/bench.csv -o there",
                                       "coalix bench - --format csv -o race < race/bench.csv");
  CAPTURE(command);
  const Folder folder;
  std::filesystem::create_directory(folder.path() / "race");
  folder.write("race/bench.csv", kTeams);
  const Run run = shell(folder, command);
  CHECK(run.exit == 2);
  CHECK_THAT(run.err, ContainsSubstring("bench.csv"));
  CHECK(folder.read("race/bench.csv") == kTeams);
}

TEST_CASE("A mapped file that shrinks or changes during a solve is bad input") {
  const std::string change = GENERATE(": > a.raw", "printf 1234 | dd of=a.raw seek=9 conv=notrunc");
  CAPTURE(change);
  // The note on the empty coalition's value says that reading is over.
  const Run run = shell(Folder(), fmt::format(R"(
      printf '\1' > a.raw; head -c 33554431 /dev/urandom | tr '\200-\377' '\0-\177' >> a.raw
      touch -d yesterday a.raw; mkfifo notes
      {{ read -r note; kill -STOP $$; {}; kill -CONT $$; cat; }} < notes >&2 &
      exec coalix solve a.raw --format raw --dtype int32 --method dp --device cpu --json 2> notes)",
                                              change));
  CHECK(run.exit == 2);
  CHECK_THAT(Json::parse(run.out)["message"], ContainsSubstring("a.raw: the file changed"));
}

TEST_CASE("Notes reach the JSON, even with --quiet and after an error") {
  const Folder folder;
  folder.write("a.csv", "coalition,value\na+b,1\na+b,2\n");
  const std::string solve = "coalix solve a.csv --payoffs shapley --json";
  const Run loud = shell(folder, solve);
  const Json notes = Json::parse(loud.out)["notes"];
  REQUIRE(notes.size() == 2);
  CHECK(loud.err == fmt::format("note: {}\nnote: {}\n", notes[0].get<std::string>(),
                                notes[1].get<std::string>()));
  CHECK(Json::parse(shell(folder, solve + " --quiet").out)["notes"] == notes);
  CHECK(Json::parse(shell(folder, solve + " --apart a,z").out)["notes"] == Json::array({notes[0]}));
  const Run check = shell(folder, solve + " | coalix verify a.csv - --json");
  CHECK(Json::parse(check.out)["notes"] == Json::array({notes[0]}));
}

TEST_CASE("A GPU that can run none of the kernels leaves the work to the CPU", "[gpu]") {
  skip_without_gpu();
  // Together, these make the driver refuse both machine code and PTX.
  const std::string solve =
      "CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 coalix solve --generate uniform -n 24 "
      "--method dp --json";
  const Json automatic = Json::parse(shell(Folder(), solve).out);
  CHECK((automatic["status"] == "optimal" && automatic["device"] == "cpu"));
  CHECK(Json::parse(shell(Folder(), solve + " --device gpu").out)["status"] == "no_device");
}

// Some of these limits hold 16-bit scores and no wider, whatever the program itself takes.
TEST_CASE("If near-ties defeat the only scores that fit, auto goes back to pruning") {
  if (kSanitized) SKIP("the sanitizers need more address space");
  if (detail::default_threads() > 4) SKIP("so many cores go straight to the DP");
  const Folder folder;
  bool proved = false;
  for (const int mebibytes : {46, 48, 50, 52, 54, 56, 58, 60, 256}) {
    const Run run =
        shell(folder,
              fmt::format(
                  "ulimit -v {}; coalix solve --generate even-size -n 23 --device cpu --threads 1",
                  mebibytes << 10));
    CHECK_THAT(run.err, !ContainsSubstring("near-ties"));
    proved = proved || run.exit == 0;
  }
  CHECK(proved);
}

TEST_CASE("Names cannot act on the terminal") {
  const Folder folder;
  folder.write("a.csv", "coalition,value\n\"\033c\u202E,\u009Bb\",1\n\"\033c\u202E,\u009Bb\",2\n");
  const Run text = shell(folder, "coalix solve a.csv");
  CHECK_THAT(text.out, ContainsSubstring("{\\u001bc\\u202e, \\u009bb}"));
  CHECK_THAT(text.err, ContainsSubstring("{\\u001bc\\u202e, \\u009bb}"));
  const Run json = shell(folder, "coalix solve a.csv --json --quiet");
  CHECK(Json::parse(json.out)["coalitions"][0]["members"][1] == "\u009Bb");
  CHECK_THAT(json.out, !ContainsSubstring("\u009B"));
  CHECK(json.err.empty());
}

TEST_CASE("info and each --help say what there is") {
  const Folder folder;
  CHECK_THAT(shell(folder, "coalix info").out, ContainsSubstring("largest n") &&
                                                   ContainsSubstring("trucks") &&
                                                   ContainsSubstring("synergies"));
  const Json info = Json::parse(shell(folder, "coalix info --json").out);
  CHECK(info["version"] == version());
  CHECK(info["gpu"]["available"] == has_gpu());
  for (const std::string command : {"", "solve", "share", "auction", "sell", "verify",
                                    "verify --auction", "generate", "bench", "info"}) {
    const Run help = shell(folder, fmt::format("coalix {} --help", command));
    CHECK(help.exit == 0);
    CHECK_THAT(help.out,
               ContainsSubstring("Example") && ContainsSubstring("\n  coalix " + command));
  }
}

void check_field(const Run& run, const std::string& field, const std::string& expected,
                 double tolerance) {
  const Json result = Json::parse(run.out);
  if (field == "alternatives") {
    std::vector<double> values;
    for (const Json& alternative : result[field]) values.push_back(alternative["value"]);
    CHECK(Json(values) == Json::parse("[" + expected + "]"));
  } else if (field == "payoffs") {
    const auto payoffs = nlohmann::ordered_json::parse(run.out)[field];
    const Json wanted = Json::parse("[" + expected + "]");
    REQUIRE(payoffs.size() == wanted.size());
    for (std::size_t i = 0; const double payoff : payoffs) {
      CHECK_THAT(payoff, Catch::Matchers::WithinAbs(wanted[i++].get<double>(), tolerance));
    }
  } else if (field == "value_or_asks" && run.exit == 2) {
    CHECK_THAT(run.err, ContainsSubstring(": line "));
  } else {
    const double found = field == "exit"
                             ? run.exit
                             : result[field == "value_or_asks" ? "value" : field].get<double>();
    CHECK_THAT(found, Catch::Matchers::WithinRel(std::stod(expected), tolerance));
  }
}

TEST_ON_EACH_DEVICE(known_answers, "Other people's files have their known answers") {
  const char* data = std::getenv("COALIX_TEST_DATA");
  if (data == nullptr) SKIP("COALIX_TEST_DATA is not set");
  const std::filesystem::path folder = std::filesystem::absolute(data);
  std::stringstream table;
  table << std::ifstream(folder / "expected.tsv").rdbuf();
  std::ifstream wanted(folder / "wanted.tsv");
  for (std::string row; std::getline(wanted, row);) {
    const bool is_quick =
        row.starts_with("files\t") || row.starts_with("large\tsolve graphs/") ||
        (row.starts_with("markets\t") && row.find("mknapcb") == std::string::npos &&
         row.find("scp") == std::string::npos);
    if (row.starts_with("faults\t") || row.starts_with("sharing\t") ||
        row.starts_with("selling\t") || (is_quick && device == Device::cpu)) {
      table << row << '\n';
    }
  }
  int checked = 0;
  for (std::string group, arguments, field, expected;
       std::getline(table, group, '\t') && std::getline(table, arguments, '\t') &&
       std::getline(table, field, '\t') && std::getline(table, expected);) {
    // Branch and bound, and HiGHS, run on the CPU alone.
    const bool on_cpu_alone = group == "prune" || arguments.find("presolve") != std::string::npos ||
                              arguments.find("exmas") != std::string::npos;
    if (group == "group" || (on_cpu_alone && device == Device::gpu)) continue;
    CAPTURE(arguments);
    const auto run_on = [&](Device where) {
      return shell(Folder(), fmt::format("cd '{}' && coalix {} --json --device {}", folder.string(),
                                         arguments, to_string(where)));
    };
    // On a GPU, a list of bids goes to the DP, which has no room for many goods.
    if (group == "auction" && device == Device::gpu &&
        Json::parse(run_on(Device::cpu).out).at("agents") > 20) {
      continue;
    }
    check_field(run_on(device), field, expected,
                group == "files" || group == "large" ? 1e-6 : 1e-9);
    ++checked;
  }
  CHECK(checked > 0);
}

}  // namespace
}  // namespace coalix::test
