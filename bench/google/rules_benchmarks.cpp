// Lists, rules and runners-up, on the CPU.
#include <random>

#include "model/incumbents.hpp"
#include "trials.hpp"

namespace coalix::benchmarks {
namespace {

using namespace detail;

/// The singletons and a million random coalitions of 2 to 8, with the values of `ndcs`.
void cpu_long_list(::benchmark::State& state) {
  const int agents = static_cast<int>(state.range(0));
  std::vector<NamedGame> games;
  for (int seed = 1; seed <= 3; ++seed) {
    const Game ndcs = generate("ndcs", agents, seed);
    std::mt19937_64 random(seed);
    std::vector<Coalition> list;
    for (int i = 0; i < agents + 1'000'000; ++i) {
      Mask mask = i < agents ? bit(i) : 0;
      for (const int size = i < agents ? 1 : 2 + i % 7; size_of(mask) < size;) {
        mask |= bit(static_cast<int>(random() % agents));
      }
      list.push_back({members_of(mask), GameAccess::source(ndcs).value(mask, Sense::maximize)});
    }
    games.push_back({fmt::format("seed {}", seed), Game::from_list(agents, list)});
  }
  measure_each(state, games,
               [](const Game& game) { return seconds_to_prove(game, {.device = Device::cpu}); });
}

/// Teams of 3 or 4, from pair scores that are whole numbers from 0 to 5, or to 999.
void cpu_teams(::benchmark::State& state) {
  const auto agents = static_cast<std::size_t>(state.range(0));
  std::vector<NamedGame> games;
  for (int seed = 1; seed <= 6; ++seed) {
    std::mt19937_64 random(seed);
    std::vector<double> scores(agents * agents);
    for (std::size_t a = 0; a < agents; ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        scores[a * agents + b] = scores[b * agents + a] =
            static_cast<double>(random() % (seed <= 3 ? 6 : 1000));
      }
    }
    games.push_back({fmt::format("seed {}", seed), Game::from_pair_weights(scores)});
  }
  measure_each(state, games, [](const Game& game) {
    return seconds_to_prove(game, {.device = Device::cpu, .max_size = 4, .min_size = 3});
  });
}

/// The time for the best 100 over that for the best, on a table in memory.
template <Method Chosen>
void cpu_top_100_over_1(::benchmark::State& state) {
  measure_each(state, standard_ten(static_cast<int>(state.range(0)), 1), [](const Game& game) {
    return time_ratio(Game::from_table(host_table(game)),
                      {.method = Chosen, .device = Device::cpu, .top = 100},
                      {.method = Chosen, .device = Device::cpu, .top = 1});
  });
}

BENCHMARK(cpu_long_list)->Apply(once)->Arg(40);
BENCHMARK(cpu_teams)->Apply(once)->Arg(24);
BENCHMARK(cpu_top_100_over_1<Method::automatic>)
    ->Name("cpu_top_100_over_1/auto")
    ->Apply(once)
    ->Arg(25);
BENCHMARK(cpu_top_100_over_1<Method::dp>)->Name("cpu_top_100_over_1/dp")->Apply(once)->Arg(25);

}  // namespace
}  // namespace coalix::benchmarks
