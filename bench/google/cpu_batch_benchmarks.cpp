#include <algorithm>
#include <cmath>

#include "base/context.hpp"
#include "batches.hpp"

namespace coalix::benchmarks {
namespace {

/// Each game's optimum by the same steps in nested loops. It finds no partition.
std::vector<double> plain_batch(const std::vector<double>& tables, int agents) {
  const std::size_t size = detail::bit(agents);
  std::vector<double> optima(tables.size() / size);
  std::vector<double> best(size);
  for (std::size_t game = 0; game < optima.size(); ++game) {
    const double* values = &tables[game * size];
    const auto solve = [&](std::size_t highest, std::size_t others) {
      double most = values[highest] + best[others];
      for (std::size_t part = others; part != 0; part = (part - 1) & others) {
        most = std::max(most, values[highest | part] + best[others ^ part]);
      }
      return most;
    };
    for (std::size_t highest = 1; highest < size / 2; highest *= 2) {
      for (std::size_t set = 0; set < highest; ++set) best[highest | set] = solve(highest, set);
    }
    optima[game] = solve(size / 2, size / 2 - 1);
  }
  return optima;
}

/// 128 MiB of tables, which is more than a cache holds.
void cpu_batch(::benchmark::State& state) {
  const int agents = static_cast<int>(state.range(0));
  const std::vector<double> tables = batch_on_host(agents, 24);
  std::vector<double> optima;
  double plain_seconds = detail::kInfinity;
  for (int run = 0; run < 3; ++run) {
    const detail::Stopwatch watch;
    optima = plain_batch(tables, agents);
    plain_seconds = std::min(plain_seconds, watch.seconds());
  }
  const BatchResult result =
      measure_batch(state, Tables::from_host(tables, agents),
                    {.device = Device::cpu, .threads = static_cast<int>(state.range(1))});
  const auto close = [](double a, double b) { return std::abs(a - b) <= 1e-14 * std::abs(b); };
  if (!std::ranges::equal(result.values, optima, close)) state.SkipWithError("the optima differ");
  state.counters["plain_loops"] = {plain_seconds, ::benchmark::Counter::kIsIterationInvariantRate};
  state.SetLabel(detail::vector_unit().name);
}

BENCHMARK(cpu_batch)
    ->ArgNames({"n", "threads"})
    ->ArgsProduct({{6, 8, 10, 12}, {1}})
    ->Args({8, 0})
    ->UseRealTime()
    ->Unit(::benchmark::kMillisecond);

}  // namespace
}  // namespace coalix::benchmarks
