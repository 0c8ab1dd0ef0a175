// The index arithmetic that the GPU's kernels share with the CPU's.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <coalix/layouts/rank.hpp>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "device/tiling.hpp"

namespace coalix::test {
namespace {

using namespace detail;

TEST_CASE("Blocks and cubes list the same coalitions, in increasing order") {
  const Cube cube =
      GENERATE(Cube{0, 0}, Cube{64, 63}, Cube{0b100100, 0b1011011}, Cube{1, bit(61) | 0xF0});
  std::vector<Mask> listed;
  for_each_coalition(cube, [&](std::uint64_t i, Mask coalition) {
    CHECK(coalition == cube[i]);
    CHECK((coalition & ~cube.free) == cube.fixed);
    listed.push_back(coalition);
  });
  CHECK(listed.size() == cube.size());
  CHECK(std::ranges::adjacent_find(listed, std::greater_equal{}) == listed.end());

  const Blocks blocks(cube, GENERATE(0, 2, 10));
  std::vector<Mask> in_blocks;
  for (std::uint64_t i = 0; i < blocks.count(); ++i) {
    for_each_coalition(blocks[i],
                       [&](std::uint64_t, Mask coalition) { in_blocks.push_back(coalition); });
  }
  CHECK(in_blocks == listed);
}

TEST_CASE("unrank lists the sets of each size in increasing order") {
  constexpr int kAgents = 10;
  std::vector<std::uint64_t> seen(kAgents + 1);
  for (Mask set = 0; set < bit(kAgents); ++set) {
    REQUIRE(unrank(seen[size_of(set)]++, size_of(set), kAgents) == set);
  }
  for (int size = 0; size <= kAgents; ++size) CHECK(seen[size] == binomial(kAgents, size));
  CHECK(binomial(62, 31) == 465428353255261088);
  CHECK(unrank(binomial(62, 31) - 1, 31, 62) == first_agents(31) << 31);
}

TEST_CASE("Lanes and registers each cover every splitting") {
  const auto check = [](const auto& splittings, int agents) {
    std::set<std::pair<int, int>> different;
    for (const Splitting splitting : splittings) {
      REQUIRE((splitting.first & splitting.second) == 0);
      REQUIRE(splitting.both() < 1 << agents);
      different.emplace(splitting.first, splitting.second);
    }
    CHECK(different.size() == splitting_count(agents));
  };
  check(register_order<3>(), 3);
  check(register_order<4>(), 4);
  std::vector<Splitting> lanes(256);
  for (int lane = 0; lane < 256; ++lane) lanes[lane] = nth_splitting(lane, 5);
  check(lanes, 5);
}

TEST_CASE("A schedule has each pair of tiles once, heaviest items first") {
  const int bits = GENERATE(0, 1, 2, 5, 8);
  const Cube outputs{Mask{GENERATE(0U, 5U)} << bits, first_agents(bits)};
  const Schedule schedule(outputs, GENERATE(0, 1, 3, 10), GENERATE(1, 500));
  const std::uint64_t batch_pairs = GENERATE(1, 37);
  std::set<std::pair<Mask, Mask>> pairs;
  std::uint64_t last_weight = bit(bits + 2);
  for (std::uint64_t begin = 0; begin < schedule.items();) {
    const Schedule::Batch batch = schedule.batch(begin, batch_pairs);
    const std::size_t before = pairs.size();
    for (; begin < batch.end; ++begin) {
      const WorkItem item = schedule[begin];
      REQUIRE(item.first.size() <= std::exchange(last_weight, item.first.size()));
      for_each_coalition(item.first, [&](std::uint64_t, Mask tile) {
        if ((item.output & ~outputs.free) == outputs.fixed && (tile & ~item.output) == 0) {
          pairs.emplace(item.output, tile);
        }
      });
    }
    REQUIRE(pairs.size() - before == batch.pairs);
  }
  CHECK(pairs.size() == pairs_before(outputs.fixed + outputs.size()) - pairs_before(outputs.fixed));
  CHECK(pairs.size() == splitting_count(bits) << size_of(outputs.fixed));
}

TEST_CASE("A schedule for 40 agents adds up without overflow") {
  constexpr int kBits = 28;
  const Schedule schedule({0, first_agents(kBits)}, 10, 1000);
  CHECK(schedule.batch(0, ~std::uint64_t{0}).pairs == splitting_count(kBits));
  CHECK(schedule[0].output == first_agents(kBits));
  CHECK(schedule[schedule.items() - 2].output == bit(kBits - 1));
}

}  // namespace
}  // namespace coalix::test
