#include <unistd.h>

#include <boost/scope/scope_exit.hpp>
#include <filesystem>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "device/cpu/cpu.hpp"
#include "io/read.hpp"
#include "io/write.hpp"
#include "trials.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "google/cpu_prune_benchmarks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::benchmarks::HWY_NAMESPACE {
namespace {

/// The least that anything must do with a table: a loop that the compiler vectorises.
std::uint64_t plain_read(const double* values, std::uint64_t count) {
  std::uint64_t bits = 0;
  for (std::uint64_t i = 0; i < count; ++i) bits ^= std::bit_cast<std::uint64_t>(values[i]);
  return bits;
}

}  // namespace
}  // namespace coalix::benchmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::benchmarks {
namespace {

using namespace detail;

HWY_EXPORT(plain_read);

/// The best of three, on every core.
double seconds_to_read(std::span<const double> table) {
  constexpr std::uint64_t kPiece = bit(20);
  double least = kInfinity;
  for (int run = 0; run < 3; ++run) {
    const Stopwatch watch;
    parallel_for(table.size() / kPiece, default_threads(), [&](std::uint64_t i) {
      std::uint64_t bits = HWY_DYNAMIC_DISPATCH(plain_read)(&table[i * kPiece], kPiece);
      ::benchmark::DoNotOptimize(bits);
    });
    least = std::min(least, watch.seconds());
  }
  return least;
}

void cpu_prune_in_reads(::benchmark::State& state) {
  const int agents = static_cast<int>(state.range(0));
  const Buffer<double> memory = allocate_host<double>(bit(agents));
  const std::span table(memory.get(), bit(agents));
  double read = kInfinity;
  measure_each(state, standard_ten(agents, 3), [&](const Game& game) {
    tabulate_on_host(game, table.data());
    read = std::min(read, seconds_to_read(table));
    return seconds_to_prove(Game::from_table(table), {.device = Device::cpu}) / read;
  });
  state.counters["read_seconds"] = read;
}

/// Each solve maps the file anew. The read is of memory, so the page faults count against it.
void cpu_prune_mapped(::benchmark::State& state) {
  const int agents = static_cast<int>(state.range(0));
  const Buffer<double> memory = allocate_host<double>(bit(agents));
  const std::span table(memory.get(), bit(agents));
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("coalix-{}.npy", getpid());
  measure_each(state, standard_ten(agents, 1), [&](const Game& game) {
    const boost::scope::scope_exit tidy([&] { std::filesystem::remove(path); });
    tabulate_on_host(game, table.data());
    Context context;
    write_game(Game::from_table(table), path, context);
    double least = kInfinity;
    for (int run = 0; run < 3; ++run) {
      least = std::min(least, seconds_to_prove(read_game(path, {}).game, {.device = Device::cpu}));
    }
    return least / seconds_to_read(table);
  });
}

void cpu_auto_over_dp(::benchmark::State& state) {
  measure_each(state, hard_games(static_cast<int>(state.range(0))), [](const Game& game) {
    return time_ratio(Game::from_table(host_table(game)), {.device = Device::cpu},
                      {.method = Method::dp, .device = Device::cpu});
  });
}

void cpu_prune_alone(::benchmark::State& state) {
  std::vector<NamedGame> games;
  for (const char* name : {"team-size", "even-size", "integer-ties"}) {
    games.push_back({name, generate(name, static_cast<int>(state.range(0)))});
  }
  measure_each(state, games, [](const Game& game) {
    return seconds_to_prove(game, {.method = Method::prune, .device = Device::cpu});
  });
}

BENCHMARK(cpu_prune_in_reads)->Apply(once)->Arg(28);
BENCHMARK(cpu_prune_mapped)->Apply(once)->Arg(27);
BENCHMARK(cpu_auto_over_dp)->Apply(once)->Arg(24);
BENCHMARK(cpu_prune_alone)->Apply(once)->Arg(24);

}  // namespace
}  // namespace coalix::benchmarks
#endif
