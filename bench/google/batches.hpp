// What the benchmarks of batches share.
#pragma once

#include "measure.hpp"

namespace coalix::benchmarks {

/// An entry of tables that lie end to end, each distributed as `uniform` is.
COALIX_HOST_DEVICE inline double batch_value(int agents, std::uint64_t index) {
  const auto draw = static_cast<double>(detail::scramble(index) >> 11);
  return detail::size_of(index & detail::first_agents(agents)) * draw * 0x1p-53;
}

/// 2^bits entries.
inline std::vector<double> batch_on_host(int agents, int bits) {
  std::vector<double> tables(detail::bit(bits));
  for (std::uint64_t i = 0; i < tables.size(); ++i) tables[i] = batch_value(agents, i);
  return tables;
}

/// Times whole calls of `solve_batch`, partitions included.
inline BatchResult measure_batch(::benchmark::State& state, const Tables& games,
                                 const BatchOptions& options) {
  BatchResult result = solve_batch(games, options);
  while (state.KeepRunning()) {
    result = solve_batch(games, options);
    if (result.status != Status::optimal) state.SkipWithError(result.message);
  }
  state.counters["games"] = {static_cast<double>(games.size()),
                             ::benchmark::Counter::kIsIterationInvariantRate};
  return result;
}

}  // namespace coalix::benchmarks
