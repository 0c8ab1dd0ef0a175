// What the benchmarks of pruning share between devices.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "measure.hpp"

namespace coalix::benchmarks {

/// Solves one game, and returns its time in the benchmark's unit.
using Trial = std::function<double(const Game&)>;

struct NamedGame {
  std::string name;
  Game game;
};

inline std::vector<NamedGame> standard_ten(int agents, int seeds) {
  std::vector<NamedGame> games;
  for (int family = 0; family < 10; ++family) {
    const std::string name(generator_names()[family]);
    for (int seed = 1; seed <= seeds; ++seed) {
      games.push_back({name + " " + std::to_string(seed), generate(name, agents, seed)});
    }
  }
  return games;
}

/// The hard five, and five more whose values come in lumps, on which no parameter was tuned.
inline std::vector<NamedGame> hard_games(int agents) {
  std::vector<NamedGame> games;
  for (const char* name : {"team-size", "team-skill", "even-size", "integer-ties", "trucks"}) {
    games.push_back({name, generate(name, agents)});
  }
  using detail::Mask;
  const auto add = [&](const char* name, auto value) {
    games.push_back(
        {name, Game::from_function(agents, [value](Mask mask, std::span<double> values) {
           for (double& out : values) {
             const double u = static_cast<double>(detail::scramble(mask) >> 11) * 0x1p-53;
             out = value(mask++, u);
           }
         })});
  };
  const auto size = [](Mask mask) { return static_cast<double>(detail::size_of(mask)); };
  const auto load = [=](Mask mask) {  // agents weigh 1 to 8
    return size(mask) + size(mask & 0xAAAAAAAAAA) + 2 * size(mask & 0xCCCCCCCCCC) +
           4 * size(mask & 0xF0F0F0F0F0);
  };
  add("quota", [=](Mask mask, double u) { return (load(mask) >= 29 ? 1 : 0) + 0.001 * u; });
  add("balance", [=](Mask mask, double u) { return -std::pow(load(mask) - 23.5, 2) + 0.1 * u; });
  add("gloves", [=](Mask mask, double u) {
    return std::floor(std::min(size(mask & 0x5555555555), size(mask & 0xAAAAAAAAAA)) / 4) +
           0.01 * u;
  });
  add("buses",
      [=](Mask mask, double u) { return -std::ceil(load(mask) / 17) - 0.01 * u * load(mask); });
  add("captains", [=](Mask mask, double u) {
    return std::sqrt(load(mask)) * (size(mask & 0x1F) == 2 ? 2 : 1) + 0.01 * u;
  });
  return games;
}

inline double seconds_to_prove(const Game& game, const Options& options) {
  const Result result = solve(game, options);
  return result.status == Status::optimal ? result.seconds.solve : detail::kInfinity;
}

/// Runs the trial on each game, and reports the median and the worst. The label has every figure.
inline void measure_each(::benchmark::State& state, const std::vector<NamedGame>& games,
                         const Trial& trial) {
  std::vector<double> figures;
  std::string label;
  while (state.KeepRunning()) {
    for (const auto& [name, game] : games) {
      figures.push_back(trial(game));
      label += fmt::format("{}: {:.3g}; ", name, figures.back());
    }
  }
  std::ranges::sort(figures);
  state.counters["median"] = (figures[figures.size() / 2] + figures[(figures.size() - 1) / 2]) / 2;
  state.counters["worst"] = figures.back();
  state.SetLabel(label);
}

/// The time under some options over that under others: the best of three each, taking turns.
inline double time_ratio(const Game& game, const Options& these, const Options& others) {
  double numerator = detail::kInfinity;
  double denominator = detail::kInfinity;
  for (int run = 0; run < 3; ++run) {
    numerator = std::min(numerator, seconds_to_prove(game, these));
    denominator = std::min(denominator, seconds_to_prove(game, others));
  }
  return numerator / denominator;
}

inline void once(::benchmark::Benchmark* benchmark) {
  benchmark->ArgName("n")->Iterations(1)->UseRealTime()->Unit(::benchmark::kSecond);
}

}  // namespace coalix::benchmarks
