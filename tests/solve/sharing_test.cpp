// Sharing out a given partition: the nucleolus, the core's one point, and sampled Shapley values.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "lp/column_generation.hpp"
#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring, Catch::Matchers::WithinAbs;
using detail::kForbidden, detail::kInfinity, detail::members_of;

Values table_of(int agents, const std::function<double(Mask)>& value) {
  Values values(bit(agents));
  for (Mask mask = 1; mask < values.size(); ++mask) values[mask] = value(mask);
  return values;
}

double sum_over(Mask coalition, const Values& amounts) {
  double sum = 0;
  for (const int agent : members_of(coalition)) sum += amounts[agent];
  return sum;
}

Values whole_numbers(int count, int most, std::mt19937_64& random) {
  Values numbers(count);
  for (double& number : numbers) number = static_cast<double>(1 + random() % most);
  return numbers;
}

void require_near(const Values& found, const Values& expected, double tolerance = 1e-9) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    REQUIRE_THAT(found[i], WithinAbs(expected[i], tolerance));
  }
}

/// Aumann and Maschler (1985): equal awards up to half of each claim, and then equal losses.
Values talmud_rule(const Values& claims, double estate) {
  const double total = std::reduce(claims.begin(), claims.end());
  const auto awards_at = [&](double level) {
    Values awards = claims;
    for (double& x : awards) {
      x = estate < total / 2 ? std::min(x / 2, level) : std::max(x / 2, x + level);
    }
    return awards;
  };
  double level = -total;
  for (int halvings = 0; halvings < 60; ++halvings) {
    const double next = level + std::ldexp(total, -halvings);
    if (sum_over(first_agents(static_cast<int>(claims.size())), awards_at(next)) <= estate) {
      level = next;
    }
  }
  return awards_at(level);
}

/// Littlechild (1974), for runways in rising order: the first k pay alike for the k that pays
/// least.
Values airport_rule(const Values& runways) {
  Values fees;
  const std::size_t count = runways.size();
  while (fees.size() < count) {
    const double paid = std::reduce(fees.begin(), fees.end());
    double least = kInfinity;
    for (std::size_t k = fees.size(); k < count; ++k) {
      least = std::min(least, (runways[k] - paid) /
                                  static_cast<double>(k - fees.size() + (k + 1 < count ? 2 : 1)));
    }
    fees.push_back(least);
  }
  return fees;
}

TEST_ON_EACH_DEVICE(closed_forms, "The nucleolus is the Talmud's rule, and Littlechild's") {
  for (int seed = 0; seed < (kSanitized ? 4 : 14); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const int agents = 2 + seed;
    Values claims = whole_numbers(agents, seed % 2 == 0 ? 5 : 300, random);
    const Mask all = first_agents(agents);
    const double estate = std::ceil(sum_over(all, claims) * (1 + seed % 5) / 6);
    const Values left =
        table_of(agents, [&](Mask m) { return std::max(0.0, estate - sum_over(all ^ m, claims)); });
    require_near(
        share(Game::from_table(left), {.device = device, .payoffs = Payoffs::nucleolus}).payoffs,
        talmud_rule(claims, estate));

    std::ranges::sort(claims);
    const Values costs = table_of(agents, [&](Mask m) { return claims[std::bit_width(m) - 1]; });
    require_near(share(Game::from_table(costs),
                       {.minimize = true, .device = device, .payoffs = Payoffs::nucleolus})
                     .payoffs,
                 airport_rule(claims));
  }
}

/// A program for each stage, and one more for each coalition, to see if it can get off the level.
/// Every agent is worth 0 alone, and no value is above 100.
class PlainNucleolus {
 public:
  PlainNucleolus(const Values& values, const std::vector<Coalition>& partition)
      : values_(values),
        agents_(static_cast<int>(std::bit_width(values.size() - 1))),
        paid_(values.size(), NAN) {
    paid_[0] = 0;
    for (const Coalition& coalition : partition) {
      paid_[mask_of(coalition)] = values[mask_of(coalition)];
    }
  }

  Values payoffs() {
    const auto is_open = [this](Mask m) { return std::isnan(paid_[m]) && values_[m] > kForbidden; };
    while (std::ranges::any_of(std::views::iota(Mask{1}, values_.size()), is_open)) {
      const double room = most(0, 0).back();
      for (Mask m = 1; m < values_.size(); ++m) {
        if (!is_open(m)) continue;
        const double best = sum_over(m, most(m, room));
        if (best < values_[m] - 100 + room + 1e-6) paid_[m] = best;
      }
    }
    Values payoffs = most(0, 0);
    payoffs.pop_back();
    return payoffs;
  }

 private:
  /// The payoffs that give a coalition most, and the room: 100 less the greatest open excess.
  /// Without a coalition they make that most.
  [[nodiscard]] Values most(Mask favourite, double least_room) const {
    std::vector<detail::Interval> limits{{least_room, 1000}};
    std::vector<std::vector<int>> rows(agents_);
    std::vector<int> open{0};
    std::vector<int> signs{1};
    for (Mask m = 1; m < values_.size(); ++m) {
      if (values_[m] == kForbidden) continue;
      for (const int agent : members_of(m)) rows[agent].push_back(static_cast<int>(limits.size()));
      if (!std::isnan(paid_[m])) {
        limits.push_back({paid_[m], paid_[m]});
        continue;
      }
      open.push_back(static_cast<int>(limits.size()));
      signs.push_back(-1);
      limits.push_back({values_[m] - 100, kInfinity});
    }
    detail::LinearProgram program(limits);
    for (int agent = 0; agent < agents_; ++agent) {
      program.add({.cost = -1.0 * static_cast<double>(favourite >> agent & 1), .seed = true},
                  rows[agent]);
    }
    program.add({.cost = favourite == 0 ? -1.0 : 0.0, .seed = true}, open, signs);
    detail::Context context{Options{}};
    const detail::LpSolution solution =
        generate_columns(program, {.first = 10, .per_round = 10}, context);
    REQUIRE(solution.status == detail::LpStatus::solved);
    return solution.amounts(program.size());
  }

  const Values& values_;
  int agents_;
  Values paid_;
};

TEST_ON_EACH_DEVICE(plain_sequence, "The nucleolus of a partition is a plain sequence's") {
  for (int seed = 0; seed < (kSanitized ? 3 : 24); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const int agents = 3 + seed % 3;
    const Mask cut = seed % 4 == 3 ? 3 : first_agents(agents);
    std::vector<Coalition> partition{{members_of(cut)}};
    if (cut != first_agents(agents)) partition.push_back({members_of(first_agents(agents) ^ cut)});
    const Values values = table_of(agents, [&](Mask m) {
      if (size_of(m) == 1) return 0.0;
      const bool may_lack = seed % 2 == 0 && m != cut;
      return may_lack && random() % 4 == 0 ? kForbidden
                                           : static_cast<double>(random() % (3 + seed));
    });
    const Result result = share(Game::from_table(values),
                                {.device = device, .payoffs = Payoffs::nucleolus}, partition);
    require_near(result.payoffs, PlainNucleolus(values, partition).payoffs(), 1e-4);
  }
}

TEST_ON_EACH_DEVICE(properties,
                    "Payoffs are symmetric, pay dummies their own, and scale and shift") {
  for (const Payoffs rule : {Payoffs::core, Payoffs::nucleolus, Payoffs::shapley}) {
    for (const int agents : {4, 7, kSanitized ? 8 : 13}) {
      CAPTURE(rule, agents);
      std::mt19937_64 random(agents);
      Values weights = whole_numbers(agents, 9, random);
      weights[1] = weights[0];
      weights[2] = 0;
      const Values shifts = whole_numbers(agents, 50, random);
      const auto value = [&](Mask m) { return std::pow(sum_over(m, weights), 2); };
      const auto payoffs_of = [&](const std::function<double(Mask)>& of) {
        return share(Game::from_table(table_of(agents, of)), {.device = device, .payoffs = rule})
            .payoffs;
      };
      Values payoffs = payoffs_of(value);
      REQUIRE_THAT(payoffs.at(0), WithinAbs(payoffs.at(1), 1e-9));
      REQUIRE_THAT(payoffs.at(2), WithinAbs(0, 1e-9));
      for (int agent = 0; double& payoff : payoffs) payoff = 2.5 * payoff - shifts[agent++];
      require_near(payoffs_of([&](Mask m) { return 2.5 * value(m) - sum_over(m, shifts); }),
                   payoffs);
    }
  }
}

TEST_CASE("Sampled Shapley values add up, repeat, and err about as much as they say") {
  const Game game = generate("ndcs", 12, 3);
  const Result exact = share(game, {.payoffs = Payoffs::shapley});
  const Options options{.payoffs = Payoffs::shapley, .samples = 4000};
  const Result sampled = share(game, options);
  CHECK(sampled.payoffs == share(game, options).payoffs);
  CHECK(sampled.payoffs !=
        share(game, {.payoffs = Payoffs::shapley, .random_seed = 2, .samples = 4000}).payoffs);
  CHECK_THAT(sum_over(first_agents(12), sampled.payoffs), WithinAbs(exact.value, 1e-9));
  double squares = 0;
  for (int agent = 0; agent < 12; ++agent) {
    squares +=
        std::pow((sampled.payoffs[agent] - exact.payoffs[agent]) / sampled.errors.at(agent), 2);
  }
  CHECK((squares > 3 && squares < 36));

  // An order and its reverse are exact together where only pairs have dividends.
  const Game squared = Game::from_callable(
      100, [](std::span<const int> members) { return std::pow(members.size(), 2); });
  require_near(share(squared, {.payoffs = Payoffs::shapley, .samples = 4}).payoffs,
               Values(100, 100));
}

TEST_CASE("A finite penalty leaves the nucleolus as it is where that coalition is forbidden") {
  for (int seed = 0; seed < (kSanitized ? 4 : 60); ++seed) {
    CAPTURE(seed);
    const auto payoffs_with = [&](double penalty) {
      std::mt19937_64 random(seed);
      const int agents = 4 + seed % 3;
      const Values values = table_of(agents, [&](Mask m) {
        if (size_of(m) == 1) return 0.0;
        return size_of(m) < agents && random() % 3 == 0 ? penalty
                                                        : static_cast<double>(random() % 4);
      });
      return share(Game::from_table(values), {.payoffs = Payoffs::nucleolus}).payoffs;
    };
    require_near(payoffs_with(-std::pow(10, 6 + seed % 10)), payoffs_with(kForbidden));
  }
}

TEST_CASE("Payoffs that lie far from the fair shares are found") {
  const Game game = Game::from_list(
      5,
      {{{0, 1}, 0}, {{2}, 0}, {{4}, 0}, {{0, 4}, 0}, {{0, 2, 3, 4}, 1}, {{0, 1, 2, 3, 4}, 1e-6}});
  const Result result = share(game, {.payoffs = Payoffs::core});
  const Game far =
      Game::from_table({0, 0.118, 0.351, 10000003.22, 0.568, 2.905, 2.215, 10000008.973, kForbidden,
                        3.418, 2.523, 10000002.789, 1.267, 7.97, 1.019, 10000009.785});
  CHECK(share(far, {.payoffs = Payoffs::core}, {{{0}}, {{1, 3}}, {{2}}}).status == Status::optimal);
  CHECK_THAT(sum_over(0b11101, result.payoffs), WithinAbs(1, 1e-12));
}

TEST_CASE("All agents together may leave a partition, unless a rule forbids that") {
  const Game game = Game::from_table({0, 1, 1, 10});
  CHECK(share(game, {.payoffs = Payoffs::core}, {{{0}}, {{1}}}).epsilon == 8);
  CHECK(share(game, {.min_coalitions = 2, .payoffs = Payoffs::core}, {{{0}}, {{1}}}).epsilon == 0);
}

TEST_CASE("share takes a result's sense, and verify refutes any other point of the core") {
  const Folder folder;
  folder.write("costs.txt", "0 5 7 8");
  shell(folder, "coalix solve costs.txt --minimize -o best.json");
  CHECK_THAT(shell(folder, "coalix share costs.txt best.json --payoffs core").out,
             ContainsSubstring("3  0 (alone 5)"));

  folder.write("game.txt", "0 0 0 0 0 0 100 200");
  const auto verdict_on = [&](const std::string& rest) {
    folder.write("r.json",
                 R"({"status": "optimal", "shared": true, "payoff_rule": "core", "stable": true,
                            "coalitions": [{"members": ["0", "1", "2"]}], )" +
                     rest + "}");
    return shell(folder, "coalix verify game.txt r.json").out;
  };
  CHECK_THAT(verdict_on(R"("epsilon": -50, "payoffs": {"0": 50, "1": 75, "2": 75})"),
             ContainsSubstring("right in its payoffs"));
  CHECK_THAT(verdict_on(R"("epsilon": -50, "payoffs": {"0": 50, "1": 80, "2": 70})"),
             ContainsSubstring("nearer to the fair"));
  CHECK_THAT(verdict_on(R"("epsilon": -40, "payoffs": {"0": 40, "1": 80, "2": 80})"),
             ContainsSubstring("lower epsilon"));
}

TEST_CASE("A limit of size is not taken for there being no payoffs") {
  CHECK_THROWS_AS(share(generate("uniform", 34, 1), {.payoffs = Payoffs::shapley}), InputError);
  const Game pairs = Game::from_pair_weights(Values(std::size_t{45} * 45, 1));
  const Result solved = solve(pairs, {.payoffs = Payoffs::nucleolus});
  CHECK(solved.status == Status::optimal);
  CHECK_THAT(solved.notes.at(0), ContainsSubstring("up to 44 agents"));
}

TEST_CASE("The core's point does not jump where the value to share is nearly 0") {
  const Game game = Game::from_table(
      {0, -10, -30, -1, -20, -100, -100, -100, -40, -100, -100, -100, -1, -100, -100, 0x1p-40});
  require_near(share(game, {.payoffs = Payoffs::core}).payoffs, {10, -10, 10, -10});
}

TEST_CASE("share takes a partition from a table, and verify checks it by Kohlberg's criterion") {
  using Json = nlohmann::json;
  const Folder folder;
  folder.write("game.csv", "coalition,value\na,0\nb,0\nc,0\nd,1\na+b,8\na+b+c,12\nc+d,0.5\n");
  folder.write("teams.csv", "agent,coalition\na,x\nb,x\nc,x\nd,y\n");
  const Run run =
      shell(folder, "coalix share game.csv teams.csv --payoffs nucleolus -o shares.json");
  CHECK_THAT(run.out, ContainsSubstring("5  a (alone 0)") &&
                          ContainsSubstring("most tempted to leave is {d}"));
  Json result = Json::parse(shell(folder, "cat shares.json").out);
  CHECK(result["payoffs"] == Json::parse(R"({"a": 5, "b": 5, "c": 2, "d": 1})"));
  CHECK(shell(folder, "coalix verify game.csv shares.json").exit == 0);

  result["payoffs"].update({{"a", 5.001}, {"b", 4.999}});
  folder.write("wrong.json", result.dump());
  CHECK_THAT(shell(folder, "coalix verify game.csv wrong.json").out,
             ContainsSubstring("not the nucleolus: {b} could have more"));

  folder.write("short.csv", "agent,coalition\na,x\nb,x\nc,y\nd,y\n");
  CHECK(shell(folder, "coalix share game.csv short.csv --payoffs core -o none.json").exit == 3);
  CHECK(shell(folder, "coalix verify game.csv none.json").exit == 0);
  CHECK_THAT(shell(folder, "coalix share game.csv --payoffs core").err,
             ContainsSubstring("no value for {a, b, c, d}"));
}

}  // namespace
}  // namespace coalix::test
