#include <hwy/targets.h>

#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <set>

#include "generators/formula.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;

/// A hash of the bits of some values at the start and at the far end of a game.
std::uint64_t fingerprint(std::string_view name) {
  const Game game = generate(name, 40, 2026);
  std::uint64_t hash = 0;
  for (const Cube cube : {Cube{0, 0x3FF}, Cube{0xA500000000, 0x5000F00F00}}) {
    Values values(cube.size());
    GameAccess::source(game).read(cube, Sense::maximize, values.data());
    for (const double value : values) {
      hash = (std::rotl(hash, 5) ^ std::bit_cast<std::uint64_t>(value)) * 0x100000001b3;
    }
  }
  return hash;
}

TEST_CASE("Seeds give the values that they always gave, on every vector unit") {
  const std::map<std::string_view, std::uint64_t> pinned{{"uniform", 0x24df3248d24a074d},
                                                         {"normal", 0x1fb17c5ee40500e4},
                                                         {"ndcs", 0xd68c1e68853c98d4},
                                                         {"modified-uniform", 0x7f0a91a750773e87},
                                                         {"modified-normal", 0x07b1ce33317cde29},
                                                         {"exponential", 0xf62e13877b7effba},
                                                         {"beta", 0xceeb51fdb350cb87},
                                                         {"gamma", 0x1ce247d11dc85045},
                                                         {"agent-uniform", 0x9665a48a2d741151},
                                                         {"agent-normal", 0xd7056f6c239007ec},
                                                         {"team-size", 0x42e16c3a10dc7c46},
                                                         {"team-skill", 0xc8056c78bf2106b7},
                                                         {"even-size", 0x8002babac689537d},
                                                         {"integer-ties", 0x4a71b6baa53e22fd},
                                                         {"trucks", 0xaaf04d943af9fadc},
                                                         {"planted", 0xd92448b1156239cb}};
  const boost::scope::scope_exit restore([] { hwy::SetSupportedTargetsForTest(0); });
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const std::string_view name : generator_names()) {
      CAPTURE(name, hwy::TargetName(target));
      CHECK(fingerprint(name) == pinned.at(name));
    }
  }
}

TEST_CASE("A value depends on the seed, and not on how it is read") {
  for (const std::string_view name : generator_names()) {
    CAPTURE(name);
    const Game game = generate(name, 9, 3);
    const Values values = values_of(game);
    CHECK(values[0] == 0);
    CHECK(values != values_of(generate(name, 9, 4)));
    Values singly(values.size());
    for (Mask mask = 0; mask < values.size(); ++mask) {
      singly[mask] = GameAccess::source(game).value(mask, Sense::maximize);
    }
    CHECK(singly == values);
  }
}

TEST_CASE("A generated game has a bound before any value is read") {
  for (const std::string_view name : generator_names()) {
    const Game game = generate(name, 14, 1);
    for (const Sense sense : {Sense::maximize, Sense::minimize}) {
      const Values values = values_of(game, sense);
      double most = kForbidden;
      for (Mask mask = 1; mask < values.size(); ++mask) {
        most = std::max(most, values[mask] / size_of(mask));
      }
      CAPTURE(name, sense);
      CHECK(most <= GameAccess::source(game).most_per_member(sense));
    }
  }
  const Result stopped =
      solve(generate("agent-uniform", 27), {.device = Device::cpu, .threads = 1, .time_limit = 0});
  CHECK(stopped.bound >= stopped.value);
}

TEST_CASE("The portable functions agree with the library's") {
  Draws draws(1, 1);
  for (int i = 0; i < 2000; ++i) {
    const double x = std::ldexp(draws.uniform(), -(i % 100));
    REQUIRE(std::abs(portable_log(x) / std::log(x) - 1) < 1e-15);
    const double y = 2 * draws.uniform() - 1;
    REQUIRE(std::abs(portable_sin_quarter_turn(y) - std::sin(std::numbers::pi / 2 * y)) < 1e-15);
  }
}

TEST_CASE("Each family has its distribution's mean and variance") {
  struct Moments {
    double mean;
    double variance;
  };
  struct Members {
    double s;        ///< how many
    double w;        ///< their weights' sum
    double squares;  ///< the sum of the weights' squares
    double g;
  };
  constexpr double kBonusVariance = 0.2 * 2500 / 3 - 25;
  const std::map<std::string_view, std::function<Moments(Members)>> families{
      {"uniform", [](Members c) { return Moments{c.s / 2, c.s * c.s / 12}; }},
      {"normal", [](Members c) { return Moments{10 * c.s, 0.01 * c.s * c.s}; }},
      {"ndcs", [](Members c) { return Moments{c.s, c.s}; }},
      {"modified-uniform",
       [](Members c) { return Moments{5 * c.s + 5, 100 * c.s * c.s / 12 + kBonusVariance}; }},
      {"modified-normal", [](Members c) { return Moments{10 * c.s + 5, 0.01 + kBonusVariance}; }},
      {"exponential", [](Members c) { return Moments{c.s, c.s * c.s}; }},
      {"beta", [](Members c) { return Moments{c.s / 2, c.s * c.s / 8}; }},
      {"gamma", [](Members c) { return Moments{4 * c.s, 8 * c.s * c.s}; }},
      {"agent-uniform", [](Members c) { return Moments{c.w, c.squares / 3}; }},
      {"agent-normal", [](Members c) { return Moments{c.w, 0.01 * c.s}; }},
      {"team-size", [](Members c) { return Moments{c.s * c.g + 0.005, 1e-4 / 12}; }},
      {"team-skill", [](Members c) { return Moments{c.w * c.g + 0.005, 1e-4 / 12}; }},
      {"even-size",
       [](Members c) {
         return Moments{(std::fmod(c.s, 4) == 0 ? c.s : c.s / 2) + 5e-4, 1e-6 / 12};
       }},
      {"integer-ties", [](Members c) { return Moments{5 * c.s, 100 * c.s * c.s / 12}; }},
      {"trucks",
       [](Members c) { return Moments{-100 * std::ceil(c.w / 30) - c.s / 2, c.s * c.s / 12}; }}};

  constexpr int kAgents = 16;
  for (const auto& [name, moments_of] : families) {
    const Formula formula = make_formula(name, kAgents, 1);
    const Values values = values_of(generate(name, kAgents, 1));
    double sum = 0;
    double squares = 0;
    double neighbours = 0;
    double last = 0;
    for (Mask mask = 1; mask < values.size(); ++mask) {
      const double size = size_of(mask);
      Members members{size, formula.weight(mask), 0, std::exp(-std::pow((size - 7) / 3, 2))};
      for (int i = 0; i < kAgents; ++i) {
        members.squares += std::pow(formula.weight(mask & bit(i)), 2);
      }
      const Moments moments = moments_of(members);
      const double z = (values[mask] - moments.mean) / std::sqrt(moments.variance);
      sum += z;
      squares += z * z;
      neighbours += z * std::exchange(last, z);
    }
    CAPTURE(name);
    const auto count = static_cast<double>(values.size());
    CHECK(std::abs(sum / count) < 0.02);  // five standard errors
    CHECK(std::abs(neighbours / count) < 0.02);
    CHECK(std::abs(squares / count - 1) < 0.05);
  }
}

TEST_ON_EACH_DEVICE(planted, "The planted partition is the optimum") {
  for (int agents = 0; agents <= (device == Device::gpu ? 23 : 18); ++agents) {
    const std::uint64_t seed = 7 + agents;
    CAPTURE(agents);
    const Formula formula = make_formula("planted", agents, seed);
    const Result result = solve(generate("planted", agents, seed), {.device = device});
    CHECK(result.value == formula.planted_optimum());
    for (const Coalition& coalition : result.coalitions) {
      CHECK(mask_of(coalition) == formula.plant.coalition_of[coalition.members.front()]);
    }
  }
}

TEST_CASE("Prices cannot prove the planted partition") {
  // Three decoys that cover each agent twice, each taken half, are worth more than the optimum.
  // So the linear relaxation is too, and its value is the best bound that any prices give.
  constexpr int kAgents = 14;
  const Formula formula = make_formula("planted", kAgents, 1);
  const Values values = values_of(generate("planted", kAgents, 1));
  const Mask all = first_agents(kAgents);
  double relaxation = 0;
  for_each_coalition({0, all}, [&](std::uint64_t, Mask x) {
    if (size_of(x & formula.plant.marked) != 1) return;
    for_each_coalition({0, all ^ x}, [&](std::uint64_t, Mask y) {
      relaxation = std::max(relaxation, (values[all ^ x] + values[all ^ y] + values[x | y]) / 2);
    });
  });
  CHECK(relaxation > formula.planted_optimum() + formula.plant.gap / 2);
}

TEST_CASE("An unknown generator or size is refused") {
  CHECK_THROWS_AS(generate("unifrom", 4), InputError);
  CHECK_THROWS_AS(generate("uniform", -1), InputError);
  CHECK_THROWS_AS(generate("uniform", 63), InputError);
}

}  // namespace
}  // namespace coalix::test
