// Batches whose tables and answers are in the GPU's memory.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "device/batch/job.hpp"
#include "device/cuda/runtime.hpp"
#include "support/batches.hpp"

namespace coalix::test {
namespace {

using namespace detail;

/// With the tables and the room for the answers on the GPU.
template <class T>
BatchResult solve_in_place(const Values& tables, int agents, BatchOptions options = {}) {
  const Stream stream;
  const std::vector<T> typed(tables.begin(), tables.end());
  const std::size_t games = tables.size() >> agents;
  // One further on, so that they are aligned no better than their type.
  const Buffer<T> copy = allocate_gpu<T>(typed.size() + 1);
  stream.send(std::span(typed), copy.get() + 1);
  const Buffer<double> values = allocate_gpu<double>(games);
  const Buffer<std::int8_t> labels = allocate_gpu<std::int8_t>(games * agents + 1);
  options.values = {values.get(), games};
  options.labels = {labels.get() + 1, games * agents};
  BatchResult result =
      solve_batch(Tables::from_device(copy.get() + 1, typed.size(), agents), options);
  CHECK((result.values.empty() && result.labels.empty() && result.seconds.upload == 0));
  result.values = stream.fetch(values.get(), games);
  result.labels = stream.fetch(labels.get() + 1, games * agents);
  return result;
}

TEST_CASE("A batch on the GPU is solved in place, whatever its type", "[gpu]") {
  skip_without_gpu();
  for (const int agents : {0, 1, 6, 10, 13}) {
    const Values tables = whole_batch(agents, 11);
    check_batch(solve_in_place<double>(tables, agents), tables, agents);
    check_batch(solve_in_place<float>(tables, agents), tables, agents);
    check_batch(solve_in_place<std::int32_t>(tables, agents), tables, agents);
    check_batch(solve_in_place<std::int64_t>(tables, agents), tables, agents);
  }
}

TEST_CASE("A batch of more games than the GPU holds at once has the CPU's answers",
          "[gpu][large]") {
  skip_without_gpu();
  for (int agents = 0; agents <= kMaxBatchAgents; ++agents) {
    CAPTURE(agents);
    const std::size_t games = std::max<std::size_t>(bit(agents < 2 ? 23 : 22 - agents), 300) + 3;
    const Values tables = whole_batch(agents, games);
    const Tables on_host = Tables::from_host(tables, agents);
    const BatchResult on_cpu = solve_batch(on_host, {.device = Device::cpu});
    CHECK(same_answers(solve_in_place<double>(tables, agents), on_cpu));
    CHECK(same_answers(solve_batch(on_host, {.device = Device::gpu}), on_cpu));
  }
}

TEST_CASE("A batch on the GPU may be wide, stopped or invalid", "[gpu]") {
  skip_without_gpu();
  for (const int agents : {5, kMaxBatchAgents + 1}) {
    Values tables = nasty_batch({"uniform", "all forbidden"}, agents, 2);
    check_batch(solve_in_place<double>(tables, agents), tables, agents);
    const BatchResult stopped = solve_in_place<double>(tables, agents, {.time_limit = 0});
    CHECK((stopped.status == Status::time_limit && std::isnan(stopped.values[0])));
    CHECK(stopped.labels == std::vector<std::int8_t>(2UL * agents, -1));
    CHECK_THROWS_AS(solve_in_place<double>(tables, agents, {.device = Device::cpu}), InputError);
    tables[bit(agents) + 6] = std::nan("");
    CHECK_THROWS_WITH(solve_in_place<double>(tables, agents),
                      Catch::Matchers::StartsWith("game 1: the value of {1, 2} is NaN"));
  }
}

TEST_CASE("A batch on the GPU can send its answers to the host", "[gpu]") {
  skip_without_gpu();
  for (const int agents : {7, kMaxBatchAgents + 1}) {
    const Values tables = nasty_batch({"uniform"}, agents, 2);
    const Buffer<double> copy = allocate_gpu<double>(tables.size());
    Stream().send(std::span(tables), copy.get());
    const Tables games = Tables::from_device(copy.get(), tables.size(), agents);
    check_batch(solve_batch(games), tables, agents);
    CHECK(solve_batch(games, {.time_limit = 0}).labels.back() == -1);
  }
}

}  // namespace
}  // namespace coalix::test
