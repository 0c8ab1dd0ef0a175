#include "api/solve.hpp"
#include "dp/subset_table.hpp"
#include "on_gpu.hpp"
#include "race/ceiling.hpp"
#include "trials.hpp"

namespace coalix::benchmarks {
namespace {

using namespace detail;

const Options& on_gpu() {
  static const Options options{.method = Method::dp, .device = Device::gpu};
  return options;
}

void table_on_device(::benchmark::State& state, int agents) {
  const Buffer<double> table = device_table(benchmark_game(agents));
  const double ceiling = gpu_add_max_rate<std::int16_t>();
  measure_solve(state, Game::from_device(table.get(), bit(agents)), on_gpu());
  state.counters["ceiling"] = ceiling;
  state.counters["of_ceiling"] = {DpJob{agents}.splittings() / ceiling,
                                  ::benchmark::Counter::kIsIterationInvariantRate};
}

void table_on_host(::benchmark::State& state, int agents) {
  const Game game = Game::from_table(host_table(benchmark_game(agents)));
  state.counters["upload_seconds"] = measure_solve(state, game, on_gpu()).seconds.upload;
}

/// With the table on the device.
void measure_generators(::benchmark::State& state, std::span<const std::string_view> names,
                        const Options& options) {
  const auto agents = static_cast<int>(state.range(0));
  std::vector<NamedGame> games;
  for (const std::string_view name : names) {
    games.push_back({std::string(name), generate(name, agents)});
  }
  measure_each(state, games, [&](const Game& game) {
    return seconds_to_prove(Game::from_device(device_table(game).get(), bit(agents)), options);
  });
}

void every_generator(::benchmark::State& state, int /*agents*/) {
  measure_generators(state, generator_names(), on_gpu());
}

void defeating_pruning(::benchmark::State& state, int /*agents*/) {
  measure_generators(state, std::to_array<std::string_view>({"trucks", "team-skill"}), {});
}

/// The DP alone, as it runs when near-ties defeat integers.
void in_doubles(::benchmark::State& state, int agents) {
  const Buffer<double> table = device_table(benchmark_game(agents));
  const Game game = Game::from_device(table.get(), bit(agents));
  const auto backend = gpu_backend(GameAccess::source(game), Sense::maximize, 1);
  Context context(on_gpu());
  while (state.KeepRunning()) {
    SubsetTable(backend->dp_kernels(Verbatim{}), backend->costs(), {agents}, "", context);
  }
  count_steps(state, agents);
}

/// One solve and no other launch of the level kernel, so that a profiler can count launches.
void on_layout(::benchmark::State& state, int agents) {
  Options options = on_gpu();
  options.layout = builtin_layouts().at(state.range(1));
  const Tuning tuning{.block_per_coalition = state.range(2) == 0, .first_bits = 32};
  while (state.KeepRunning()) {
    Context context(options);
    const Result result = solve_within(benchmark_game(agents), options, tuning, context);
    if (result.status != Status::optimal) state.SkipWithError(result.message);
  }
  state.SetLabel(std::string(options.layout->name()));
}

void in_seconds(::benchmark::Benchmark* benchmark) {
  benchmark->ArgName("n")->UseRealTime()->Unit(::benchmark::kSecond);
}

BENCHMARK(with_gpu<table_on_device>)
    ->Name("gpu_table_on_device")
    ->Apply(in_seconds)
    ->Arg(20)
    ->DenseRange(24, 32, 2);
BENCHMARK(with_gpu<table_on_host>)->Name("gpu_table_on_host")->Apply(in_seconds)->Arg(28)->Arg(30);
BENCHMARK(with_gpu<every_generator>)->Name("gpu_generators_dp")->Apply(once)->Arg(30);
BENCHMARK(with_gpu<defeating_pruning>)->Name("gpu_generators_auto")->Apply(once)->Arg(30);
BENCHMARK(with_gpu<in_doubles>)->Name("gpu_doubles")->Apply(in_seconds)->Arg(28);

BENCHMARK(with_gpu<on_layout>)
    ->Name("gpu_layout")
    ->Apply(in_seconds)
    ->ArgNames({"n", "layout", "per_thread"})
    ->ArgsProduct({{26}, {0, 1, 2, 3}, {0, 1}})
    ->Args({26, 4, 0})
    ->Iterations(1);

}  // namespace
}  // namespace coalix::benchmarks
