// Files as programs and people write them, each with its right answer.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// `command` is such as "solve a.csv --minimize".
Run run_on_file(const std::string& command, const std::string& text) {
  const Folder folder;
  const std::size_t start = command.find(' ') + 1;
  folder.write(command.substr(start, command.find(' ', start) - start), text);
  return shell(folder, fmt::format("coalix {} --json", command));
}

nlohmann::json check_answer(const std::string& command, const std::string& text, double value) {
  const Run run = run_on_file(command, text);
  CAPTURE(command, text, run.err);
  REQUIRE(run.exit == 0);
  nlohmann::json result = nlohmann::json::parse(run.out);
  CHECK_THAT(result["value"].get<double>(), Catch::Matchers::WithinRel(value, 1e-12));
  return result;
}

void check_refused(const std::string& command, const std::string& text, const std::string& cause) {
  const Run run = run_on_file(command, text);
  CAPTURE(command, text);
  CHECK(run.exit == 2);
  CHECK_THAT(run.err, ContainsSubstring(cause));
}

TEST_CASE("Names that differ only in spacing, invisible characters or Unicode form are one") {
  for (const std::string other : {"Zo\u00EB  1", "Zo\u00EB1", "Zoe\u0308\u00A01",
                                  "\uFEFFZo\u200B\u00EB 1\u200E", "\uFF3Ao\u00EB \uFF11"}) {
    check_answer("auction a.csv",
                 fmt::format("bidder,bundle,value\nAda,Zo\u00EB 1+b,10\nBen,{},8\n", other), 10);
    check_answer("auction a.csv",
                 fmt::format("bidder,bundle,value\nZo\u00EB 1,a+b,10\n{},c,8\n", other), 10);
    check_answer("solve a.edges", fmt::format("Zo\u00EB 1,b,2\n{},c,3\nb,c,-9\n", other), 3);
  }
}

TEST_CASE("Two names in one bundle are two, however alike") {
  const auto bids = [](std::string_view bundle, std::string_view one, std::string_view other) {
    return fmt::format("bidder;bundle;value\nAda;{};10\nBen;{};8\nCleo;{};3\n", bundle, one, other);
  };
  check_answer("auction a.csv", bids("a,A", "a", "A"), 11);
  check_answer("auction a.csv", bids("9-10,10-11", "9-10", "11-12"), 13);
  check_answer("auction a.csv", bids("9:00,9:30", "9:30", "10:00"), 13);
  check_answer("auction a.csv", bids("1.1,1.2", "1.2", "2.1"), 13);
}

TEST_CASE("Totals are no bids, and check marks are ticks") {
  check_answer("auction a.csv",
               "bidder,bundle,value\nAda,a+b,10\nAda total,,10\nTotal,c,1\nGrand Total,,11\n", 11);
  check_answer("auction a.csv",
               "bidder,a,b,value\nAda,\u2713,\u2714\uFE0F,10\nBen,\u2705,,8\nSum,,,18\n", 10);
  check_answer("auction a.csv", "bidder,a,b,value\nAda,\u2713,x,10\nBen,x,\u2713,8\n", 18);
  check_answer("solve a.csv", "a,b,Feasible?,value\n1,0,1,2\n0,1,1,3\n1,1,1,4\n", 5);
}

TEST_CASE("Values may be money, percentages or fractions") {
  check_answer("solve a.csv", "a,\"$1,200\"\nb,-$0.50\nc,($1.25)\nd,0\n", 1198.25);
  check_answer("solve a.csv", "a;1.200,50 \u20AC\nb;\u20AC 3\n", 1203.5);
  check_answer("solve a.csv", "a,12.5%\nb,-2 %\nc,0\n", 0.105);
  check_answer("solve a.txt", "0 1/3 1/2 -3/4", 5.0 / 6);
  check_refused("solve a.csv", "a,1/0\nb,1\n", "'1/0' is not a number");
}

TEST_CASE("Lists may have bars, other headings and other words for the empty set") {
  CHECK(check_answer("solve a.csv", "coalition,value\nEMPTY_SET,0\n\u2205,0\na,2\nb,3\nb|a,6\n",
                     6)["agents"] == 2);
  check_answer("solve a.csv", "no,Members,Cost savings\n1,a,2\n2,b,3\n3,a+b,4\n", 5);
  check_answer("solve a.csv", "coalition|value\na|2\nb|3\na,b|6\n", 6);
}

TEST_CASE("JSON may be a list of records") {
  const auto result =
      check_answer("solve a.json",
                   "[{\"coalition\": [\"R+D\"], \"value\": 2},\n{\"value\": 3.125, \"coalition\": "
                   "[12]},\n{\"coalition\": [12, \"R+D\"], \"value\": 4}]",
                   5.125);
  CHECK(result["coalitions"][1] ==
        nlohmann::json::parse(R"({"members": ["12"], "value": 3.125, "line": 2})"));
  check_answer(
      "solve a.json",
      R"({"schema": {}, "data": [{"team": "a", "value": 2}, {"team": "a, b", "value": 4}]})", 4);
  check_answer("solve a.json",
               R"([{"a": true, "b": false, "value": 2}, {"a": false, "b": true, "value": 3}])", 5);
  check_answer(
      "auction a.json",
      R"([{"bidder": "Ada", "items": ["a", "b"], "price": 3}, {"bidder": "Ben", "items": ["b"], "price": 2}])",
      3);
}

TEST_CASE("shapiq's games are their data less the normalisation, under their players' names") {
  const std::string game =
      R"({"metadata": {"n_players": 2, "normalization_value": 10.1, "player_names": ["age", "area"]},
                               "data": {"Empty": 10.1, "0": 11.2, "1": 12.3, "0,1": 14}})";
  CHECK(check_answer("solve a.json", game, 3.9)["notes"].empty());
  check_answer("solve a.json --apart age,area", game, 3.3);
  check_answer("solve a.json --names x,y --apart x,y", game, 3.3);
}

TEST_CASE("One graph has one modularity in every format") {
  // Two triangles and a bridge.
  const std::string edges = "1 2\n1 3\n2 3\n3 4\n4 5\n4 6\n5 6\n";
  std::string gml = "Creator \"x\"\ngraph [\n";
  for (int node = 1; node <= 6; ++node) {
    gml += fmt::format("node [ id {0} label \"n&#233; {0}\" graphics [ x 1 ] ]\n", node);
  }
  std::string gephi = "Source,Target,Type,Id,Label\n";
  std::string attributes;
  for (std::size_t i = 0; i < edges.size(); i += 4) {
    gml += fmt::format("edge\n[\nsource {} target {} color \"red\" ]\n", edges[i], edges[i + 2]);
    gephi += fmt::format("{},{},Undirected,{},\n", edges[i], edges[i + 2], i);
    attributes += fmt::format("{} {{'at': (1, 2), 'weight': np.float64(2.0), 'kind': 'a, b'}}\n",
                              edges.substr(i, 3));
  }
  for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.edges", "6 7\n" + std::string("0 1\n0 2\n1 2\n2 3\n3 4\n3 5\n4 5\n")},
           {"a.edges", "6 6 7\n" + edges},
           {"a.edges", attributes},
           {"a.csv", gephi},
           {"a.gml", gml + "]"},
           {"a.net", "*Network x\n*Vertices 6\n*Edges\n" + edges},
           {"a.net",
            "*vertices 6\r\n1 \"A a\" 0.1 0.2\r\n*Edgeslist\r\n1 2 3\r\n3 2 4\r\n*Arcs\r\n4 5 1 c "
            "Red\r\n6 4\r\n5 6\r\n"},
           {"a.mtx",
            "%%MatrixMarket matrix coordinate pattern symmetric\n% remark\n6 6 7\n" + edges},
           {"a.mtx",
            "%%MatrixMarket matrix array real symmetric\n6 6\n0 1 1 0 0 0 0 1 0 0 0 0 1 0 0 0 1 1 "
            "0 1 0"},
           {"a.txt --format triangle", "6\n1 1 0 0 0\n1 0 0 0\n1 0 0 1 1 1\n"},
           {"a.txt --format triangle", "6\n0 1 1 0 0 0 0 1 0 0 0 0 1 0 0 0 1 1 0 1 0\n"}}) {
    CHECK(check_answer(fmt::format("solve {} --modularity", file), text, 5.0 / 14)["agents"] == 6);
  }
  check_answer("solve a.gml --modularity --resolution 0.1 --apart 'n\u00E9 1,n\u00E9 6'", gml + "]",
               6.0 / 7 - 0.05);
  check_answer("solve a.edges --modularity --resolution 3", edges, -47.0 / 98);
}

TEST_CASE("For modularity a matrix's diagonal holds loops") {
  check_answer("solve a.csv --format matrix --modularity", "2,1\n1,2\n", 0.3);
}

TEST_CASE("The two directions of a pair add where the file or the user says so") {
  check_answer("solve a.csv", "Source,Target,Type,Weight\na,b,Directed,2\nb,a,Directed,2\n", 4);
  check_answer("solve a.csv", "Source,Target,Type,Weight\na,b,Undirected,2\nb,a,Undirected,2\n", 2);
  check_answer("solve a.net", "*Vertices 2\n*Arcs\n1 2 2\n2 1 3\n", 5);
  check_answer("solve a.csv --format matrix --directed", "0,2\n2,0\n", 4);
  const std::string graph =
      "node [id 0] node [id 1] edge [source 0 target 1 value 2] edge [source 1 target 0 value 3]]";
  check_answer("solve a.gml", "graph [directed 1 " + graph, 5);
  check_answer("solve a.gml", "graph [multigraph 1 " + graph, 5);
  check_refused("solve a.gml", "graph [" + graph, "has the weight 3, but 2");
}

TEST_CASE("A graph that is cut off or at odds with itself is refused") {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  check_refused("solve a.mtx", banner + "2 2 2\n1 2 5\n", "cut off");
  check_refused("solve a.mtx", banner + "2 3 1\n1 2 5\n",
                "line 2: expected as many columns as rows");
  check_refused("solve a.mtx", banner + "2 2 2\n1 2 5\n1 2 5\n",
                "line 4: row 1 and column 2 have an entry already");
  check_refused("solve a.net", "*Vertices 2\n*Edges\n1 3\n",
                "line 3: expected a vertex, from 1 to 2");
  check_refused("solve a.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]",
                "'2' is an end of the edge, but no node's id");
  check_refused("solve a.gml", "graph [ node [ id 1 ]", "cut off");
  check_refused("solve a.txt --format triangle", "3\n1 2 3 4\n", "line 2: '4' follows the weights");
}

TEST_CASE("Bids may be a line each under the numbers of goods and bids") {
  check_answer("auction a.txt", "3 4\n10.5 0 1\n8 0\n1 1\n2.25 2\n", 12.75);
  CHECK(check_answer("auction a.txt", "4 3\r\n10.5 1 2\r\n8 1\r\n1 2\r\n2.25 3",
                     12.75)["winners"][0]["goods"][0] == "1");
  check_answer("auction a.txt --bids xor", "2 2\n5 0\n6 1\n", 6);
  check_answer("auction a.txt --bids xor", "goods 2\n0 5 0 #\n1 6 1 #\n", 6);
  check_refused("auction a.txt", "3 4\n5 0\n", "cut off");
  check_refused("auction a.txt", "2 2\n5 0\n6 2\n", "line 3: there is no good 2");
}

TEST_CASE("Partitioning and packing models have the file's sense, and no other model is read") {
  const auto model = [](std::string_view sense, std::string_view limit, std::string_view x = "x") {
    return fmt::format(
        "{0}\n obj: 2 x + 3 y + 4 z\nSubject To\n a: {2} + z {1}\n b: y + z {1}\nBinary\n x y "
        "z\nEnd\n",
        sense, limit, x);
  };
  check_answer("solve a.lp", model("Minimize", "= 1"), 4);
  check_answer("solve a.lp", model("Maximize", "= 1"), 5);
  CHECK(check_answer("auction a.lp", model("Maximize", "<= 1"), 5)["winners"][1]["bid"] == "y");
  check_answer("solve a.mps",
               "NAME t\nROWS\n N c\n E a\n E b\nCOLUMNS\n x c 2 a 1\n y c 3 b 1\n z c 4 a 1\n z b "
               "1\nRHS\n r a 1 b 1\nBOUNDS\n BV n x\n BV n y\n BV n z\nENDATA\n",
               4);
  check_refused("solve a.lp --minimize", model("Maximize", "= 1"), "the file says to maximise");
  check_refused("solve a.lp", model("Maximize", "<= 1"), "the row 'a' is from -inf to 1");
  check_refused("auction a.lp", model("Maximize", "<= 2.5"), "the row 'a'");
  check_refused("solve a.lp", model("Minimize", "= 1", "2 x"), "has 2 in the row 'a'");
  check_refused("solve a.lp", model("Minimize", "= 1", "w"), "is not binary");
  check_refused("solve a.mps", "NAME t\nROWS\n N c\n E a\nCOLUMNS\n x c 2 a 1\n",
                "HiGHS cannot read");
}

TEST_CASE("Any text may be compressed, and what cannot be read is refused by name") {
  const Folder folder;
  folder.write("a.csv", "a,2\n");
  folder.write("b.csv", "b,3\n");
  CHECK_THAT(shell(folder, "gzip -c a.csv b.csv > c.csv.gz && coalix solve c.csv.gz").out,
             ContainsSubstring("with value 5"));
  CHECK_THAT(shell(folder, "head -c 40 c.csv.gz > d.csv.gz && coalix solve d.csv.gz").err,
             ContainsSubstring("no whole gzip file"));
  check_refused("solve a.graphml", "<graphml/>", "networkx.write_pajek");
  check_refused("solve a.rds", "x", "write.csv");
  check_refused("solve a.csv --encoding nonsense", "a,1", "takes a name such as");
  check_refused("solve a.csv --sheet one", "a,1", "applies only to .xlsx");
}

}  // namespace
}  // namespace coalix::test
