#include <algorithm>
#include <array>

#include "device/cuda/runtime.hpp"
#include "race/ceiling.hpp"

namespace coalix::detail {
namespace {

constexpr int kThreads = 256;
constexpr int kChains = 16;
constexpr int kUnroll = 16;

/// Independent chains of add+max. Each reads another's result, so that none can be simplified.
__global__ void add_max_kernel(int* memory, int rounds) {
  std::array<int, kChains> best;
  std::array<int, kChains> addend;
#pragma unroll
  for (int i = 0; i < kChains; ++i) {
    best[i] = memory[threadIdx.x + i];
    addend[i] = memory[threadIdx.x + kChains + i];
  }
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < kUnroll * kChains; ++step) {
      const int i = step % kChains;
      best[i] = __viaddmax_s32(best[(i + 7 + step / kChains % 6) % kChains], addend[i], best[i]);
    }
  }
  int all = 0;
#pragma unroll
  for (const int value : best) all |= value;
  if (all != 0) memory[0] = all;  // never: the inputs are 0, but the compiler cannot know
}

}  // namespace

double gpu_add_max_rate() {
  const CurrentGpu current(std::nullopt);
  constexpr int kRounds = 2000;
  constexpr int kWords = kThreads + 2 * kChains;
  const int blocks = 16 * gpu_attribute(cudaDevAttrMultiProcessorCount);
  const Stream stream;
  const Buffer<int> memory = allocate_gpu<int>(kWords);
  check(cudaMemsetAsync(memory.get(), 0, kWords * sizeof(int), stream.get()));
  double seconds = kInfinity;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Stopwatch watch;
    add_max_kernel<<<blocks, kThreads, 0, stream.get()>>>(memory.get(), kRounds);
    check_launch();
    stream.wait();
    seconds = std::min(seconds, watch.seconds());
  }
  return 1.0 * blocks * kThreads * kRounds * kUnroll * kChains / seconds;
}

}  // namespace coalix::detail
