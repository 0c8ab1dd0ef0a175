// Lists that are wide enough for HiGHS to presolve them, against a plain search for exact covers.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <set>

#include "support/lists.hpp"

namespace coalix::test {
namespace {

constexpr int kPresolved = 500;

/// Few agents choose, and all those after them go wherever agent 0 does.
List with_followers(List list, int choosers) {
  for (Coalition& row : list) {
    if (row.members.front() != 0) continue;
    std::ranges::copy(run_of(choosers, kPresolved), std::back_inserter(row.members));
  }
  return list;
}

/// The enumeration rule of HiGHS 1.15 cuts off this list's cheapest partition, which costs 29.
List presolve_trap() {
  return {{{1}, 4},
          {{2, 3, 6, 7, 13}, 6},
          {{2, 17}, 4},
          {{3, 4, 14}, 3},
          {{5, 9, 16}, 3},
          {{4, 8, 12}, 7},
          {{4, 12}, 7},
          {{5, 13}, 1},
          {{3}, 7},
          {{5, 12, 13}, 6},
          {{0, 15}, 7},
          {{0, 7, 11}, 7},
          {{2, 4, 6, 17, 18}, 1},
          {{11, 18}, 5},
          {{10}, 4},
          {{10, 12, 14}, 4},
          {{1, 10, 14}, 8},
          {{3, 14}, 5},
          {{8}, 4},
          {{7}, 1},
          {{8, 12, 17, 18}, 6},
          {{7, 18}, 6},
          {{2, 14}, 4},
          {{9, 12, 18}, 3},
          {{15, 17}, 8},
          {{1, 9}, 6},
          {{4, 5, 11, 12}, 7},
          {{8, 16}, 4},
          {{1, 16}, 1},
          {{8, 9}, 2},
          {{6, 8, 15}, 6},
          {{0, 10}, 8},
          {{4, 6, 12}, 3},
          {{11, 12}, 15}};
}

TEST_CASE("Presolve loses no partition of a list that has trapped it, whatever the costs") {
  List list = with_followers(presolve_trap(), 19);
  CHECK(solve(Game::from_list(kPresolved, list), {.minimize = true}).value == 29);
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    list[random() % list.size()].value = static_cast<double>(1 + random() % 9);
    check_against_brute_force(kPresolved, list, {.minimize = true});
  }
}

TEST_CASE("Sparse random lists, with few partitions or none, agree with a plain search") {
  for (int seed = 0; seed < (kSanitized ? 36 : 150); ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const int choosers = 18 + seed % 12;
    std::set<std::set<int>> coalitions;
    while (std::ssize(coalitions) < 2 * choosers) {
      std::set<int> members;
      for (auto size = 1 + random() % 4; size > 0; --size) members.insert(random() % choosers);
      coalitions.insert(members);
    }
    List list;
    for (const std::set<int>& members : coalitions) {
      list.push_back({{members.begin(), members.end()}, static_cast<double>(1 + random() % 9)});
    }
    check_against_brute_force(kPresolved, with_followers(list, choosers), {.minimize = true});
  }
}

}  // namespace
}  // namespace coalix::test
