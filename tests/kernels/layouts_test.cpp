// The layouts, and the level-by-level DP on each.
#include "plan/layouts.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <coalix/layouts/cardinality.hpp>
#include <coalix/layouts/make_runner.hpp>
#include <coalix/layouts/texture.hpp>
#include <numeric>
#include <random>

#include "dp/subset_table.hpp"
#include "support/games.hpp"
#include "verify/plain_dp.hpp"

namespace coalix::test {
namespace {

using namespace detail;
using Catch::Matchers::ContainsSubstring;

struct GrayLayout {
  static constexpr std::string_view name = "gray";
  static std::uint32_t index(std::uint32_t set) { return set ^ set >> 1; }
};

struct CollidingLayout {
  static constexpr std::string_view name = "colliding";
  static std::uint32_t index(std::uint32_t set) { return set & ~4U; }
};

struct ShiftedLayout {
  static constexpr std::string_view name = "shifted";
  static std::uint32_t index(std::uint32_t set) { return set + 1; }
};

/// Whether its member would take the number of agents is anyone's guess.
struct AggregateLayout {
  [[maybe_unused]] static constexpr std::string_view name = "aggregate";
  int shift;
  [[nodiscard]] std::uint32_t index(std::uint32_t set) const { return set << shift; }
};

static_assert(!Layout<AggregateLayout>);
static_assert(Layout<GrayLayout> && Layout<CardinalityLayout> && Layout<TextureLayout>);
static_assert(!Layout<int> && !Layout<CardinalityOrder<std::uint32_t, 32>>);

std::vector<LayoutRunner> level_layouts(Device device) {
  std::vector<LayoutRunner> layouts = builtin_layouts();
  std::erase_if(layouts, [&](const LayoutRunner& layout) {
    return code_of(layout).is_tiled() || why_not_on(code_of(layout), device);
  });
  REQUIRE(layouts.size() == (device == Device::gpu ? 4 : 2));
  return layouts;
}

TEST_CASE("Each layout's index is a bijection") {
  const int agents = GENERATE(0, 1, 5, 14, 15, 17);
  for (const LayoutRunner& runner : builtin_layouts()) {
    if (code_of(runner).is_tiled()) continue;  // its order is the natural one
    CAPTURE(runner.name(), agents);
    const auto layout = code_of(runner).make(agents);
    std::vector<std::uint32_t> masks(bit(agents));
    std::iota(masks.begin(), masks.end(), 0);
    std::vector<std::uint32_t> indices = masks;
    for (std::uint32_t& index : indices) index = code_of(runner).index(layout.get(), index);
    std::ranges::sort(indices);
    const bool same = indices == masks;
    CHECK(same);
  }
}

template <class Order>
void check_ranks(int agents) {
  const auto order = std::make_unique<Order>(agents);
  std::mt19937_64 random(agents);
  std::uint64_t smaller = 0;
  for (int size = 0; size <= agents; ++size) {
    const std::uint64_t count = binomial(agents, size);
    for (int trial = 0; trial < 20; ++trial) {
      const std::uint64_t rank = trial < 2 ? trial * (count - 1) : random() % count;
      const Mask set = unrank(rank, size, agents);
      CAPTURE(agents, size, rank);
      REQUIRE((size_of(set) == size && set < bit(agents) && order->index(set) == smaller + rank));
    }
    smaller += count;
  }
}

TEST_CASE("Rank and unrank agree up to 40 bits") {
  for (int agents = 0; agents <= kMaxLayoutAgents; ++agents) check_ranks<CardinalityLayout>(agents);
  for (const int agents : {1, 33, 37, 40}) check_ranks<CardinalityOrder<std::uint64_t, 40>>(agents);
}

TEST_CASE("However a level is shared out, each splitting is tried once") {
  const std::uint32_t set = GENERATE(0b11U, 0b1011U, 0x8000A5F3U);
  const Level level =
      Level::plan(size_of(set), 1, GENERATE(0, 5, 8), GENERATE(1, 3, 10), GENERATE(0, 1 << 20));
  std::vector<std::uint32_t> loaded;
  const auto entry = [&](std::uint32_t part) {
    loaded.push_back(part);
    return 0;
  };
  for (std::uint32_t piece = 0; piece < bit(level.piece_bits); ++piece) {
    for (std::uint32_t lane = 0; lane < bit(level.lane_bits); ++lane) {
      best_splitting(level.share(set, piece, lane), entry, 0);
    }
  }
  // A splitting loads a subset and the rest, so every subset is loaded exactly once.
  std::vector<std::uint32_t> subsets;
  for_each_coalition({0, set}, [&](std::uint64_t, Mask subset) { subsets.push_back(subset); });
  std::ranges::sort(loaded);
  CHECK(loaded == subsets);
}

template <class Scoring, class Score = typename Scoring::Score>
void check_whole_table(const Values& values, const Scoring& scoring, const DpJob& job,
                       Device device) {
  const Game game = Game::from_table(values);
  const auto backend = backend_for(game, device);
  const Options options;
  Context context(options);
  const SubsetTable table(backend->dp_kernels(scoring), backend->costs(), job, "", context);
  const bool same = table.kernels().fetch(table.data(), values.size()) ==
                    reference::best_values<Score>(scores_of(values, scoring), kWorstScore<Score>);
  REQUIRE(same);
}

TEST_ON_EACH_DEVICE(layout_tables, "Each layout fills the plain loop's table, with each setting") {
  const std::vector<Tuning> on_gpu{
      {true, 256}, {true, 32}, {true, 1024}, {false, 256}, {false, 32}};
  const std::vector<Tuning> tunings = device == Device::gpu ? on_gpu : std::vector<Tuning>(1);
  for (const int agents : {1, 2, 3, 6, 10, 13, 16}) {
    Values values = nasty_game(agents % 2 == 0 ? "mixed signs" : "mostly forbidden", agents, 1);
    // The two DPs add in different orders, so the sums have to be exact.
    for (double& value : values) value = std::round(value * 0x1p30) * 0x1p-30;
    for (const LayoutRunner& layout : level_layouts(device)) {
      for (const Tuning& tuning : tunings) {
        CAPTURE(agents, layout.name(), tuning.block_per_coalition, tuning.block_size);
        check_whole_table(values, quantiser_for(agents), {agents, &code_of(layout), tuning},
                          device);
        check_whole_table(values, Verbatim{}, {agents, &code_of(layout), tuning}, device);
      }
    }
  }
}

TEST_ON_EACH_DEVICE(optima, "Each layout finds the optimum of nasty games") {
  for (const std::string_view kind : nasty_kinds()) {
    for (const int agents : {0, 1, 4, 12}) {
      Values values = nasty_game(kind, agents, 3);
      values[0] = agents == 4 ? std::nan("") : 1e300;
      const long double optimum = plain_dp(values);
      for (const LayoutRunner& layout : level_layouts(device)) {
        CAPTURE(kind, agents, layout.name());
        const Result result = solve(Game::from_table(values), {.device = device, .layout = layout});
        check_optimal(result, values, optimum);
        CHECK(result.layout == layout.name());
      }
    }
  }
}

TEST_CASE("Each layout finds the planted optimum when a level takes many launches",
          "[gpu][large]") {
  skip_without_gpu();
  const Game game = generate("planted", 24);
  for (const LayoutRunner& layout : level_layouts(Device::gpu)) {
    CHECK(masks_of(solve(game, {.layout = layout})) == masks_of(solve(game)));
  }
}

TEST_CASE("A user's layout takes the same route, and is checked first") {
  const Game game = generate("ndcs", 11);
  const Result result = solve(game, {.layout = make_runner<GrayLayout>()});
  CHECK(result.layout == "gray");
  CHECK(masks_of(result) == masks_of(solve(game)));
  CHECK_THROWS_WITH(solve(game, {.layout = make_runner<CollidingLayout>()}),
                    ContainsSubstring("the mask 4 the index 0"));
  CHECK_THROWS_WITH(solve(game, {.layout = make_runner<ShiftedLayout>()}),
                    ContainsSubstring("beyond the table"));
}

TEST_CASE("A layout that cannot serve says so, and names one that can") {
  CHECK_THROWS_WITH(builtin_layout("morton"),
                    ContainsSubstring("natural, cardinality, readonly, texture, tiled"));
  CHECK_THROWS_WITH(
      solve(generate("uniform", 4), {.device = Device::cpu, .layout = builtin_layout("readonly")}),
      ContainsSubstring("readonly needs a GPU") && ContainsSubstring("natural"));
  const Result large = solve(generate("uniform", 33), {.layout = builtin_layout("cardinality")});
  CHECK(large.status == Status::memory_limit);
  CHECK_THAT(large.message, ContainsSubstring("can hold 32 agents") && ContainsSubstring("tiled"));
  if (!has_gpu()) {
    const Result absent = solve(generate("uniform", 4), {.layout = builtin_layout("texture")});
    CHECK(absent.status == Status::no_device);
    CHECK_THAT(absent.message, ContainsSubstring("natural"));
  }
}

TEST_CASE("On a GPU too, a layout that cannot serve names one that can", "[gpu]") {
  skip_without_gpu();
  const Result large = solve(generate("uniform", 32), {.layout = builtin_layout("texture")});
  CHECK(large.status == Status::memory_limit);
  CHECK_THAT(large.message, ContainsSubstring("texture can hold") && ContainsSubstring("tiled"));
  CHECK_THROWS_WITH(
      solve(generate("uniform", 4), {.device = Device::gpu, .layout = make_runner<GrayLayout>()}),
      ContainsSubstring("nvcc") && ContainsSubstring("tiled"));
}

TEST_ON_EACH_DEVICE(stops, "A time limit stops the level-by-level DP") {
  const Result result =
      solve(generate("uniform", device == Device::gpu ? 27 : 23),
            {.device = device, .time_limit = 0.2, .layout = builtin_layout("natural")});
  CHECK(result.status == Status::time_limit);
  CHECK(result.value <= result.bound);
}

}  // namespace
}  // namespace coalix::test
