#include <atomic>

#include "base/parallel.hpp"
#include "device/cpu/cpu.hpp"
#include "look_ups.hpp"
#include "measure.hpp"

namespace coalix::benchmarks {
namespace {

using namespace detail;

template <class Finder>
void ask_on_every_core(::benchmark::State& state, const Finder& finder) {
  constexpr std::uint64_t kPieces = 256;
  constexpr std::uint64_t kPiece = bit(16);
  std::atomic<std::uint64_t> total = 0;
  while (state.KeepRunning()) {
    total = 0;
    parallel_for(kPieces, default_threads(), [&](std::uint64_t piece) {
      std::uint64_t found = 0;
      for (std::uint64_t i = piece * kPiece; i < (piece + 1) * kPiece; ++i) {
        found += finder.find(nth_question(i)) != nullptr ? 1 : 0;
      }
      total += found;
    });
  }
  state.counters["found"] = static_cast<double>(total);
  state.counters["look_ups"] = {kPieces * kPiece, ::benchmark::Counter::kIsIterationInvariantRate};
}

void cpu_look_up(::benchmark::State& state) {
  const Haystack haystack(bit(static_cast<int>(state.range(0))));
  if (state.range(1) != 0) {
    ask_on_every_core(state, haystack.hashed.view());
    return;
  }
  ask_on_every_core(state, Bisection{haystack.masks.data(), haystack.masks.size()});
}

BENCHMARK(cpu_look_up)
    ->ArgNames({"log2_survivors", "hashed"})
    ->ArgsProduct({{12, 17, 22}, {0, 1}})
    ->UseRealTime()
    ->Unit(::benchmark::kMillisecond);

}  // namespace
}  // namespace coalix::benchmarks
