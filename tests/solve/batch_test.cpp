// Many games in one call.
#include <hwy/targets.h>

#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "device/batch/team.hpp"
#include "device/tiling.hpp"
#include "support/batches.hpp"

namespace coalix::test {
namespace {

using namespace detail;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

constexpr double kLowest = std::numeric_limits<double>::lowest();

BatchResult solve_tables(const Values& tables, int agents, const BatchOptions& options) {
  return solve_batch(Tables::from_host(tables, agents), options);
}

void check_sizes(Device device, int most_agents) {
  for (int agents = 0; agents <= most_agents; ++agents) {
    for (const std::size_t games : {0, 1, 37}) {
      const Values tables =
          nasty_batch({"decimal ties", "mostly forbidden", "mixed signs", "all ties", "only pairs"},
                      agents, games);
      const BatchResult result =
          solve_tables(tables, agents, {.device = device, .threads = 1 + agents % 3});
      check_batch(result, tables, agents);
      CHECK(result.device == device);
    }
  }
}

TEST_ON_EACH_DEVICE(small_batches, "A batch of small games has the plain loop's answers") {
  check_sizes(device, 11);
}

TEST_ON_EACH_DEVICE(large_batches, "A batch of large games has the plain loop's answers") {
  for (int agents = 12; agents <= kMaxBatchAgents; ++agents) {
    const Values tables =
        nasty_batch({"decimal ties", "mostly forbidden", "mixed signs"}, agents, 3);
    check_batch(solve_tables(tables, agents, {.device = device}), tables, agents);
  }
}

TEST_CASE("A batch has the same answers on every instruction set") {
  const boost::scope::scope_exit restore([] { hwy::SetSupportedTargetsForTest(0); });
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check_sizes(Device::cpu, 8);
  }
}

TEST_ON_EACH_DEVICE(long_batches, "A long batch is shared out and put together again") {
  const Values tables = whole_batch(3, 20'011);
  check_batch(solve_tables(tables, 3, {.device = device, .threads = 3}), tables, 3);
}

TEST_CASE("A batch goes on where it was when it last looked at the clock") {
  std::vector<std::int32_t> tables(2UL * 1'600'000);
  std::iota(tables.begin(), tables.end(), 0);
  const BatchResult result =
      solve_batch(Tables::from_host(tables, 1), {.device = Device::cpu, .threads = 1});
  std::size_t right = 0;
  while (right < result.finished && result.values[right] == tables[2 * right + 1]) ++right;
  CHECK(right == tables.size() / 2);
}

/// One game of a batch, as `solve` would report it.
Result as_result(const BatchResult& batch, std::size_t game, const Values& values, int agents) {
  Result result;
  result.value = result.bound = batch.values[game];
  result.status = std::isnan(result.value) ? Status::infeasible : Status::optimal;
  for (int agent = 0; agent < agents; ++agent) {
    const std::int8_t label = batch.labels[game * agents + agent];
    if (label == std::ssize(result.coalitions)) result.coalitions.emplace_back();
    if (label != -1) result.coalitions.at(label).members.push_back(agent);
  }
  for (Coalition& coalition : result.coalitions) coalition.value = values[mask_of(coalition)];
  return result;
}

TEST_ON_EACH_DEVICE(nasty_batches, "A batch of nasty games is right in either sense") {
  const std::vector<std::string_view> kinds = nasty_kinds();
  for (const int agents : {3, 6, 9}) {
    const Values tables = nasty_batch(kinds, agents, kinds.size());
    const BatchResult most = solve_tables(tables, agents, {.device = device});
    for (std::size_t game = 0; game < kinds.size(); ++game) {
      CAPTURE(kinds[game], agents);
      const Values values = nasty_game(kinds[game], agents, game);
      check_optimal(as_result(most, game, values, agents), values, plain_dp(values));
    }
    BatchResult least = solve_tables(negated(tables), agents, {.minimize = true, .device = device});
    least.values = negated(least.values);
    CHECK(same_answers(least, most));
  }
}

TEST_ON_EACH_DEVICE(wide_batches, "A batch of games beyond the kernels is solved one by one") {
  constexpr int kAgents = kMaxBatchAgents + 1;
  Values tables(3 << kAgents, kForbidden);
  for (const Mask coalition : {0x10001, 0xFFFE}) tables[coalition] = 2;
  tables.back() = -7;
  const BatchResult result = solve_tables(tables, kAgents, {.device = device});
  std::vector<std::int8_t> labels(3UL * kAgents, 0);
  std::fill_n(labels.begin() + 1, kAgents - 2, 1);
  std::fill_n(labels.begin() + kAgents, kAgents, -1);
  CHECK((result.status == Status::optimal && result.finished == 3));
  CHECK((result.values[0] == 4 && std::isnan(result.values[1]) && result.values[2] == -7));
  CHECK(result.labels == labels);
  tables[bit(kAgents) + 5] = kInfinity;
  CHECK_THROWS_WITH(solve_tables(tables, kAgents, {.device = device}),
                    StartsWith("game 1: the value of {0, 2} is inf"));
}

template <class T>
void check_type(Device device) {
  const Values tables = whole_batch(5, 19);
  const Tables typed = Tables::from_host(std::vector<T>(tables.begin(), tables.end()), 5);
  check_batch(solve_batch(typed, {.device = device}), tables, 5);
}

TEST_ON_EACH_DEVICE(typed_batches, "A batch may hold any type of number") {
  check_type<float>(device);
  check_type<std::int32_t>(device);
  check_type<std::int64_t>(device);
}

TEST_ON_EACH_DEVICE(odd_batches, "A batch may be stored as any file stores it") {
  const Values tables = whole_batch(3, 21);
  std::vector<std::uint8_t> bytes{0};  // so that the rest is not aligned
  for (std::size_t first = 0; first < tables.size(); first += 8) {
    for (const Mask coalition : {1, 2, 4, 3, 5, 6, 7}) {
      const auto value = static_cast<std::int16_t>(tables[first + coalition]);
      bytes.push_back(static_cast<std::uint8_t>(value >> 8));
      bytes.push_back(static_cast<std::uint8_t>(value));
    }
  }
  const Table first{&bytes[1], {NumberKind::signed_integer, 2}, std::endian::big, 3, Order::size,
                    false};
  check_batch(solve_batch(TableStack{first, 21}.wrap(), {.device = device}), tables, 3);
}

TEST_ON_EACH_DEVICE(invalid_batches, "A batch names its first invalid value") {
  for (const int agents : {2, 7, 12}) {
    for (const Mask coalition : {Mask{1}, first_agents(agents - 1), first_agents(agents)}) {
      CAPTURE(agents, coalition);
      Values tables(19UL << agents, 1);
      tables.back() = kInfinity;
      const auto refusal = [&](double value, bool minimize) -> std::string {
        tables[(9UL << agents) + coalition] = value;
        try {
          solve_tables(tables, agents, {.minimize = minimize, .device = device});
        } catch (const InputError& error) {
          return error.what();
        }
        return "it was accepted";
      };
      CHECK_THAT(refusal(std::nan(""), false),
                 StartsWith("game 9: the value of {0") && ContainsSubstring("NaN"));
      CHECK_THAT(refusal(2e300, false), StartsWith("game 9:") && ContainsSubstring("2e+300"));
      CHECK_THAT(refusal(kForbidden, true), StartsWith("game 9:") && ContainsSubstring("-inf"));
    }
  }
}

TEST_ON_EACH_DEVICE(overflowing_batches, "A batch tells a sum that overflows from no partition") {
  constexpr double kLeast = std::numeric_limits<double>::denorm_min();
  Values tables{0, kLowest, kForbidden, kForbidden, 0, kLowest, 0,       kForbidden,
                0, kLeast,  kLeast,     3 * kLeast, 0, kLowest, kLowest, 1};
  check_batch(solve_tables(tables, 2, {.device = device}), tables, 2);
  tables.back() = kForbidden;
  CHECK_THROWS_WITH(solve_tables(tables, 2, {.device = device}),
                    StartsWith("game 3: the best partition's sum overflows"));
  // The two lower agents' sum overflows, and the third brings it back.
  const Values rescued{0, kLowest, -5e299, kForbidden, 1e300, kForbidden, kForbidden, kLowest};
  CHECK(solve_tables(rescued, 3, {.device = device}).labels == std::vector<std::int8_t>{0, 1, 2});
}

TEST_ON_EACH_DEVICE(batches_in_place, "A batch writes to the room that it is given") {
  const Values tables = whole_batch(4, 11);
  Values values(11);
  std::vector<std::int8_t> labels(44);
  BatchResult result =
      solve_tables(tables, 4, {.device = device, .values = values, .labels = labels});
  CHECK((result.values.empty() && result.labels.empty()));
  result.values = values;
  result.labels = labels;
  check_batch(result, tables, 4);
  CHECK(solve_tables(tables, 4, {.device = device, .values = values}).labels == labels);
  CHECK_THROWS_WITH(solve_tables(tables, 4, {.labels = std::span(labels).first(43)}),
                    "there is room for 43 labels, but the batch has 44");
  Values shared = tables;
  CHECK_THROWS_WITH(
      solve_batch(Tables::from_host(shared, 4), {.values = std::span(shared).last(11)}),
      "the tables, the values and the labels must not share memory");
}

TEST_ON_EACH_DEVICE(stopped_batches, "A batch that is stopped leaves its games blank") {
  for (const int agents : {4, kMaxBatchAgents + 1}) {
    const Values tables(2 << agents, 1);
    const auto status_of = [&](BatchOptions options) {
      options.device = device;
      const BatchResult result = solve_tables(tables, agents, options);
      CHECK((result.finished == 0 && std::isnan(result.values.at(1)) && !result.message.empty()));
      CHECK(result.labels == std::vector<std::int8_t>(2UL * agents, -1));
      return result.status;
    };
    CHECK(status_of({.time_limit = 0}) == Status::time_limit);
    CHECK(status_of({.progress = [](const Progress&) { return false; }}) == Status::interrupted);
  }
}

TEST_CASE("A batch checks its options, and reports its end") {
  const Values tables = whole_batch(2, 3);
  CHECK_THROWS_AS(solve_tables(tables, 2, {.threads = -1}), InputError);
  CHECK_THROWS_AS(solve_tables(tables, 2, {.time_limit = -1}), InputError);
  CHECK_THROWS_AS(solve_tables(tables, 3, {}), InputError);
  double fraction = 0;
  const auto note = [&](const Progress& progress) { return (fraction = progress.fraction) >= 0; };
  CHECK(solve_tables(tables, 2, {.progress = note}).device == Device::cpu);
  CHECK(fraction == 1);
  if (has_gpu()) return;
  for (const int agents : {2, kMaxBatchAgents + 1}) {
    const BatchResult result = solve_tables(Values(bit(agents)), agents, {.device = Device::gpu});
    CHECK((result.status == Status::no_device && std::isnan(result.values.at(0))));
  }
}

void check_stage(std::span<const RowShare> shares, int stage, const TeamShape& shape) {
  const std::size_t lanes = std::min(shape.team(), kWarpSize);
  std::set<std::pair<Mask, Mask>> pairs;
  std::size_t steps = 0;
  std::size_t writers = 0;
  bool sound = shares.size() % lanes == 0;
  for (std::size_t i = 0; i < shares.size() && shares[i].lanes != 0; ++i) {
    const RowShare share = shares[i];
    const RowShare leader = shares[i - i % share.lanes];
    sound = sound && share.lanes <= lanes && leader.output == share.output && leader.fixed == 0 &&
            ((share.fixed | share.free) & ~share.output) == 0 && share.output < bit(stage);
    writers += share.fixed == 0 ? 1 : 0;
    for_each_coalition({share.fixed, share.free}, [&](std::uint64_t, Mask first) {
      pairs.emplace(share.output, first);
      ++steps;
    });
  }
  REQUIRE((sound && writers == bit(stage)));
  REQUIRE((steps == splitting_count(stage) && pairs.size() == steps));
}

TEST_CASE("A batch's teams take each pair of rows once, and keep within their room") {
  for (int agents = 0; agents <= kMaxBatchAgents; ++agents) {
    CAPTURE(agents);
    const auto [shape, shares] = plan_teams(agents);
    for (int stage = 0; stage < shape.stages(); ++stage) {
      check_stage({&shares[shape.first_share[stage]], shares.data() + shape.first_share[stage + 1]},
                  stage, shape);
    }
    const unsigned scores = TeamShape::kRow << shape.stages();
    std::set<unsigned> places;
    for (unsigned set = 0; set < scores; ++set) places.insert(TeamShape::place_of_score(set));
    CHECK((places.size() == scores && *places.rbegin() < shape.room()));
    CHECK(scores % (TeamShape::kLoads * shape.team()) == 0);
  }
}

}  // namespace
}  // namespace coalix::test
