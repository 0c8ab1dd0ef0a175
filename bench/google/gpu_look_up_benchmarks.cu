#include "device/cuda/grid.cuh"
#include "look_ups.hpp"
#include "on_gpu.hpp"

namespace coalix::benchmarks {
namespace {

using namespace detail;

constexpr std::uint64_t kQuestions = bit(28);

template <class Finder>
__global__ void ask_kernel(Finder finder, unsigned* total) {
  unsigned found = 0;
  for (std::uint64_t i = thread_index(); i < kQuestions; i += gridDim.x * blockDim.x) {
    found += finder.find(nth_question(i)) != nullptr ? 1 : 0;
  }
  if (found > 0) atomicAdd(total, found);
}

template <class T>
Buffer<T> on_device(std::span<const T> array, const Stream& stream) {
  Buffer<T> copy = allocate_gpu<T>(array.size());
  stream.send(array, copy.get());
  return copy;
}

template <class Finder>
void ask(::benchmark::State& state, const Finder& finder, const Stream& stream) {
  const Buffer<unsigned> total = allocate_gpu<unsigned>(1);
  while (state.KeepRunning()) {
    check(cudaMemsetAsync(total.get(), 0, sizeof(unsigned), stream.get()));
    ask_kernel<<<kMaxScanBlocks, kScanThreads, 0, stream.get()>>>(finder, total.get());
    check_launch();
    state.counters["found"] = stream.fetch(total.get(), 1).front();
  }
  state.counters["look_ups"] = {kQuestions, ::benchmark::Counter::kIsIterationInvariantRate};
}

void look_up(::benchmark::State& state, int log2_survivors) {
  const Haystack haystack(bit(log2_survivors));
  const Stream stream;
  if (state.range(1) == 0) {
    const Buffer<Mask> masks = on_device<Mask>(haystack.masks, stream);
    ask(state, Bisection{masks.get(), haystack.masks.size()}, stream);
    return;
  }
  const LookUp::View view = haystack.hashed.view();
  const auto slots = on_device<std::uint32_t>({view.slots, view.last_slot + 1}, stream);
  const auto candidates = on_device<Candidate>(haystack.candidates, stream);
  ask(state, LookUp::View{slots.get(), view.last_slot, candidates.get()}, stream);
}

BENCHMARK(with_gpu<look_up>)
    ->Name("gpu_look_up")
    ->ArgNames({"log2_survivors", "hashed"})
    ->ArgsProduct({{12, 17, 22}, {0, 1}})
    ->UseRealTime()
    ->Unit(::benchmark::kMillisecond);

}  // namespace
}  // namespace coalix::benchmarks
