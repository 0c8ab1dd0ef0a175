// A file that could be read in two ways is refused, and the mend in the message gives the answer.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>
#include <regex>

#include "support/files.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// An option that the message must offer, or else a change to the file: a pattern and its
/// replacement.
struct Mend {
  std::string option_or_pattern;
  std::optional<std::string> replacement;
  double value;
};

Mend give(std::string option, double value) { return {std::move(option), {}, value}; }
Mend edit(std::string pattern, std::string replacement, double value) {
  return {std::move(pattern), std::move(replacement), value};
}

/// `command` is such as "solve a.csv --minimize".
void check_mends(const std::string& command, const std::string& text, const std::string& cause,
                 std::initializer_list<Mend> mends) {
  CAPTURE(command, text);
  const Folder folder;
  const std::size_t start = command.find(' ') + 1;
  const std::string file = command.substr(start, command.find(' ', start) - start);
  folder.write(file, text);
  const Run refused = shell(folder, "coalix " + command);
  CHECK(refused.exit == 2);
  CHECK_THAT(refused.err, ContainsSubstring(cause));
  for (const auto& [what, replacement, value] : mends) {
    if (!replacement) CHECK_THAT(refused.err, ContainsSubstring(what.substr(0, what.find(' '))));
    folder.write(file,
                 replacement ? std::regex_replace(text, std::regex(what), *replacement) : text);
    const Run run =
        shell(folder, fmt::format("coalix {} --json {}", command, replacement ? "" : what));
    CAPTURE(what, run.err);
    REQUIRE(run.exit == 0);
    CHECK_THAT(nlohmann::json::parse(run.out)["value"].get<double>(),
               Catch::Matchers::WithinRel(value, 1e-12));
  }
}

TEST_CASE("No spelling of a bundle sells a lot twice") {
  struct Slip {
    std::string bundle;
    std::string rival;
    std::string meant;
  };
  for (const auto& [bundle, rival, meant] :
       std::vector<Slip>{{"1-3", "2", "1,2,3"},
                         {"1:3", "2", "1,2,3"},
                         {"1\u20133", "2", "1,2,3"},
                         {"1 to 3", "2", "1,2,3"},
                         {"Lots 1-3", "Lot 2", "Lot 1,Lot 2,Lot 3"},
                         {"A1:A3", "A2", "A1,A2,A3"},
                         {"A-C", "B", "A,B,C"},
                         {"Mon-Wed", "Tue", "Mon,Tue,Wed"},
                         {"Fri to Mon", "Sun", "Fri,Sat,Sun,Mon"},
                         {"Jan\u2013Mar", "February", "January,February"},
                         {"1-3 inclusive", "2", "1,2,3"},
                         {"Lots 1-3 (all)", "Lot 2", "Lot 1,Lot 2"},
                         {"Lot 1 Lot 2", "Lot 2", "Lot 1,Lot 2"},
                         {"Lot No. 2", "Lot 2", "Lot 2"},
                         {"Lot 2 only", "Lot 2", "Lot 2"},
                         {"L2", "Lot 2", "Lot 2"},
                         {"All except 1", "2", "2,3"},
                         {"Caf\u00E9", "Cafe", "Cafe"},
                         {"\u201Cnorth\u201D, b", "north", "north,b"},
                         {"a, A, North", "north", "a,A,north"},
                         {"9:10, 10:11, 1-3", "2", "1,2,3"},
                         {"3-Jan", "2", "1,2,3"},
                         {"2026-01-03", "2", "1,2,3"},
                         {"01,02", "2", "1,2"},
                         {"1.0,2.0", "2", "1,2"},
                         {"1.2", "2", "1,2"},
                         {"#1,#2", "2", "1,2"},
                         {"Lots 1, 2", "Lot 2", "Lot 1,Lot 2"},
                         {"Lots A, B", "Lot A", "Lot A,Lot B"},
                         {"North, East", "north", "north,east"},
                         {"\u00C9cu, b", "\u00E9cu", "\u00E9cu,b"},
                         {"a, b and c", "c", "a,b,c"},
                         {"lot_1, b", "Lot 1", "Lot 1,b"},
                         {"north/east, b", "north,east", "north,east,b"}}) {
    const std::string text =
        fmt::format("bidder;bundle;value\nAda;{};10\nBen;{};8\nCleo;p,q;1\n", bundle, rival);
    check_mends("auction a.csv", text, "line ", {edit("Ada;.*;", "Ada;" + meant + ";", 11)});
  }
  check_mends("auction a.csv", "bidder,bundle,value\nAda,1-3,10\nBen,2-4,8\nCleo,p+q,1\n", "line 2",
              {give("--names 1-3,2-4,p,q", 19)});
}

TEST_CASE("Doubts about bids have mends that work") {
  const std::string start = "bidder,bundle,value\nAda,a+b,10\n";
  check_mends("auction a.csv", start + "Ben,A,8\n", "could be one good or two",
              {give("--names a,b,A", 18)});
  check_mends("auction a.csv", start + "ada,c,8\n",
              "line 3: 'ada' and 'Ada' on line 2 could be one bidder",
              {edit("ada", "Ada", 10), edit("ada", "Ada 2", 18)});
  check_mends("auction a.csv", start + "Ben,,8\n", "line 3: 'Ben,,8' has a value but no bundle",
              {edit("Ben.*\n", "", 10), edit(",,", ",{},", 18)});
  check_mends("auction a.csv", start + "Ben,a,7\nTotal,2 bids,17\n", "line 4: 'Total' has the sum",
              {edit("Total.*\n", "", 10), edit("Total", "Oil", 27)});
  check_mends("auction a.csv", start + "ditto,c,7\n", "has no bidder", {edit("ditto", "Ada", 10)});
  check_mends("auction a.csv", "bidder,bundle,value,status\nAda,a+b,10,Withdrawn\nBen,a,8,ok\n",
              "line 2: 'Withdrawn' in the column 'status'", {edit("Ada.*\n", "", 8)});
  check_mends("auction a.csv", "bidder,bundle,value,currency\nAda,a+b,100,JPY\nBen,a,8,EUR\n",
              "line 3: 'EUR' is another currency", {edit("100,JPY", "1,EUR", 8)});
  check_mends("auction a.csv", start + "Ben,all,12\n", "a word for all the goods",
              {edit("all", "a+b", 12)});
  check_mends("auction a.csv", start + "Ben,Subtotal,10\n", "looks like a row of totals",
              {edit("Ben.*\n", "", 10)});
  check_mends("auction a.csv", "bidder,bundle,value,valid\nAda,a+b,10,no\nBen,a,8,yes\n",
              "line 2: 'no' in the column 'valid'",
              {edit("Ada.*\n", "", 8), edit(",(valid|no|yes)\n", "\n", 10)});
  check_mends("auction a.csv", "bidder,a,b,value\nAda,1,o,10\nBen,1,,8\nCleo,0,o,1\n",
              "line 2: 'o' is neither 0 nor 1", {edit(",o,", ",1,", 10)});
  check_mends("auction a.txt", "3 3\n5 2 1 2\n4 1 3\n7 3 3 2 1\n", "a count before its goods",
              {edit("\n(\\d) \\d", "\n$1", 9)});
  check_mends("auction a.txt", "4 3\n0 3 1\n1 2 1\n2 4 2\n", "start with its id",
              {edit("\n\\d ", "\n", 7)});
  check_mends("auction a.txt --names a,b,c", "3 1\n5 1 2\n", "count from 0 or from 1",
              {edit("3 1\n", "3 2\n0 0\n", 5)});
}

TEST_CASE("Doubts about coalitions have mends that work") {
  const std::string rows = "\na,2\nb,3\na+b,4\n";
  for (const std::string heading :
       {"cost", "Total Cost (EUR)", "distance_km", "travelTime", "c(S)"}) {
    check_mends("solve a.csv", fmt::format("team,{}{}", heading, rows),
                "line 1: the values are headed", {give("--minimize", 4), give("--maximize", 5)});
  }
  check_mends("solve a.csv", "# team,cost" + rows, "the values are headed 'cost'",
              {give("--minimize", 4)});
  check_mends("solve a.json", R"([{"members": ["a"], "cost": 2}])", "headed 'cost'",
              {give("--minimize", 2)});
  check_mends("solve a.json", R"({"a": "$5", "b": 2})", "'$5', not a number", {edit("\\$", "", 7)});
  check_mends("solve a.json", R"([{"members": [true, false], "value": 2}])", "true or false",
              {edit("true, false", "1", 2)});
  check_mends("solve a.csv", "coalition,value" + rows + "A,1\n", "line 5: 'A' and 'a' on line 2",
              {give("--keys names", 6), edit("A,", "a,", 5)});
  check_mends("solve a.csv", "coalition,value" + rows + "N,9\n", "a word for all the agents",
              {edit("N,", "a+b,", 9), give("--names a,b,N", 14)});
  check_mends("solve a.csv", "coalition,value\n1,1\n2,1\n3,1\n1+2,1\n1-3,9\n",
              "line 6: '1-3' could be one agent", {edit("1-3", "1+2+3", 9)});
  check_mends("solve a.csv", "a,b,ok,value\n1,0,1,2\n0,1,1,3\n1,1,1,4\n",
              "line 1: 'ok' could head an agent or a flag", {give("--names a,b", 5)});
  check_mends("solve a.csv", "a,b,big,value\n1,0,0,2\n0,1,0,3\n1,1,1,4\n",
              "'big' could head an agent or a flag", {give("--names a,b", 5)});
  check_mends("solve a.csv", "a,b,feasible,value\n1,0,0,2\n0,1,1,3\n1,1,1,4\n",
              "line 2: '0' in the column 'feasible'", {edit("1,0,0,2\n", "", 4)});
  check_mends("solve a.csv", "id,team,gain,cost\n1,a,2,7\n2,a+b,4,1\n", "both 'gain' and 'cost'",
              {give("--value-column gain", 4)});
  check_mends("solve a.csv", "a;1.234\nb;2.500\n", "could mark decimals or thousands",
              {edit("234", "2340", 3.734), edit("\\.", "", 3734)});
  check_mends("solve a.csv", "a,20%\nb,30\n", "line 2: '30' is not in the unit of '20%'",
              {edit("30", "30%", 0.5)});
  check_mends("solve a.csv", "a,$2\nb,\u20AC3\n", "is not in the unit of '$2'",
              {edit("\u20AC", "", 5)});
  check_mends("solve a.csv", "Zo\xEB,2\n", "line 1: this is not UTF-8",
              {give("--encoding windows-1252", 2)});
  check_mends("solve a.csv",
              std::string("\xFF\xFE"
                          "a\0,\0"
                          "2\0",
                          8),
              "this is UTF-16", {give("--encoding utf-16", 2)});
  check_mends("solve a.csv", "bidder,bundle,value\nAda,a+b,1\n", "coalix auction",
              {give("--coalition-column bundle", 1)});
}

TEST_CASE("Doubts about pair weights have mends that work") {
  check_mends("solve a.txt", "0 5 2 1\n5 0 3 -4\n2 3 0 -6\n1 -4 -6 0\n",
              "line 1: the numbers make a square",
              {give("--format matrix", 10), edit("^0 5", "N = 4\n0 5", 14)});
  check_mends("solve a.txt", "1 2 5\n2 3 -9\n3 4 2\n1 4 -9\n1 3 0\n", "three numbers",
              {give("--format edges", 7)});
  check_mends("solve a.txt", "6\n1 1 1 1 1\n1 1 1 1\n1 1 1\n1 1\n1\n", "make a triangle",
              {give("--format triangle", 15)});
  check_mends("solve a.txt", "0 0\n1 2\n2 3\n3 4\n", "two numbers", {give("--format edges", 3)});
  check_mends("solve a.csv --format matrix", "0,1,1,1\n1,0,1,1\n1,1,0,1\n1,1,10,0\n",
              "line 3: the matrix is symmetric but for 1 pair: '2' gives '3' 1 and gets 10",
              {edit("10", "1", 6), give("--directed", 21)});
  check_mends("solve a.csv --format matrix", "0,1,2,3\n1,0,4,5\n2,4,0,6\n3,5,6,14\n",
              "the sums of the others",
              {edit(",\\d\n(3.*\n)?", "\n", 7), give("--names a,b,c,d", 21)});
  check_mends("solve a.edges", "a b 2\nb a 3\n", "line 2: {a, b} has the weight 3, but 2",
              {give("--directed", 5)});
  check_mends("solve a.edges", "a b\nA c\n", "line 2: 'A' and 'a'",
              {edit("A", "a", 2), give("--names a,b,c,A", 2)});
  check_mends("solve a.edges", "3 2\n1 2\n1 3\n", "line 1: '3 2' could count the nodes",
              {edit("3 2", "# 3 2", 2), edit("3 2\n1 2", "1 2\n3 2", 3)});
  check_mends("solve a.edges", "a b {'capacity': 5}\n", "'capacity' could hold the weights",
              {give("--value-column capacity", 5), give("--value-column weight", 1)});
  check_mends("solve a.edges", "p edge 3 2\ne 1 2\ne 2 3\n", "DIMACS", {edit("p.*\n|e ", "", 2)});
  check_mends("solve a.net", "*Vertices 2\n*Edges\n1 2 5x c Blue\n", "line 3: '5x'",
              {edit("x", "", 5)});
  check_mends("solve a.csv --format matrix", "distance,a,b\na,0,2\nb,2,0\n", "headed 'distance'",
              {give("--minimize", 0), give("--maximize", 2)});
  check_mends("solve a.csv", "from,to,distance\na,b,2\n", "headed 'distance'",
              {give("--minimize", 0), give("--maximize", 2)});
}

TEST_CASE("A file that settles a doubt is read as it says") {
  const auto value_of = [](const std::string& command, const std::string& text) {
    const Folder folder;
    folder.write(command.substr(0, command.find(' ')), text);
    const Run run = shell(folder, "coalix solve --json " + command);
    CAPTURE(text, run.err);
    REQUIRE(run.exit == 0);
    return nlohmann::json::parse(run.out)["value"].get<double>();
  };
  CHECK(value_of("a.csv", "a,b,c,value\n1,0,0,1\n0,1,0,2\n0,0,1,3\n1,1,0,5\n") == 8);
  CHECK(value_of("a.csv", "a+A,1\nb,2\nB,3\n") == 6);
  CHECK(value_of("a.json", R"({"values": {"a": 2, "b": 3, "a,b": 4}, "sense": "min"})") == 4);
  CHECK(value_of("a.json", R"({"data": [{"members": ["a"], "cost": 2},
                                        {"members": ["a"], "cost": 1}], "sense": "min"})") == 1);
  CHECK(value_of("a.edges", "% asym unweighted\n1 2\n2 1\n") == 2);
  CHECK(value_of("a.txt --format triangle", "4\n1\n2 4\n-9 -9 -9\n") == 7);
  CHECK(value_of("a.lp", "max\r 2 x + 3 y\rst\r a: x + y = 1\rbinary\r x y\rend\r") == 3);
  CHECK(value_of("a.mps",
                 "*SENSE:Maximize\r\nNAME a\r\nROWS\r\n N o\r\n E a\r\nCOLUMNS\r\n x o 2 a 1\r\n"
                 " y o 3 a 1\r\nRHS\r\n r a 1\r\nBOUNDS\r\n BV b x\r\n BV b y\r\nENDATA\r\n") == 3);
}

}  // namespace
}  // namespace coalix::test
