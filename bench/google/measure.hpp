// What the benchmark programs share.
#pragma once

#include <benchmark/benchmark.h>

#include <coalix/coalix.hpp>
#include <vector>

#include "device/cpu/cpu.hpp"
#include "device/dp_job.hpp"
#include "model/source.hpp"

namespace coalix::benchmarks {

/// The DP's benchmarks' game: float64 `uniform`.
inline Game benchmark_game(int agents) { return generate("uniform", agents); }

/// On every core.
void tabulate_on_host(const Game& game, double* table);

inline std::vector<double> host_table(const Game& game) {
  std::vector<double> table(detail::bit(game.agents()));
  tabulate_on_host(game, table.data());
  return table;
}

inline void count_steps(::benchmark::State& state, int agents) {
  state.counters["steps"] = {detail::DpJob{agents}.splittings(),
                             ::benchmark::Counter::kIsIterationInvariantRate};
}

/// Times whole calls of `solve`: allocation, every pass, and the walk back to the partition.
inline Result measure_solve(::benchmark::State& state, const Game& game, const Options& options) {
  Result result;
  while (state.KeepRunning()) {
    result = solve(game, options);
    if (result.status != Status::optimal) state.SkipWithError(result.message);
  }
  count_steps(state, game.agents());
  state.counters["optimum"] = result.value;
  return result;
}

}  // namespace coalix::benchmarks
