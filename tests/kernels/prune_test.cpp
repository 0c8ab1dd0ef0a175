// Pruning against the DP and against plain loops, with good prices and with bad ones.
#include "prune/prune.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>

#include "generators/formula.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;

/// No coalition is worth more than its price, in exact arithmetic or nearly.
void check_prices(const std::vector<double>& prices, const Values& values) {
  REQUIRE(bit(static_cast<int>(prices.size())) == values.size());
  std::vector<Sum> sums(values.size());
  bool covered = true;
  for (Mask mask = 1; mask < values.size(); ++mask) {
    sums[mask] = sums[mask & (mask - 1)];
    sums[mask] += prices[lowest_agent(mask)];
    covered = covered && sums[mask] >= (Sum() += values[mask]);
  }
  REQUIRE(covered);
}

TEST_ON_EACH_DEVICE(families, "Pruning agrees with the DP on every family") {
  const int games = device == Device::gpu || kSanitized ? 16 : 80;
  for (const std::string_view name : generator_names()) {
    for (int seed = 0; seed < games; seed += kSanitized ? 2 : 1) {
      const int agents = 1 + seed % 16 - (seed % 16 > 12 && seed > 16 ? 4 : 0);
      const bool minimize = seed % 3 == 2;
      CAPTURE(name, agents, seed);
      const Game game = generate(name, agents, seed);
      Result pruned =
          solve(game, {.minimize = minimize, .method = Method::prune, .device = device});
      const Result exact =
          solve(game, {.minimize = minimize, .method = Method::dp, .device = Device::cpu});
      REQUIRE((pruned.status == Status::optimal && pruned.method == Method::prune));
      REQUIRE((pruned.device == device && pruned.layout.empty()));
      REQUIRE(std::abs(pruned.value - exact.value) <= agents * 0x1p-52 * std::abs(exact.value));
      check_partition(pruned, values_of(game));
      check_prices(minimize ? negated(pruned.prices) : pruned.prices,
                   values_of(game, minimize ? Sense::minimize : Sense::maximize));
    }
  }
}

TEST_ON_EACH_DEVICE(nasty, "Pruning is exact on games that have broken solvers") {
  for (const std::string_view kind : nasty_kinds()) {
    for (int seed = 0; seed < (device == Device::gpu || kSanitized ? 13 : 39); ++seed) {
      const int agents = seed % 13;
      CAPTURE(kind, agents, seed);
      const Values values = nasty_game(kind, agents, seed);
      const Result result =
          solve(Game::from_table(values), {.method = Method::prune, .device = device});
      check_optimal(result, values, plain_dp(values));
      if (!result.prices.empty()) check_prices(result.prices, values);
    }
  }
}

/// Starts from the prices that it is given, and keeps shortlists tiny so that they have to widen.
class Saboteur final : public Pricer {
 public:
  Saboteur(const Source& source, Backend& backend, Context& context, const Prices& prices)
      : Pricer(source), honest_(pass_pricer(source, backend, {}, context)), prices_(prices) {}

  std::vector<double> values(std::span<const Mask> coalitions) override {
    return honest_->values(coalitions);
  }
  Start open(Incumbents& /*incumbents*/) override { return {on_grid(prices_), {}}; }
  [[nodiscard]] std::size_t usual_capacity() const override { return 16; }
  Shortlist price_columns(const PricingRequest& request) override {
    return honest_->price_columns(request);
  }

 private:
  std::unique_ptr<Pricer> honest_;
  Prices prices_;
};

/// Prunes until it is done or `affordable` says no.
void sabotage(
    const Values& values, Device device, const Prices& prices, const PruneLimits& limits,
    Incumbents& incumbents,
    const std::function<bool(const Work&)>& affordable = [](const Work&) { return true; }) {
  const Game game = Game::from_table(values);
  const auto backend = backend_for(game, device);
  const Options options;
  Context context(options);
  const Budget budget(context, affordable);
  Saboteur pricer(GameAccess::source(game), *backend, context, prices);
  solve_by_pruning(pricer, limits, context, incumbents);
}

Result as_result(const Incumbents& incumbents) {
  Result result;
  if (incumbents.empty()) return result;
  result.status = Status::optimal;
  result.value = result.bound = incumbents.best().value().rounded();
  for (const Part& part : incumbents.best().parts) {
    Coalition& coalition = result.coalitions.emplace_back(Coalition{{}, part.value});
    for (Mask rest = part.id; rest != 0; rest &= rest - 1) {
      coalition.members.push_back(lowest_agent(rest));
    }
  }
  return result;
}

Prices bad_prices(int agents, int seed) {
  constexpr std::array kScales{0.0, 1e-15, 1.0, 100.0, 1e9, 1e18, 1e299, kInfinity};
  std::mt19937_64 random(seed);
  Prices prices;
  for (int i = 0; i < agents; ++i) {
    prices.of_agent[i] =
        kScales[seed % kScales.size()] * (static_cast<double>(random() % 2001) / 1000 - 1);
  }
  return prices;
}

TEST_ON_EACH_DEVICE(sabotaged, "Bad prices make pruning no less exact") {
  for (const std::string_view kind : nasty_kinds()) {
    for (int seed = 0; seed < (device == Device::gpu || kSanitized ? 8 : 32); ++seed) {
      const int agents = 4 + seed % 7;
      CAPTURE(kind, agents, seed);
      const Values values = nasty_game(kind, agents, seed);
      Incumbents incumbents(1, agents);
      sabotage(values, device, bad_prices(agents, seed), {.repricings = seed / 8 % 2 * 5},
               incumbents);
      const long double optimum = plain_dp(values);
      check_optimal(as_result(incumbents), values, optimum);
      if (!incumbents.empty()) REQUIRE(incumbents.bound() >= incumbents.best().value().rounded());
    }
  }
}

TEST_CASE("Wherever pruning stops, its bound holds") {
  const std::string_view name = GENERATE("normal", "trucks", "planted", "integer-ties");
  const Values values = values_of(generate(name, 11));
  const long double optimum = plain_dp(values);
  int bounded = 0;
  for (int calls = 0;; calls += 1 + calls / 8) {
    CAPTURE(name, calls);
    Incumbents incumbents(1, 11);
    try {
      sabotage(values, Device::cpu, {}, {}, incumbents,
               [left = calls](const Work&) mutable { return left-- > 0; });
      break;
    } catch (const OverBudget&) {
      REQUIRE(incumbents.bound() >= optimum);
      bounded += !incumbents.empty() && incumbents.bound() < kInfinity ? 1 : 0;
    }
  }
  CHECK(bounded > 0);
}

TEST_CASE("Past its memory, pruning leaves a partition and a bound") {
  const Values values = values_of(generate("team-skill", 16));
  Incumbents incumbents(1, 16);
  REQUIRE_THROWS_AS(sabotage(values, Device::cpu, {}, {.survivors = 64}, incumbents), OutOfMemory);
  CHECK(incumbents.bound() >= plain_dp(values));
  CHECK(incumbents.bound() < kInfinity);
  check_partition(as_result(incumbents), values);
}

TEST_ON_EACH_DEVICE(same_ties, "Pruning breaks ties alike on any number of threads") {
  for (const std::string_view kind : {"integer ties", "decimal ties", "ties of pairs", "uniform"}) {
    const Game game = Game::from_table(nasty_game(kind, 18, 1));
    const Result first = solve(game, {.method = Method::prune, .device = device, .threads = 1});
    for (const int threads : {2, 7}) {
      CAPTURE(kind, threads);
      const Result other =
          solve(game, {.method = Method::prune, .device = device, .threads = threads});
      CHECK(masks_of(other) == masks_of(first));
      CHECK(other.prices == first.prices);
    }
  }
}

void check_planted(int agents, int seed, Device device) {
  CAPTURE(agents, seed);
  const Result result =
      solve(generate("planted", agents, seed), {.method = Method::prune, .device = device});
  const Formula formula = make_formula("planted", agents, seed);
  REQUIRE((result.status == Status::optimal && result.method == Method::prune));
  for (const Mask mask : masks_of(result)) {
    CHECK(mask == formula.plant.coalition_of[lowest_agent(mask)]);
  }
}

TEST_CASE("Pruning finds the planted partition") {
  check_planted(kSanitized ? 21 : 26, 1, Device::cpu);
}

TEST_CASE("Pruning finds the planted partition beyond the DP's reach", "[gpu][large]") {
  skip_without_gpu();
  check_planted(35, 2, Device::gpu);
  check_planted(36, 3, Device::gpu);
}

TEST_CASE("auto turns to the DP when prices do not help") {
  if (kSanitized) SKIP("Too slow under the sanitizers");
  const Result result = solve(generate("trucks", 23), {.device = Device::cpu});
  CHECK((result.status == Status::optimal && result.method == Method::dp));
  CHECK(result.value == -400.00290471570634);  // as the DP alone finds
}

TEST_ON_EACH_DEVICE(invalid, "Pruning names the first value that is not valid") {
  for (const int agents : {4, 18}) {
    Values values = nasty_game("uniform", agents, 1);
    values[0] = values[bit(agents) - 3] = std::nan("");
    values[6] = kInfinity;
    CHECK_THROWS_WITH(solve(Game::from_table(values), {.method = Method::prune, .device = device}),
                      Catch::Matchers::ContainsSubstring("{1, 2} is inf"));
  }
}

}  // namespace
}  // namespace coalix::test
