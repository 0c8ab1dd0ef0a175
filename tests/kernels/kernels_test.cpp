// Each device's kernels against plain loops, on whole tables.
#include <hwy/targets.h>

#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "base/memory.hpp"
#include "device/cpu/tile_kernel.hpp"
#include "dp/subset_table.hpp"
#include "support/games.hpp"
#include "verify/plain_dp.hpp"

namespace coalix::test {
namespace {

using namespace detail;

template <class Scoring, class Score = typename Scoring::Score>
void check_whole_table(const Values& values, const Scoring& scoring, Device device, int threads) {
  const Game game = Game::from_table(values);
  const auto backend = backend_for(game, device, threads);
  const Options options;
  Context context(options);
  const SubsetTable table(backend->dp_kernels(scoring), backend->costs(), {game.agents()}, "",
                          context);
  const std::size_t half = values.size() / 2;
  const std::vector<Score> scores = scores_of(values, scoring);
  const bool same =
      std::ranges::equal(table.kernels().fetch(table.data(), half),
                         reference::best_values<double>(
                             Values(scores.begin(), scores.begin() + half), kWorstScore<Score>));
  REQUIRE(same);
}

void check_whole_tables(Device device, int least_agents, int most_agents) {
  for (int agents = least_agents; agents <= most_agents; ++agents) {
    for (const std::string_view kind : {"uniform", "mixed signs", "mostly forbidden"}) {
      CAPTURE(kind, agents);
      const Values values = nasty_game(kind, agents, 1);
      const int threads = 1 + agents % 3;
      check_whole_table(values, quantiser_for<std::int16_t>(agents), device, threads);
      check_whole_table(values, quantiser_for(agents), device, threads);
      check_whole_table(values, Verbatim{}, device, threads);
    }
  }
}

// The last convolution of n agents has n − 2 bits. Tiles have 9 to 14.
TEST_ON_EACH_DEVICE(whole_tables,
                    "The DP's table equals the plain loop's, across every tile edge") {
  check_whole_tables(device, 1, kSanitized ? 17 : 18);
}

TEST_ON_EACH_DEVICE(extremes, "Sums of the best and the worst 16-bit scores do not overflow") {
  using Score = std::int16_t;
  constexpr int kAgents = 15;
  const Quantiser<Score> quantiser({}, 1);
  const std::array<double, 6> kinds{0,      -1,        kWorstScore<Score> + 1, kWorstScore<Score>,
                                    -16384, kForbidden};
  for (const std::uint64_t rarity : {1, 8, 64}) {
    CAPTURE(rarity);
    Values values(bit(kAgents));
    for (Mask mask = 1; mask < values.size(); ++mask) {
      values[mask] = kinds[std::min<Mask>(scramble(mask) % (6 * rarity), 5)] * quantiser.unit();
    }
    check_whole_table(values, quantiser, device, 2);
  }
}

/// Items of 1 to 32 pairs of small tiles, so that the shared lanes fill up and start again.
template <class Scoring, class Score = typename Scoring::Score>
void check_long_items(const Scoring& scoring) {
  constexpr int kBits = kMinTileBits + 5;
  const std::vector<Score> scores = scores_of(nasty_game("uniform", kBits + 1, 1), scoring);
  const Buffer<Score> inputs = allocate_host<Score>(scores.size());
  std::ranges::copy(scores, inputs.get());
  const Values exact(scores.begin(), scores.end());
  Values expected(bit(kBits), kWorstScore<Score>);
  reference::convolve<double>(std::span(exact).first(bit(kBits)), std::span(exact).last(bit(kBits)),
                              expected);

  const Buffer<Score> found = allocate_host<Score>(tile_workspace(kMinTileBits));
  for (Mask tile = 0; tile < bit(kBits - kMinTileBits); ++tile) {
    convolve_tiles(inputs.get(), inputs.get() + bit(kBits), {tile, {0, tile}}, kMinTileBits,
                   found.get());
    REQUIRE(
        std::equal(found.get(), found.get() + bit(kMinTileBits), &expected[tile << kMinTileBits]));
  }
}

TEST_CASE("Every vector width fills the same table") {
  const boost::scope::scope_exit restore([] { hwy::SetSupportedTargetsForTest(0); });
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check_whole_tables(Device::cpu, 10, 16);
    check_long_items(quantiser_for<std::int16_t>(15));
    check_long_items(quantiser_for(15));
    check_long_items(Verbatim{});
  }
}

// Only from here up does a GPU block work through several pairs of tiles.
TEST_CASE("The GPU's table equals the CPU's when items are long and launches many",
          "[gpu][large]") {
  skip_without_gpu();
  const auto check = [](int agents, const auto& scoring) {
    const Game game = generate("uniform", agents);
    const auto table_on = [&](Device device) {
      const auto backend = backend_for(game, device, 16);
      const Options options;
      Context context(options);
      const SubsetTable table(backend->dp_kernels(scoring), backend->costs(), {agents}, "",
                              context);
      return table.kernels().fetch(table.data(), bit(agents - 1));
    };
    const bool same = table_on(Device::gpu) == table_on(Device::cpu);
    CHECK(same);
  };
  check(28, quantiser_for<std::int16_t>(28));
  check(27, quantiser_for(27));
  check(26, Verbatim{});
}

// The least work that takes every kernel through every barrier, for a race checker.
TEST_CASE("Items of a few pairs give the CPU's optimum in integers and in doubles",
          "[gpu][races]") {
  skip_without_gpu();
  const Game game = Game::from_table(nasty_game("near-ties under a wide gap", 21, 1));
  CHECK(std::abs(solve(game, {.device = Device::gpu}).value -
                 solve(game, {.device = Device::cpu}).value) < 2e-13);
}

TEST_ON_EACH_DEVICE(surveys, "A summary finds what a plain loop finds") {
  constexpr int kAgents = 16;
  Values values = nasty_game("mostly forbidden", kAgents, 2);
  values[0] = std::nan("");
  const Game game = Game::from_table(values);
  const auto backend = backend_for(game, device);
  Prices prices;
  for (int i = 0; i < kAgents; ++i) prices.of_agent[i] = 0.125 * (i % 5);

  for (const Cube cube : {Cube{0, first_agents(kAgents)}, Cube{0x104, 0xFE7B}, Cube{0, 0x0FF0}}) {
    Mask most_surplus = kNoCoalition;
    double surplus = kForbidden;
    double share = kForbidden;
    double lowest = kInfinity;
    for (Mask mask = 1; mask < values.size(); ++mask) {
      if ((mask & ~cube.free) != cube.fixed || values[mask] == kForbidden) continue;
      const double own = (values[mask] - prices.of(mask)) / size_of(mask);
      if (own > surplus) most_surplus = mask;
      surplus = std::max(surplus, own);
      share = std::max(share, values[mask] / size_of(mask));
      lowest = std::min(lowest, values[mask]);
    }
    const ValueSummary summary = backend->summarise(cube, prices);
    CHECK(summary.surplus_share.coalition == most_surplus);
    CHECK(summary.surplus_share.score == surplus);
    CHECK(summary.value_share.score == share);
    CHECK(summary.lowest == lowest);
    CHECK(summary.invalid == kNoCoalition);
    CHECK_FALSE(summary.integral);
  }
}

TEST_ON_EACH_DEVICE(choices, "The best choices are those that a plain loop finds") {
  constexpr int kAgents = 16;
  const Values values = nasty_game("uniform", kAgents, 3);
  const Game game = Game::from_table(values);
  const auto backend = backend_for(game, device);
  const auto quantiser = quantiser_for(kAgents);
  const Options options;
  Context context(options);
  const SubsetTable table(backend->dp_kernels(quantiser), backend->costs(), {kAgents}, "", context);
  const auto scores = scores_of(values, quantiser);
  const auto rest = table.kernels().fetch(table.data(), bit(kAgents - 1));

  for (const Mask agents : {first_agents(kAgents), Mask{0x7DF7}}) {
    const Choices<std::int32_t> choices = table.choices(agents).at(0);
    std::vector<std::pair<std::int32_t, Mask>> expected;
    for_each_coalition(choices.coalitions, [&](std::uint64_t, Mask coalition) {
      expected.emplace_back(-(scores[coalition] + rest[agents ^ coalition]), coalition);
    });
    std::ranges::sort(expected);
    CHECK(table.kernels().best_choice(choices).coalition == expected[0].second);

    const auto top =
        table.kernels().best_choices(choices, {200, {-expected[99].first, kNoCoalition}});
    std::vector<std::pair<std::int32_t, Mask>> found;
    found.reserve(top.peaks.size());
    for (const auto peak : top.peaks) {
      found.emplace_back(-peak.score, peak.coalition);
    }
    std::ranges::sort(found);
    expected.resize(100);
    CHECK(found == expected);
  }
}

}  // namespace
}  // namespace coalix::test
