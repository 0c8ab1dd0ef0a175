// Tables and generated values in the GPU's memory.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <chrono>
#include <cmath>
#include <future>
#include <thread>

#include "device/cuda/feed.hpp"
#include "device/cuda/runtime.hpp"
#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;

template <class T>
Buffer<T> upload(const std::vector<T>& values) {
  Buffer<T> table = allocate_gpu<T>(values.size());
  check(cudaMemcpy(table.get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return table;
}

template <class T>
void check_table_of(const Values& values) {
  const std::vector<T> typed(values.begin(), values.end());
  const Buffer<T> table = upload(typed);
  const Game game = Game::from_device(table.get(), typed.size());
  const Result result = solve(game);
  CHECK(result.device == Device::gpu);
  CHECK(result.seconds.upload == 0);
  check_optimal(result, values, plain_dp(values));
  check_optimal(solve(game, {.minimize = true}), values, -plain_dp(negated(values)));
  CHECK(Stream().fetch(table.get(), typed.size()) == typed);
}

TEST_CASE("A table on the GPU is solved in place, whatever its type", "[gpu]") {
  skip_without_gpu();
  Values values = nasty_game("mixed signs", 15, 1);
  for (double& value : values) value = std::round(1000 * value);
  check_table_of<double>(values);
  check_table_of<float>(values);
  check_table_of<std::int32_t>(values);
  check_table_of<std::int64_t>(values);
  check_table_of<double>({0});
}

TEST_CASE("A table on the GPU can be evolved, under rules too", "[gpu]") {
  skip_without_gpu();
  const Values values = values_of(generate("ndcs", 10));
  const Buffer<double> table = upload(values);
  Options options{.minimize = true, .max_size = 4};
  const double optimum = solve(generate("ndcs", 10), options).value;
  options.method = Method::evolve;
  options.progress = [&](const Progress& now) { return !(now.value <= optimum + 1e-9); };
  const Result result = solve(Game::from_device(table.get(), values.size()), options);
  CHECK((result.value == optimum && result.device == Device::gpu));
}

TEST_CASE("Nasty games on the GPU have the plain DP's optimum", "[gpu]") {
  skip_without_gpu();
  for (const std::string_view kind : nasty_kinds()) {
    CAPTURE(kind);
    const Values values = nasty_game(kind, 14, 2);
    const Buffer<double> table = upload(values);
    check_optimal(solve(Game::from_device(table.get(), values.size())), values, plain_dp(values));
  }
}

// From 17 agents up, passes over values that are on the GPU skip tiles.
TEST_CASE("Pruning nasty games on the GPU gives the CPU's partition and prices", "[gpu]") {
  skip_without_gpu();
  for (const std::string_view kind : nasty_kinds()) {
    CAPTURE(kind);
    const Values values = nasty_game(kind, 17, 2);
    const Buffer<double> table = upload(values);
    const Result on_gpu =
        solve(Game::from_device(table.get(), values.size()), {.method = Method::prune});
    const Result on_cpu =
        solve(Game::from_table(values), {.method = Method::prune, .device = Device::cpu});
    CHECK(on_gpu.status == on_cpu.status);
    CHECK(masks_of(on_gpu) == masks_of(on_cpu));
    CHECK(on_gpu.prices == on_cpu.prices);
  }
}

TEST_CASE("from_device waits for the stream that fills the table", "[gpu]") {
  skip_without_gpu();
  const Buffer<double> table = upload(Values{0, 0, 0, 0});
  const Buffer<double> later = upload(Values{0, 2, 3, 4});
  const Stream stream;
  check(cudaLaunchHostFunc(
      stream.get(), [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(200)); },
      nullptr));
  check(cudaMemcpyAsync(table.get(), later.get(), 4 * sizeof(double), cudaMemcpyDeviceToDevice,
                        stream.get()));
  const Game game = Game::from_device(table.get(), 4, 0, stream.get());
  CHECK(cudaStreamQuery(stream.get()) == cudaSuccess);
  CHECK(solve(game).value == 5);
}

TEST_CASE("A table on the GPU is checked like any other", "[gpu]") {
  skip_without_gpu();
  Values values = nasty_game("uniform", 18, 1);
  values[0x20003] = std::nan("");
  const Buffer<double> table = upload(values);
  const Game game = Game::from_device(table.get(), values.size());
  CHECK_THROWS_WITH(solve(game), Catch::Matchers::ContainsSubstring("{0, 1, 17} is NaN"));
  CHECK_THROWS_AS(solve(game, {.device = Device::cpu}), InputError);
  CHECK_THROWS_AS(Game::from_device(table.get(), 3), InputError);
}

TEST_CASE("A solve leaves its thread with the context that it had, or with none", "[gpu]") {
  skip_without_gpu();
  const Buffer<double> table = upload(Values{0, 2, 3, 4});
  void* address = nullptr;
  check(cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &address, CUDART_VERSION,
                                         cudaEnableDefault));
  const auto context_after_solving = [&] {
    solve(Game::from_device(table.get(), 4), {.payoffs = Payoffs::core});
    solve(generate("uniform", 12), {.device = Device::gpu});
    solve_batch(Tables::from_device(table.get(), 4, 1));
    solve_auction(Auction::from_tables(Tables::from_device(table.get(), 4, 1)));
    void* context = nullptr;
    reinterpret_cast<int (*)(void**)>(address)(&context);
    return context;
  };
  CHECK(context_after_solving() != nullptr);
  CHECK(std::async(std::launch::async, context_after_solving).get() == nullptr);
}

TEST_CASE("Generators give the same bits on both devices", "[gpu]") {
  skip_without_gpu();
  const Stream stream;
  for (const std::string_view name : generator_names()) {
    const Game game = generate(name, 40, 9);
    const Source& source = GameAccess::source(game);
    Feed feed(source, Sense::maximize, 1, stream);
    for (const Cube cube : {Cube{0, 0xFFFF}, Cube{0x8A12400000, 0x41E01F307F}}) {
      CAPTURE(name, cube.fixed);
      Values on_cpu(cube.size());
      source.read(cube, Sense::maximize, on_cpu.data());
      const bool same = bytes_of(stream.fetch(feed.read(cube), cube.size())) == bytes_of(on_cpu);
      CHECK(same);
    }
  }
}

TEST_CASE("A host table reaches the GPU whole through both staging buffers", "[gpu][large]") {
  skip_without_gpu();
  const Values values = values_of(generate("uniform", 26));
  const Game game = Game::from_table(values);
  const Stream stream;
  Feed feed(GameAccess::source(game), Sense::maximize, 4, stream);
  const Cube chunk{bit(25), first_agents(feed.chunk_bits())};
  const bool same = std::ranges::equal(stream.fetch(feed.read(chunk), chunk.size()),
                                       std::span(values).subspan(chunk.fixed, chunk.size()));
  CHECK(same);
  CHECK(feed.upload_seconds() > 0);
}

}  // namespace
}  // namespace coalix::test
