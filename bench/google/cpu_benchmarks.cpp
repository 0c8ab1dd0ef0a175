#include <hwy/targets.h>

#include <boost/scope/scope_exit.hpp>
#include <cmath>
#include <map>

#include "base/context.hpp"
#include "device/cpu/cpu.hpp"
#include "measure.hpp"
#include "verify/plain_dp.hpp"

namespace coalix::benchmarks {
namespace {

struct PlainRun {
  double seconds;
  double optimum;
};

/// The same steps in two nested loops, on one thread. It runs once for each size.
PlainRun plain_run(int agents) {
  static std::map<int, PlainRun> runs;
  if (!runs.contains(agents)) {
    const std::vector<double> table = host_table(benchmark_game(agents));
    const detail::Stopwatch watch;
    const auto optimum = reference::plain_dp<double>(table);
    runs[agents] = {watch.seconds(), optimum};
  }
  return runs.at(agents);
}

void cpu_plain_loop(::benchmark::State& state) {
  const int agents = static_cast<int>(state.range(0));
  while (state.KeepRunning()) state.SetIterationTime(plain_run(agents).seconds);
  count_steps(state, agents);
  state.counters["optimum"] = plain_run(agents).optimum;
}

/// With the widest vectors, or the next.
void cpu_one_thread(::benchmark::State& state) {
  const boost::scope::scope_exit restore([] { hwy::DisableTargets(0); });
  if (state.range(1) != 0) hwy::DisableTargets(hwy::SupportedAndGeneratedTargets().front());
  const int agents = static_cast<int>(state.range(0));
  const PlainRun plain = plain_run(agents);
  const Result result = measure_solve(state, Game::from_table(host_table(benchmark_game(agents))),
                                      {.method = Method::dp, .device = Device::cpu, .threads = 1});
  if (std::abs(result.value / plain.optimum - 1) > 1e-14) state.SkipWithError("the optima differ");
  state.counters["plain_loops"] = {plain.seconds, ::benchmark::Counter::kIsIterationInvariantRate};
  state.SetLabel(detail::vector_unit().name);
}

void cpu_threads(::benchmark::State& state) {
  const int threads = static_cast<int>(state.range(1));
  if (threads > detail::default_threads()) {
    state.SkipWithMessage("more threads than cores");
    return;
  }
  measure_solve(state,
                Game::from_table(host_table(benchmark_game(static_cast<int>(state.range(0))))),
                {.method = Method::dp, .device = Device::cpu, .threads = threads});
  state.SetLabel(detail::vector_unit().name);
}

BENCHMARK(cpu_plain_loop)
    ->ArgName("n")
    ->Arg(22)
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(::benchmark::kSecond);
BENCHMARK(cpu_one_thread)
    ->ArgNames({"n", "narrower"})
    ->ArgsProduct({{22}, {0, 1}})
    ->UseRealTime()
    ->Unit(::benchmark::kSecond);
BENCHMARK(cpu_threads)
    ->ArgNames({"n", "threads"})
    ->ArgsProduct({{25}, {1, 2, 4, 8, 16}})
    ->Args({27, 16})
    ->UseRealTime()
    ->Unit(::benchmark::kSecond);

}  // namespace
}  // namespace coalix::benchmarks
