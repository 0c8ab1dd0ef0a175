#include "support/lists.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <random>
#include <set>

namespace coalix::test {
namespace {

bool obeys(const Members& members, const Options& rules) {
  const auto has = [&](int agent) { return std::ranges::count(members, agent) > 0; };
  const auto size = std::ssize(members);
  if (size < rules.min_size.value_or(0) || size > rules.max_size.value_or(size)) return false;
  for (const Members& group : rules.together) {
    if (std::ranges::any_of(group, has) && !std::ranges::all_of(group, has)) return false;
  }
  for (const Members& group : rules.apart) {
    if (std::ranges::count_if(group, has) > 1) return false;
  }
  if (!rules.connected) return true;
  std::set reached{members.front()};
  for (std::size_t before = 0; std::exchange(before, reached.size()) < reached.size();) {
    for (const auto& [a, b] : *rules.connected) {
      if (has(a) && has(b) && (reached.contains(a) || reached.contains(b))) reached.insert({a, b});
    }
  }
  return reached.size() == members.size();
}

}  // namespace

Members run_of(int first, int end) {
  Members members(end - first);
  std::iota(members.begin(), members.end(), first);
  return members;
}

Members members_from(Mask mask, int first) {
  Members members;
  for (; mask != 0; mask &= mask - 1) members.push_back(first + detail::lowest_agent(mask));
  return members;
}

Game padded(List list, int first, int agents) {
  for (const int agent : run_of(first, agents)) list.push_back({{agent}, 0});
  return Game::from_list(agents, list);
}

List tangle(int agents, int rows) {
  std::mt19937 random(agents);
  List list;
  for (int agent = 0; agent < agents; ++agent) list.push_back({{agent}, 0});
  while (std::ssize(list) < rows) {
    std::set<int> members;
    for (const std::size_t size = 2 + random() % 4; members.size() < size;) {
      members.insert(static_cast<int>(random() % agents));
    }
    const auto value = static_cast<double>(1000 * members.size() + random() % 100);
    list.push_back({{members.begin(), members.end()}, value});
  }
  return list;
}

std::vector<double> all_values(int agents, List list, const Options& rules) {
  std::erase_if(list, [&](const Coalition& row) { return !obeys(row.members, rules); });
  std::vector<double> values;
  std::vector<bool> taken(agents);
  const auto extend = [&](auto self, int count, double value) -> void {
    const auto next = std::ranges::find(taken, false) - taken.begin();
    if (next == agents && count >= rules.min_coalitions.value_or(0) &&
        count <= rules.max_coalitions.value_or(agents)) {
      values.push_back(value);
    }
    for (const Coalition& row : list) {
      if (row.members.front() != next) continue;
      if (std::ranges::any_of(row.members, [&](int i) { return taken[i]; })) continue;
      for (const int i : row.members) taken[i] = true;
      self(self, count + 1, value + row.value);
      for (const int i : row.members) taken[i] = false;
    }
  };
  extend(extend, 0, 0);
  std::ranges::sort(values);
  if (!rules.minimize) std::ranges::reverse(values);
  return values;
}

void check_rows(const List& chosen, double value, int agents, const List& list,
                const Options& rules) {
  Members everyone;
  for (const Coalition& coalition : chosen) {
    const Coalition& row = list.at(coalition.line.value_or(0) - 1);
    REQUIRE((row.members == coalition.members && row.value == coalition.value));
    REQUIRE(obeys(row.members, rules));
    everyone.insert(everyone.end(), row.members.begin(), row.members.end());
    value -= row.value;
  }
  std::ranges::sort(everyone);
  REQUIRE((everyone == run_of(0, agents) && value == 0));
}

void check_against_brute_force(int agents, const List& list, const Options& options) {
  std::vector<double> expected = all_values(agents, list, options);
  const Result result = solve(Game::from_list(agents, list), options);
  REQUIRE(result.status == (expected.empty() ? Status::infeasible : Status::optimal));
  if (expected.empty()) return;
  REQUIRE((result.value == expected.front() && result.bound == result.value));
  check_rows(result.coalitions, result.value, agents, list, options);

  expected.resize(std::min<std::size_t>(expected.size(), options.top.value_or(0)));
  std::vector<double> values;
  std::set<std::set<Members>> distinct;
  for (const Alternative& other : result.alternatives) {
    values.push_back(other.value);
    check_rows(other.coalitions, other.value, agents, list, options);
    std::set<Members> partition;
    for (const Coalition& coalition : other.coalitions) partition.insert(coalition.members);
    distinct.insert(partition);
  }
  REQUIRE((values == expected && distinct.size() == expected.size()));
}

}  // namespace coalix::test
