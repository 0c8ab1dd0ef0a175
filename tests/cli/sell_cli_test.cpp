// coalix sell, run from a shell.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

/// In the last period, a full stock earns 10/2 + 4/4, and one unit of A earns 4/4.
constexpr const char* kRequests = "bundle,value,probability\n\"A:2, B\",10,0.5\nA,4,0.25\n";

Run run_sell(const Folder& folder, const std::string& requests, const std::string& options) {
  folder.write("requests.csv", requests);
  folder.write("goods.csv", "good,quantity\nA,2\nB,1\n");
  return shell(folder, "coalix sell requests.csv --goods goods.csv " + options);
}

TEST_CASE("sell prints the revenue and the floors, and writes them") {
  const Folder folder;
  const Run run = run_sell(folder, kRequests, "--periods 2 --json -o floors.csv --values v.npy");
  Json result = Json::parse(run.out);
  CHECK(result["error"] < 1e-13);
  for (const char* key : {"error", "seconds", "input"}) result.erase(key);
  CHECK(result == Json::parse(R"({"status": "optimal", "value": 8, "first_come_value": 7.75,
    "requests": [
      {"bid": "0", "goods": ["A", "B"], "quantities": {"A": 2, "B": 1}, "value": 10, "floor": 6, "accept": true},
      {"bid": "1", "goods": ["A"], "value": 4, "floor": 5, "accept": false}],
    "device": "cpu", "notes": []})"));
  CHECK_THAT(folder.read("floors.csv"), ContainsSubstring("bid,goods,value,floor,accept\r\n") &&
                                            ContainsSubstring("\r\n1,{A},4,5,false\r\n"));
  CHECK_THAT(folder.read("v.npy"),
             ContainsSubstring("'shape': (3, 2)") &&
                 ContainsSubstring(bytes_of<double>({0, 0, 1.75, 1.75, 2, 8})));
  run_sell(folder, "period,bundle,value,probability\n2,A,4,0.5\n", "--periods 2 -o floors.csv");
  CHECK_THAT(folder.read("floors.csv"),
             ContainsSubstring("value,period,floor,accept\r\n0,{A},4,2,,\r\n"));
  CHECK_THAT(run_sell(folder, kRequests, "--periods 2 --left B=0").out,
             ContainsSubstring("in 2 periods is 2.\n") &&
                 ContainsSubstring("10      -  refuse  {2 x A, B}, of which too few are left"));
}

TEST_CASE("Requests as people write them give the same revenue") {
  const std::string requests = GENERATE(
      "\xEF\xBB\xBF"
      "Bundle;Price;Chance\r\n2 x A + B;10,0;0,5\r\nA;4;0,25\r\n",
      "Our plan\n\nprob,customer,items,value\n50%,Ada,\"B, A*2\",$10\n25%,Ben,A,$4\n",
      "A,B,value,probability\n2,1,10,1/2\n1,,4,1/4\n",
      "id,period,bundle,value,probability\nx,,A:2+B,10,0.5\ny,1,A,4,0.25\ny,2.0,A,4,0.25\n");
  CAPTURE(requests);
  const Run run = run_sell(Folder(), requests, "--periods 2 --json");
  CHECK(Json::parse(run.out)["value"] == 8);
}

TEST_CASE("sell names the cause of what it refuses, and leaves the files alone") {
  const Folder folder;
  const auto check = [&](const std::string& requests, const std::string& options,
                         const std::string& reason) {
    const Run run = run_sell(folder, requests, options + " --json");
    CHECK(run.exit == 2);
    CHECK_THAT(run.err, ContainsSubstring(reason));
    CHECK(Json::parse(run.out).at("requests").is_null());
    CHECK(folder.list().size() == 2);
  };
  const auto check_rows = [&](const std::string& rows, const std::string& reason) {
    check("period,bundle,value,probability\n" + rows, "--periods 2 --values v.npy", reason);
  };
  check_rows("1,A,1,0.6\n2,A,1,0.6\n,B,1,0.3\n2,B,1,0.2\n",
             "line 5: here the chances of period 2 pass 1");
  check_rows("1,A,1,0.5\n1,A,1,-0.1\n", "line 3: the probability is -0.1");
  check_rows("1,A,1,\n", "line 2: ");
  check_rows("0,A,1,0.5\n", "line 2: '0' is no period");
  check_rows("1,C,1,0.5\n", "line 2: ");
  check("bundle,value\nA,1\n", "--periods 2", "headed 'probability'");
  check("bundle,value,probability (%)\nA,1,0.5\n", "--periods 2", "in percent");
  check("bundle,value,probability\nA,1,0.2\nTotal,1,0.2\n", "--periods 2", "row of totals");
  check("bundle;value;probability\nA;1,200;0.125\n", "--periods 2", "1,200");
  check(kRequests, "", "--periods");
  check(kRequests, "--periods 2 --left 1", "GOOD=N");
  check(kRequests, "--periods 2 --left A=1 --left A=2", "'A' twice");
  check(kRequests, "--periods 2 --left a=1", "did you mean 'A'");
  check(kRequests, "--periods 2 --values goods.csv", "end its name in .npy");
  check(kRequests, "--periods 2 -o goods.csv", "it is the input");
}

TEST_CASE("A tie is accepted, and a table that cannot be written costs no answer") {
  const Folder folder;
  folder.write("tie.csv", "period,bundle,value,probability\n1,A,55,1\n2,A,100,0.55\n");
  const Run run = shell(
      folder,
      "(ulimit -f 0; coalix sell tie.csv --periods 2 --values v.npy; echo exit $?) 2>&1 | cat");
  CHECK_THAT(run.out, ContainsSubstring("55  accept") && ContainsSubstring("error: cannot write") &&
                          ContainsSubstring("exit 1"));
  CHECK(folder.list().size() == 1);
}

TEST_CASE("A column that is not read gets a note: a time's, or a restock's in an auction") {
  const Folder folder;
  CHECK_THAT(run_sell(folder, "day,bundle,value,probability\n3,A,1,0.5\n", "--periods 2").err,
             ContainsSubstring("'day' was not read"));
  folder.write("goods.csv", "good,berths\nA,4\n");
  CHECK_THAT(shell(folder, "coalix sell requests.csv --goods goods.csv --periods 2").err,
             ContainsSubstring("error: goods.csv: line 1: 'berths' may count"));
  folder.write("goods.csv", "good,restock\nA,0.5\n");
  folder.write("bids.csv", "bidder,bundle,value\nAda,A,1\n");
  CHECK_THAT(shell(folder, "coalix auction bids.csv --goods goods.csv").err,
             ContainsSubstring("'restock' of --goods was not read"));
  const Run renting =
      shell(folder, "coalix sell requests.csv --goods goods.csv --periods 2 --left A=0 --json");
  CHECK(Json::parse(renting.out)["value"] == 0.25);
}

}  // namespace
}  // namespace coalix::test
