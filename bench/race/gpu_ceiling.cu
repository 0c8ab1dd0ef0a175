#include <algorithm>
#include <array>

#include "device/cuda/runtime.hpp"
#include "device/cuda/tile_kernel.cuh"
#include "race/ceiling.hpp"

namespace coalix::detail {
namespace {

constexpr int kThreads = 256;
constexpr int kChains = 16;
constexpr int kUnroll = 16;

/// Independent chains of add+max. Each reads another's result, so that none can be simplified.
template <class Word>
__global__ void add_max_kernel(Word* memory, int rounds) {
  std::array<Word, kChains> best;
  std::array<Word, kChains> addend;
#pragma unroll
  for (int i = 0; i < kChains; ++i) {
    best[i] = memory[threadIdx.x + i];
    addend[i] = memory[threadIdx.x + kChains + i];
  }
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < kUnroll * kChains; ++step) {
      const int i = step % kChains;
      best[i] = add_max(best[(i + 7 + step / kChains % 6) % kChains], addend[i], best[i]);
    }
  }
  Word all = 0;
#pragma unroll
  for (const Word value : best) all |= value;
  if (all != 0) memory[0] = all;  // never: the inputs are 0, but the compiler cannot know
}

}  // namespace

template <class Score>
double gpu_add_max_rate() {
  using Word = typename TileShape<Score>::Word;
  const CurrentGpu current(std::nullopt);
  constexpr int kRounds = 2000;
  constexpr int kWords = kThreads + 2 * kChains;
  const int blocks = 16 * gpu_attribute(cudaDevAttrMultiProcessorCount);
  const Stream stream;
  const Buffer<Word> memory = allocate_gpu<Word>(kWords);
  check(cudaMemsetAsync(memory.get(), 0, kWords * sizeof(Word), stream.get()));
  double seconds = kInfinity;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Stopwatch watch;
    add_max_kernel<<<blocks, kThreads, 0, stream.get()>>>(memory.get(), kRounds);
    check_launch();
    stream.wait();
    seconds = std::min(seconds, watch.seconds());
  }
  return (kIsShort<Score> ? 2.0 : 1.0) * blocks * kThreads * kRounds * kUnroll * kChains / seconds;
}

template double gpu_add_max_rate<std::int16_t>();
template double gpu_add_max_rate<std::int32_t>();

}  // namespace coalix::detail
