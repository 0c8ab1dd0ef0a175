// What the benchmarks on the GPU share.
#pragma once

#include <new>

#include "device/cuda/feed.hpp"
#include "device/cuda/gpu.hpp"
#include "measure.hpp"

namespace coalix::benchmarks {

/// Starts CUDA and loads the kernels, then runs `measure`. Skips if there is no GPU or no room.
template <void (*Measure)(::benchmark::State&, int)>
void with_gpu(::benchmark::State& state) try {
  state.SetLabel(detail::gpu_info().name);
  for (const Method method : {Method::dp, Method::prune}) {
    solve(benchmark_game(20), {.method = method, .device = Device::gpu});
  }
  Measure(state, static_cast<int>(state.range(0)));
} catch (const detail::NoGpu& reason) {
  state.SkipWithMessage(reason.what());
} catch (const std::bad_alloc&) {
  state.SkipWithMessage("the table does not fit");
}

inline void tabulate_on_gpu(const Game& game, double* table) {
  using namespace detail;
  const Stream stream;
  Feed feed(GameAccess::source(game), Sense::maximize, default_threads(), stream);
  const Blocks chunks({0, first_agents(game.agents())}, feed.chunk_bits());
  for (std::uint64_t i = 0; i < chunks.count(); ++i) {
    check(cudaMemcpyAsync(table + chunks[i].fixed, feed.read(chunks[i]),
                          chunks.block_size() * sizeof(double), cudaMemcpyDeviceToDevice,
                          stream.get()));
  }
  stream.wait();
}

inline detail::Buffer<double> device_table(const Game& game) {
  auto table = detail::allocate_gpu<double>(detail::bit(game.agents()));
  tabulate_on_gpu(game, table.get());
  return table;
}

}  // namespace coalix::benchmarks
