// The answer is the optimum, whatever the values are like.
#include <algorithm>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>
#include <random>

#include "device/cpu/cpu.hpp"
#include "dp/dp.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;

/// Maximises the values, and minimises their negation.
void check_both_senses(const Values& values, long double optimum, Device device) {
  check_optimal(solve(Game::from_table(values), {.device = device}), values, optimum);
  const Values costs = negated(values);
  check_optimal(solve(Game::from_table(costs), {.minimize = true, .device = device}), costs,
                -optimum);
}

TEST_ON_EACH_DEVICE(against_brute_force, "Small nasty games have brute force's optimum") {
  for (const std::string_view kind : nasty_kinds()) {
    for (int agents = 0; agents <= 8; ++agents) {
      for (int seed = 0; seed < (device == Device::cpu ? 12 : 1); ++seed) {
        CAPTURE(kind, agents, seed);
        const Values values = nasty_game(kind, agents, seed);
        check_both_senses(values, brute_force(values), device);
      }
    }
  }
}

TEST_ON_EACH_DEVICE(against_plain_dp,
                    "Nasty games on both sides of each tile edge have the plain DP's optimum") {
  for (const std::string_view kind : nasty_kinds()) {
    for (int agents = 9; agents <= (kSanitized ? 15 : 16); ++agents) {
      CAPTURE(kind, agents);
      const Values values = nasty_game(kind, agents, 1);
      check_both_senses(values, plain_dp(values), device);
    }
  }
}

TEST_ON_EACH_DEVICE(generated, "Each generator's game has the plain DP's optimum") {
  for (const std::string_view name : generator_names()) {
    CAPTURE(name);
    const Game game = generate(name, 14, 5);
    const Values values = values_of(game);
    check_optimal(solve(game, {.device = device}), values, plain_dp(values));
    check_optimal(solve(game, {.minimize = true, .device = device}), values,
                  -plain_dp(negated(values)));
  }
}

TEST_CASE("Nasty games of many chunks have one optimum on both devices", "[gpu][large]") {
  skip_without_gpu();
  for (const std::string_view kind : nasty_kinds()) {
    CAPTURE(kind);
    const Values values = nasty_game(kind, 22, 1);
    const Game game = Game::from_table(values);
    const Result on_cpu = solve(game, {.device = Device::cpu});
    const long double optimum =
        on_cpu.status == Status::optimal ? check_partition(on_cpu, values) : kForbidden;
    check_optimal(solve(game, {.device = Device::gpu}), values, optimum);
  }
}

TEST_CASE("A near-tie in another chunk is found") {
  // Two partitions in halves, far apart in the table, that differ by far less than a unit.
  constexpr int kAgents = 22;
  const Mask all = first_agents(kAgents);
  for (const Mask better : {Mask{0x0007FF}, Mask{0x1FFC00}}) {
    Values values = nasty_game("all negative", kAgents, 1);
    for (const Mask half : {Mask{0x0007FF}, Mask{0x1FFC00}}) {
      values[half] = values[all ^ half] = 5.1;
    }
    values[better] += 1e-12;
    values[1 | bit(20)] = 4.1;  // draws the greedy start away
    const Result result = solve(Game::from_table(values), {.device = Device::cpu});
    CHECK(std::ranges::count(masks_of(result), better) == 1);
  }
}

TEST_CASE("The partition does not depend on the number of threads") {
  for (const std::string_view kind : {"uniform", "integer ties", "decimal ties", "ties of pairs",
                                      "a few near-ties", "mostly penalties"}) {
    CAPTURE(kind);
    const Game game = Game::from_table(nasty_game(kind, 17, 4));
    const std::vector<Mask> expected = masks_of(solve(game, {.device = Device::cpu, .threads = 1}));
    for (const int threads : {2, 3, 8}) {
      CHECK(masks_of(solve(game, {.device = Device::cpu, .threads = threads})) == expected);
    }
  }
}

TEST_CASE("Sums keep small values beside large ones") {
  const double no = kForbidden;
  const Result result = solve(Game::from_table({0, 1e18, 3, no, -1e18, no, no, no}));
  CHECK(result.value == 3);
  // The singletons are worth 0, and come within 1e18's rounding of the bound.
  CHECK(solve(Game::from_table({0, 1e18, -1e18, 500, 0, no, no, no})).value == 500);
  CHECK(solve(Game::from_table({0, 1e16, -1e16, 5, 0, no, no, no})).value == 5);
}

TEST_CASE("Sums that would overflow do not pass for forbidden") {
  const double no = kForbidden;
  const double lowest = std::numeric_limits<double>::lowest();
  CHECK(solve(Game::from_table({0, no, lowest, no})).status == Status::infeasible);
  CHECK(solve(Game::from_table({0, lowest, lowest, lowest})).value == lowest);
}

TEMPLATE_TEST_CASE("A score never understates a value, and overstates it by less than a unit", "",
                   std::int16_t, std::int32_t) {
  Prices prices;
  prices.of_agent[0] = 1e18;
  const Quantiser<TestType> quantiser(prices, 2e18);
  const double price = quantiser.prices.of(1);
  for (const double value : {0.0, 3.0, -3.0, 1e-320, -1e-320, 1e18, -1e18, 123456789e9}) {
    CAPTURE(value);
    const TestType score = quantiser.score(value, price);
    CHECK(quantiser.bound(1, score) >= value);
    CHECK(quantiser.bound(1, score - 1) < value);
    Sum sum;
    sum += value;
    CHECK(quantiser.bound(1, quantiser.score_to_beat(1, sum)) > value);
    CHECK(quantiser.bound(1, quantiser.score_to_beat(1, sum) - 1) <= value);
  }
  CHECK(quantiser.score(kForbidden, price) == kWorstScore<TestType>);
}

/// The CPU, with a record of the rounds that it is asked for and any amount of memory.
class Spy final : public Backend {
 public:
  explicit Spy(const Game& game) : cpu_(backend_for(game, Device::cpu)) {}

  /// A letter for each: short, integer or double.
  std::string rounds;
  bool has_short_steps = true;
  double memory = kInfinity;

  [[nodiscard]] Costs costs() const override {
    Costs costs = cpu_->costs();
    costs.has_short_steps = has_short_steps;
    return costs;
  }
  [[nodiscard]] std::string memory_name() const override { return "the spy"; }
  [[nodiscard]] double free_bytes() const override { return memory; }
  double value(Mask coalition) override { return cpu_->value(coalition); }
  std::vector<double> gather(std::span<const Mask> coalitions) override {
    return cpu_->gather(coalitions);
  }
  Shortlist price_columns(const PricingRequest& request, Context& context) override {
    return cpu_->price_columns(request, context);
  }
  ValueSummary summarise(Cube cube, const Prices& prices) override {
    return cpu_->summarise(cube, prices);
  }

  std::unique_ptr<DpKernels<std::int16_t>> dp_kernels(
      const Quantiser<std::int16_t>& scoring) override {
    rounds += 's';
    return cpu_->dp_kernels(scoring);
  }

  std::unique_ptr<DpKernels<std::int32_t>> dp_kernels(
      const Quantiser<std::int32_t>& scoring) override {
    rounds += 'i';
    return cpu_->dp_kernels(scoring);
  }

  std::unique_ptr<DpKernels<double>> dp_kernels(const Verbatim& scoring) override {
    rounds += 'd';
    return cpu_->dp_kernels(scoring);
  }

 private:
  std::unique_ptr<Backend> cpu_;
};

std::string rounds_of(const Game& game) {
  Spy spy(game);
  Context context;
  Incumbents incumbents(1, game.agents());
  solve_by_dp(spy, spy, {game.agents()}, context, incumbents);
  return spy.rounds;
}

TEST_CASE("A game takes no more rounds than its values call for") {
  const auto rounds = [](std::string_view kind) {
    return rounds_of(Game::from_table(nasty_game(kind, 17, 1)));
  };
  CHECK(rounds("all ties").empty());
  CHECK(rounds("ties of a tenth").empty());
  CHECK(rounds("uniform") == "s");
  CHECK(rounds("times 1e-12") == "s");
  CHECK(rounds("plus 1e9 a member") == "s");
  CHECK(rounds("plus unequal billions") == "s");
  CHECK(rounds("some penalties") == "s");
  CHECK(rounds("only pairs") == "s");
  CHECK(rounds("penalties alone") == "ss");
  CHECK(rounds("near-ties under a wide gap") == "sid");
}

// Agents are left over, so the unit is 1e-4 or so, and many partitions score within one of the
// best.
TEST_CASE("The walk back finds the best of many partitions that 16 bits cannot rank") {
  constexpr int kAgents = 14;
  for (int seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    std::uniform_real_distribution<double> noise(0, 0.004 * (1 + seed % 4));
    Values values(bit(kAgents));
    for (Mask mask = 1; mask < values.size(); ++mask) {
      values[mask] = size_of(mask) * (size_of(mask) == 4 ? 2 : 1) + noise(random);
    }
    const Game game = Game::from_table(values);
    CHECK(rounds_of(game) == "s");
    check_optimal(solve(game, {.method = Method::dp}), values, plain_dp(values));
  }
}

TEST_CASE("A large game passes the trials of 16 bits, or goes on to wider scores") {
  CHECK(rounds_of(generate("uniform", 20)) == "s");
  CHECK(rounds_of(Game::from_table(nasty_game("near-ties under a wide gap", 21, 1))) == "sid");
}

TEST_CASE("A device that is slow in 16 bits uses them only if 32 do not fit") {
  const Game game = generate("uniform", 20);
  const double optimum = solve(game).value;
  for (const auto& [bytes, expected] : {std::pair(3.0, "i"), {1.5, "s"}}) {
    Spy spy(game);
    spy.has_short_steps = false;
    spy.memory = std::ldexp(bytes, game.agents());
    Context context;
    Incumbents incumbents(1, game.agents());
    solve_by_dp(spy, spy, {game.agents()}, context, incumbents);
    CHECK(spy.rounds == expected);
    CHECK(incumbents.best().value().rounded() == optimum);
  }
}

TEST_CASE("Without memory for doubles, the integer round's partition and bound remain") {
  const Values values = nasty_game("near-ties under a wide gap", 18, 1);
  const Game game = Game::from_table(values);
  Spy spy(game);
  spy.memory = 4.0 * static_cast<double>(values.size());
  const Options options;
  Context context(options);
  Incumbents incumbents(1, game.agents());
  CHECK_THROWS_AS(solve_by_dp(spy, spy, {game.agents()}, context, incumbents), OutOfMemory);
  const double optimum = solve(game).value;
  CHECK(incumbents.best().value().rounded() > optimum - 1e-6);
  CHECK((incumbents.bound() >= optimum && incumbents.bound() < optimum + 1e-6));
}

}  // namespace
}  // namespace coalix::test
