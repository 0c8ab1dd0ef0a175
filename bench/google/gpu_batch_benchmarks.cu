#include "batches.hpp"
#include "device/cuda/grid.cuh"
#include "on_gpu.hpp"

namespace coalix::benchmarks {
namespace {

using namespace detail;

template <class T>
__global__ void fill_batch_kernel(int agents, T* tables) {
  tables[thread_index()] = static_cast<T>(batch_value(agents, thread_index()));
}

/// 2^30 values, with the answers written to the GPU's memory.
template <class T>
void batch_on_device(::benchmark::State& state, int agents) {
  constexpr std::uint64_t kValues = bit(30);
  const std::uint64_t games = kValues >> agents;
  const Buffer<T> tables = allocate_gpu<T>(kValues);
  const Buffer<double> values = allocate_gpu<double>(games);
  const Buffer<std::int8_t> labels = allocate_gpu<std::int8_t>(games * agents);
  fill_batch_kernel<<<blocks_for(kValues), kScanThreads>>>(agents, tables.get());
  check_launch();
  measure_batch(state, Tables::from_device(tables.get(), kValues, agents),
                {.values = {values.get(), games}, .labels = {labels.get(), games * agents}});

  const Stream stream;
  const Result last =
      solve(Game::from_table(stream.fetch(tables.get() + kValues - bit(agents), bit(agents))));
  if (std::abs(stream.fetch(values.get() + games - 1, 1).front() / last.value - 1) > 1e-14) {
    state.SkipWithError("the optima differ");
  }
}

/// 2^27 values, with the answers sent back.
void batch_from_host(::benchmark::State& state, int agents) {
  const Tables games = Tables::from_host(batch_on_host(agents, 27), agents);
  state.counters["upload_seconds"] =
      measure_batch(state, games, {.device = Device::gpu}).seconds.upload;
}

void in_milliseconds(::benchmark::Benchmark* benchmark) {
  benchmark->ArgName("n")->UseRealTime()->Unit(::benchmark::kMillisecond);
}

BENCHMARK(with_gpu<batch_on_device<double>>)
    ->Name("gpu_batch_on_device")
    ->Apply(in_milliseconds)
    ->DenseRange(4, 16);
BENCHMARK(with_gpu<batch_on_device<float>>)
    ->Name("gpu_batch_of_floats")
    ->Apply(in_milliseconds)
    ->DenseRange(6, 14, 4);
BENCHMARK(with_gpu<batch_from_host>)
    ->Name("gpu_batch_on_host")
    ->Apply(in_milliseconds)
    ->DenseRange(6, 14, 4);

}  // namespace
}  // namespace coalix::benchmarks
