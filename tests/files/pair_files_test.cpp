// The formats that hold pair weights: edge lists and matrices.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "model/pair_weights.hpp"
#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;
using Catch::Matchers::ContainsSubstring;
using Names = std::vector<std::string>;

const ReadOptions kMatrix{.format = Format::matrix};

/// Checks for the weights w(a, b) = 2.5, w(a, c) = −3 and w(b, c) = 1400.
void check_pair_game(const std::string& file, const std::string& text, const ReadOptions& options,
                     const Names& names = {"a", "b", "c"}) {
  CAPTURE(text);
  const Game game = read_bytes(file, text, options).game;
  CHECK(game.names() == names);
  CHECK(values_of(game) == Values{0, 0, 0, 2.5, 0, -3, 1400, 1399.5});
}

std::string notes_of(const Reading& reading) {
  return fmt::to_string(fmt::join(reading.notes, "\n"));
}

const PairWeights& weights_of(const Game& game) { return *GameAccess::source(game).pair_weights(); }

TEST_CASE("Edge lists are read as programs and people write them") {
  const std::string text = GENERATE(
      "a b 2.5\na c -3\nb c 1400",
      "\xEF\xBB\xBF"
      "a b 2.5\r\n\r\nc a -3\r\nb c 1400\r\n",
      "  a \t b  2.5 \n a\t\tc\t-3\nb c 1.4e3\n",
      "# a \"graph, of three\n% more\na b 2.5 # close\na c -3\n#\nb c 1400\n",
      "a,b,2.5\na, c, -3\n,,\nb,c,\"1,400\"\n", "a;b;2,5\na;c;-3\nb;c;1400\n",
      "a b 2,5\na c -3,0\nb c 1400,0\n", "a|b|2.5\na|c|-3\nb|c|1400\n",
      "source,target,weight\na,b,2.5\na,c,-3\nsource,target,weight\nb,c,1400\n",
      "a,b,weight\na,b,2.5\na,c,-3\nb,c,1400\n",
      "Friends\nExported,2026\n\nwho,whom,liking\na,b,2.5\na,c,-3\nb,c,1400\n",
      "Who likes whom in class\na b 2.5\na c -3\nb c 1400\n",
      ",From,To,Id,Weight\n0,a,b,7,2.5\n1,a,c,8,-3\n2,b,c,9,1400\n",
      "weight,target,source\n2.5,b,a\n-3,c,a\n1400,c,b\n",
      "score,who,whom\n2.5,a,b\n-3,a,c\n1400,b,c\n",
      "source,kind,target,weight\na,old friend,b,2.5\na,rival,c,-3\nb,friend,c,1400\n",
      ",a,b,2.5\n,a,c,-3\n,b,c,1400\n",
      "a b {'weight': 2.5}\na c {'kind': 1, 'weight': -3}\nb c {'weight': 1400, 'kind': 2}\n",
      "a b 2.5\nb a 2.5\na a 9\na c -3\nb c 1400\n");
  check_pair_game("a.edges", text, {});
}

TEST_CASE("An edge list's names come back as typed, and numbers in order") {
  const Names people{"Anna Lee", "Zo\u00EB", "#3"};
  check_pair_game("a.edges",
                  "\"Anna Lee\" Zo\u00EB 2.5\n\"#3\" \"Anna Lee\" -3\nZo\u00EB \"#3\" 1400", {},
                  people);
  check_pair_game("a.edgelist", "Anna Lee\tZo\u00EB\t2.5\nAnna Lee\t#3\t-3\nZo\u00EB\t#3\t1400", {},
                  people);
  check_pair_game("a.edges", "10 9 1400\n10 2 -3\n2 9 2.5\n", {}, {"2", "9", "10"});
  check_pair_game("a.edges", "b c 1400\nc a -3\na b 2.5\n", {.names = {"a", "b", "c"}});
  check_pair_game("a.edges", "from,to,x,y\na,b,1,2.5\na,c,1,-3\nb,c,1,1400\n",
                  {.value_column = "y"});
}

TEST_CASE("An edge without a weight weighs 1") {
  const auto [text, names] = GENERATE(table<std::string, Names>({
      {"a b\nb c\n", {"a", "b", "c"}},
      {"a b {}\nb c {}\n", {"a", "b", "c"}},
      {"Source,Target\na,b\nb,c\n", {"a", "b", "c"}},
      {"left right\n1 2\n2 3\n", {"1", "2", "3"}},
      {"node1 node2\nnode2 node3\n", {"node1", "node2", "node3"}},
      {"Team 1,Team 2\nTeam 2,Team 3\n", {"Team 1", "Team 2", "Team 3"}},
  }));
  CAPTURE(text);
  const Game game = read_bytes("a.edges", text).game;
  CHECK(game.names() == names);
  CHECK(values_of(game) == Values{0, 0, 0, 1, 0, 0, 1, 2});
}

TEST_CASE("What an edge list's writer may not have meant is noted") {
  const auto [text, note] = GENERATE(table<std::string, std::string>({
      {"a b\nb a\n", "line 2: {a, b} is listed again"},
      {"a b\nb b\n", "line 2: 'b' is paired with itself"},
      {"a b\n#c b\n", "line 2: skipped '#c b' as a comment"},
      {"Friends\na b\n", "line 1: skipped 'Friends' as a title"},
      {"who whom\na b\nb c\n", "line 1: {who, whom} was read as an edge"},
  }));
  CHECK_THAT(notes_of(read_bytes("a.edges", text)), ContainsSubstring(note));
}

TEST_CASE("A faulty edge list is refused with the line and the cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a b 1\nb c\n", "line 2: 'b c' has no weight"},
      {"a b\nb c 1\n", "line 2: 'b c 1' has 3 cells in 2 columns"},
      {"a b\nc\n", "line 2: 'c' is not two names"},
      {"a b 1x\nb c 2\n", "line 1: '1x' is not a number"},
      {"a b 1\nb c NaN\n", "line 2: a value is NaN"},
      {"a b 1\nb a 2\n", "line 2: {a, b} has the weight 2, but 1 on line 1"},
      {"a b 1\nb c -1e291\n", "line 2: the weight of {b, c} is -1e+291"},
      {"a b inf\nb c -inf\n", "line 2: the weight of {b, c} is -inf, and another is the opposite"},
      {"a b 1,234\n", "could mark decimals or thousands"},
      {"Anna Lee Ben Ng 2\n", "put quotes round a name with spaces"},
      {"Ada\tTeam 1\nBen\tTeam 2\n", "line 1: the spaces could separate cells"},
      {"from,to,x,y\na,b,1,2\n", "--value-column"},
      {"a b\n\"b c\n", "line 2: a quote is never closed"},
      {"# nothing\n", "found no edges"},
  }));
  CHECK_THAT(refusal("a.edges", text), ContainsSubstring(message));
}

TEST_CASE("Names that are given declare agents without edges, and admit no others") {
  const ReadOptions named{.names = {"c", "a", "b"}};
  CHECK(values_of(read_bytes("a.edges", "a b 5", named).game) == Values{0, 0, 0, 0, 0, 0, 5, 5});
  CHECK_THAT(refusal("a.edges", "a d", named),
             ContainsSubstring("names 'd', who is not in --names"));
  const ReadOptions sheet{.format = Format::matrix, .names = named.names};
  CHECK(values_of(read_bytes("a.csv", ",a,b\na,0,5\nb,5,0", sheet).game) ==
        Values{0, 0, 0, 0, 0, 0, 5, 5});
  CHECK_THAT(refusal("a.csv", "0,5\n5,0", sheet),
             ContainsSubstring("--names has 3 agents, and the file has 2"));
}

TEST_CASE("Matrices with names are read as programs and people write them") {
  const std::string text = GENERATE(
      ",a,b,c\na,0,2.5,-3\nb,2.5,0,1400\nc,-3,1400,0\n",
      "\xEF\xBB\xBF"
      "name;a;b;c\r\na;1;2,5;-3\r\n;;;\r\nb;2,5;1;1400\r\nc;-3;1400;1\r\n",
      "\"a\" \"b\" \"c\"\n\"a\" NA 2.5 -3\n\"b\" 2.5 NA 1400\n\"c\" -3 1400 NA\n",
      "a,b,c\n0,2.5,-3\n2.5,0,1400\n-3,1400,0\n",
      "a\tx\t2.5\t-3\nb\t2.5\tx\t1400\nc\t-3\t1400\tx\n",
      ",a,b,c\nc,-3,1400,-\na,-,2.5,-3\nb,2.5,-,1400\n", ",a,b,c\na,,2.5,-3\nb,,,1400\nc,,,\n",
      ",a,b,c\na\nb,2.5\nc,-3,1400\n", "  a b c\na - - -\nb 2.5 - -\nc -3 1400 -\n",
      "Scores, by pair\nExported,2026\n\n,,a,b,c\n,a,0,2.5,-3\n# "
      "checked\n,b,2.5,0,1400\n,c,-3,1400,0\n",
      ",a,b,c\na,0,1,-3\nb,1.5,0,700\nc,0,700,0\n");
  check_pair_game("a.csv", text, kMatrix);
}

TEST_CASE("Matrices without names, or with numbers for names, keep all their rows") {
  const std::string text = GENERATE(
      "0 2.5 -3\n2.5 0 1400\n-3 1400 0\n", "Scores\n# by pair\n,2.5,-3\n2.5,,1400\n-3,1400,\n",
      "0\n2.5 0\n-3 1400 0\n", "0 2,5 -3\n0 0 1400\n0 0 0\n",
      ",0,1,2\n0,0,2.5,-3\n1,2.5,0,1400\n2,-3,1400,0\n",
      "id,2,1,0\n0,-3,2.5,\n1,1400,,2.5\n2,,1400,-3\n", "0,1,2\n0,2.5,-3\n2.5,0,1400\n-3,1400,0\n",
      "0 1 2\n0 0 2.5 -3\n1 2.5 0 1400\n2 -3 1400 0\n");
  check_pair_game("a.csv", text, kMatrix, {"0", "1", "2"});
}

TEST_CASE("A matrix's diagonal and asymmetry are noted, but rounding is not asymmetry") {
  CHECK_THAT(notes_of(read_bytes("a.csv", "1 2\n3 1", kMatrix)),
             ContainsSubstring("diagonal was ignored") && ContainsSubstring("both directions"));
  const Reading rounded = read_bytes("a.csv", "0 0.3\n0.30000000000000004 0", kMatrix);
  CHECK(weights_of(rounded.game).weight(0, 1) / weights_of(rounded.game).divisor() == 0.3);
  CHECK(rounded.notes.empty());
}

TEST_CASE("A faulty or ambiguous matrix is refused with the cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"0 1 5\n1 0 3\n", "a matrix is square"},
      {"4\n2 3\n", "lack its diagonal"},
      {",4,2\n,,3\n,,\n", "lack its diagonal"},
      {",1,2\n1,,5\n2,5,\n", "line 1: ',1,2' could be names or weights"},
      {",a,b\na,0,1\nc,1,0\n", "line 3: 'c' heads no column"},
      {",a,b,c\na,0,1,2\nb,1,0,3\n", "'c' has a column but no row"},
      {",a,a\na,0,1\nb,1,0\n", "line 1: 'a' comes twice"},
      {",a,b\na,0,1,2\nb,1,0\n", "line 2: 'a,0,1,2' has 3 weights for 2 agents"},
      {",a,b\na,0,NA\nb,1,0\n", "line 2: 'NA' is no weight for {a, b}"},
      {",a,b\na,0,1\nb,1o,0\n", "line 3: '1o' is not a number"},
      {",a,b,Total\na,0,1,1\nb,1,0,1\nTotal,1,1,2\n", "'Total' looks like totals"},
      {"0 inf\n-inf 0\n", "line 2: the weight of {0, 1} is"},
  }));
  CHECK_THAT(refusal("a.csv", text, kMatrix), ContainsSubstring(message));
}

TEST_CASE("A square .npy is a matrix") {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::string square =
      npy_file("<f8", "(3, 3)", bytes_of(Values{nan, 2.5, -3, 2.5, 1, 1400, -3, 1400, 1}));
  check_pair_game("a.npy", square, kMatrix, {"0", "1", "2"});
  CHECK_THAT(refusal("a.npy", square), ContainsSubstring("--format matrix"));
  CHECK_THAT(refusal("a.npy", square.substr(0, square.size() - 1), kMatrix),
             ContainsSubstring("cut off"));
  CHECK_THAT(refusal("a.npy", npy_file("|u1", "(2, 3)", "abcdef"), kMatrix),
             ContainsSubstring("is square"));
  CHECK_THAT(refusal("a.npy", npy_file("<f8", "(2, 2)", bytes_of(Values{0, nan, 1, 0})), kMatrix),
             ContainsSubstring("the weight of {0, 1} is nan"));
}

TEST_CASE("Pair weights take 5,000 agents and no more") {
  const auto path = [](int agents) {
    std::string text;
    for (int i = 1; i < agents; ++i) text += fmt::format("{} {}\n", i - 1, i);
    return text;
  };
  const auto ones = [](int agents) {
    const std::string row = fmt::format("{}\n", fmt::join(std::vector(agents, 1), ","));
    return fmt::to_string(fmt::join(std::vector(agents, row), ""));
  };
  CHECK(weights_of(read_bytes("a.edges", path(64)).game).value(~Mask{0}, Sense::maximize) == 63);
  CHECK(weights_of(read_bytes("a.csv", ones(64), kMatrix).game).value(~Mask{0}, Sense::maximize) ==
        2016);
  CHECK(weights_of(read_bytes("a.csv", ones(130), kMatrix).game)
            .value_of(std::vector{0, 70, 129}, Sense::maximize) == 3);
  CHECK_THAT(refusal("a.edges", path(5001)),
             ContainsSubstring("line 5000: '4999 5000' brings the agents to more than 5000"));
  CHECK_THAT(refusal("a.npy", npy_file("<f8", "(4294967296, 4294967296)", ""), kMatrix),
             ContainsSubstring("more than 5000 agents"));
}

TEST_CASE("Parallel edges could add, unless every edge is listed twice") {
  const std::string once = "*Vertices 3\n*Edges\n1 2 4\n2 3 1\n";
  CHECK_THAT(refusal("a.net", once + "1 2 4\n"), ContainsSubstring("give each pair one weight"));
  CHECK(weights_of(read_bytes("a.net", once + "1 2 4\n2 3 1\n").game).value(7, Sense::maximize) ==
        5);
}

TEST_CASE("A long edge list can be stopped while it is read") {
  const std::string text = fmt::to_string(fmt::join(Names(20000, "a b\n"), ""));
  CHECK(refusal("a.edges", text, {.poll = [] { throw InputError("stop"); }}) == "stop");
}

TEST_CASE("An infinite weight forbids a pair") {
  const auto best = [](const std::string& text, bool minimize) {
    return solve(read_bytes("a.edges", text).game, {.minimize = minimize, .device = Device::cpu})
        .value;
  };
  CHECK(best("a b 5\nb c 4\na c -inf", false) == 5);
  CHECK(best("a b -5\nb c -4\na c inf", true) == -5);
}

TEST_CASE("Modularity splits two joined triangles, in any unit") {
  const std::string weight = GENERATE("1", "0.1", "1e-200", "1e200");
  const Folder folder;
  folder.write(
      "a.edges",
      fmt::format("a b {0}\nb c {0}\na c {0}\nc d {0}\nd e {0}\ne f {0}\nd f {0}", weight));
  const auto result =
      nlohmann::json::parse(shell(folder, "coalix solve a.edges --modularity --json").out);
  CHECK_THAT(result["value"].get<double>(), Catch::Matchers::WithinRel(5.0 / 14, 1e-14));
  CHECK(result["coalitions"][0]["members"] == Names{"a", "b", "c"});
}

TEST_CASE("Modularity needs a graph with weight") {
  const ReadOptions options{.modularity = true};
  CHECK_THAT(refusal("a.edges", "a b 1\nb c -1", options),
             ContainsSubstring("line 2") && ContainsSubstring("0 or more"));
  CHECK_THAT(refusal("a.edges", "a b inf", options), ContainsSubstring("finite"));
  CHECK_THAT(refusal("a.edges", "a b 0", options), ContainsSubstring("a weight above 0"));
  CHECK_THAT(refusal("a.txt", "0 1", options), ContainsSubstring("--modularity applies only to"));
}

/// Whole weights, with loops, and some above 0.
struct Graph {
  Graph(int agents, std::mt19937_64& random) : weights(agents, std::vector<int>(agents)) {
    for (int a = 0; a < agents; ++a) {
      names.push_back(fmt::format("p{}", a));
      for (int b = 0; b <= a; ++b) weights[a][b] = weights[b][a] = static_cast<int>(random() % 4);
    }
    weights[0][1] = weights[1][0] = 1;
  }

  /// With its rows and their ends in any order.
  [[nodiscard]] std::string as_edges(const std::string& mark, std::mt19937_64& random) const {
    Names rows;
    for (std::size_t a = 0; a < names.size(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        Names cells{names[a], names[b], std::to_string(weights[a][b])};
        std::shuffle(cells.begin(), cells.begin() + 2, random);
        if (weights[a][b] != 0) rows.push_back(fmt::to_string(fmt::join(cells, mark)));
      }
    }
    std::ranges::shuffle(rows, random);
    return fmt::to_string(fmt::join(rows, "\n"));
  }

  [[nodiscard]] std::string as_sheet(const std::string& mark, std::mt19937_64& random) const {
    Names rows;
    for (std::size_t a = 0; a < names.size(); ++a) {
      rows.push_back(fmt::format("{}{}{}", names[a], mark, fmt::join(weights[a], mark)));
    }
    std::ranges::shuffle(rows, random);
    return fmt::format("{}{}\r\n{}", mark, fmt::join(names, mark), fmt::join(rows, "\r\n"));
  }

  /// The weights from each member of one set to each of another. A loop has two ends.
  [[nodiscard]] double between(Mask from, Mask to, int loop_ends) const {
    double sum = 0;
    for (int a = 0; std::cmp_less(a, names.size()); ++a) {
      for (int b = 0; std::cmp_less(b, names.size()); ++b) {
        if (contains(from, a) && contains(to, b)) sum += (a == b ? loop_ends : 1) * weights[a][b];
      }
    }
    return sum;
  }

  Names names;
  std::vector<std::vector<int>> weights;
};

TEST_CASE("Random graphs give their sums and their modularity, however they are written") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 100; ++round) {
    const Graph graph(2 + round % 6, random);
    const std::string mark = Names{" ", "\t", ",", ";", ", "}[round % 5];
    const std::string edges = graph.as_edges(mark, random);
    const std::string sheet = graph.as_sheet(mark, random);
    CAPTURE(edges, sheet);
    const Mask all = first_agents(static_cast<int>(graph.names.size()));
    const double total = graph.between(all, all, 2);
    Values sums;
    Values terms;
    for (Mask set = 0; set <= all; ++set) {
      const double degree = graph.between(set, all, 2);
      sums.push_back(graph.between(set, set, 0) / 2);
      terms.push_back((graph.between(set, set, 2) * total - degree * degree) / (total * total));
    }
    REQUIRE(values_of(read_bytes("a.edges", edges, {.names = graph.names}).game) == sums);
    REQUIRE(values_of(read_bytes("a.csv", sheet, kMatrix).game) == sums);
    REQUIRE(
        values_of(read_bytes("a.edges", edges, {.names = graph.names, .modularity = true}).game) ==
        terms);
  }
}

TEST_CASE("A damaged file of pair weights gives a game or an InputError") {
  constexpr std::string_view kSlips = " \t\n\n,,;\"#-x01.{";
  std::mt19937_64 random(2);
  int accepted = 0;
  constexpr int kRounds = 2000;
  for (int round = 0; round < kRounds; ++round) {
    const Graph graph(2 + round % 3, random);
    const bool sheet = round % 2 == 0;
    std::string text = sheet ? graph.as_sheet(",", random) : graph.as_edges(" ", random);
    for (int slip = 0; slip <= round % 7; ++slip) {
      text.replace(random() % text.size(), random() % 4, 1, kSlips[random() % kSlips.size()]);
    }
    CAPTURE(text);
    accepted +=
        refusal("a.edges", text, sheet ? kMatrix : ReadOptions{}) == "it was accepted" ? 1 : 0;
  }
  CHECK((accepted > 0 && accepted < kRounds));
}

}  // namespace
}  // namespace coalix::test
