#include "on_gpu.hpp"
#include "trials.hpp"

namespace coalix::benchmarks {
namespace {

using namespace detail;

double seconds_on_gpu(const Game& game) { return seconds_to_prove(game, {.device = Device::gpu}); }

void prune_on_device(::benchmark::State& state, int agents) {
  measure_each(state, standard_ten(agents, 3), [&](const Game& game) {
    return seconds_on_gpu(Game::from_device(device_table(game).get(), bit(agents)));
  });
}

void generated(::benchmark::State& state, int agents) {
  measure_each(state, standard_ten(agents, 1), seconds_on_gpu);
}

/// One of the standard ten, since each takes minutes.
void largest(::benchmark::State& state, int agents) {
  measure_each(state, {standard_ten(agents, 1).at(state.range(1))}, seconds_on_gpu);
}

void against_dp(::benchmark::State& state, int agents) {
  measure_each(state, hard_games(agents), [&](const Game& game) {
    const Buffer<double> table = device_table(game);
    const Game stored = Game::from_device(table.get(), bit(agents));
    return seconds_on_gpu(stored) / seconds_to_prove(stored, {.method = Method::dp});
  });
}

BENCHMARK(with_gpu<prune_on_device>)->Name("gpu_prune_table")->Apply(once)->Arg(30);
BENCHMARK(with_gpu<generated>)->Name("gpu_prune_generated")->Apply(once)->Arg(36);
BENCHMARK(with_gpu<largest>)
    ->Name("gpu_prune_largest")
    ->Apply(once)
    ->ArgNames({"n", "game"})
    ->ArgsProduct({{43}, ::benchmark::CreateDenseRange(0, 9, 1)});
BENCHMARK(with_gpu<against_dp>)->Name("gpu_auto_over_dp")->Apply(once)->Arg(30);

}  // namespace
}  // namespace coalix::benchmarks
