// The engine under lists and auctions, on what neither asks of it yet, and on both at once.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <random>
#include <set>

#include "model/book.hpp"
#include "plan/sets.hpp"
#include "plan/wide.hpp"
#include "sparse/mip.hpp"
#include "sparse/presolve.hpp"
#include "support/lists.hpp"

namespace coalix::test {
namespace {

using detail::Row, detail::SetProblem, detail::Solution;

/// Some rows for bidders, then goods with a supply, a demand or both. Each column is one bidder's.
SetProblem random_market(std::mt19937& random) {
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const int bidders = 3 + below(4);
  SetProblem problem;
  for (int i = 0; i < bidders; ++i) problem.rows.push_back({below(6) == 0 ? 1 : 0, 1, 0});
  for (int goods = 1 + below(3); goods > 0; --goods) {
    const int least = below(2) * below(4);
    problem.rows.push_back({least, std::max(1, least + below(5)), static_cast<double>(below(3))});
  }
  for (int j = 0; j < 13; ++j) {
    Members members{below(bidders)};
    std::vector counts{1};
    for (int row = bidders; row < problem.size(); ++row) {
      if (below(3) == 0) continue;
      members.push_back(row);
      counts.push_back(1 + below(std::min(3, problem.rows[row].most + 1)));
    }
    problem.columns.add(members, below(40) - 15, j, counts);
  }
  return problem;
}

/// Of every set of columns that the rows allow, best first.
Values values_of_all_subsets(const SetProblem& problem) {
  Values values;
  for (Mask chosen = 0; chosen < bit(static_cast<int>(problem.columns.size())); ++chosen) {
    std::vector<int> used(problem.size());
    double value = 0;
    for (const int j : members_from(chosen)) {
      const detail::Column column = problem.columns[j];
      for (int k = 0; const int row : column.members) used[row] += column.counts[k++];
      value += column.value;
    }
    bool allowed = true;
    for (int i = 0; const Row& row : problem.rows) {
      allowed = allowed && used[i] >= row.least && used[i] <= row.most;
      value += row.spare * (row.most - used[i++]);
    }
    if (allowed) values.push_back(value);
  }
  std::ranges::sort(values, std::greater());
  return values;
}

TEST_CASE("No method takes a column that needs more than a row has") {
  SetProblem problem{std::vector(3, Row::at_most_one(0)), {}};
  problem.columns.add(Members{0, 1}, 9, 0, Members{1, 2});
  problem.columns.add(Members{1, 2}, 5, 1);
  for (const Method method : {Method::automatic, Method::prune, Method::dp}) {
    detail::Context context;
    detail::Planner planner({method, Device::cpu}, context);
    double value = 0;
    detail::SetSolver(problem, {}, planner).run([&](const Solution& best) {
      value = best.value().rounded();
    });
    CHECK(value == 5);
  }
}

TEST_CASE("Rows with a least and a most, and columns with counts, agree with trying every subset") {
  int feasible = 0;
  for (int seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const SetProblem problem = random_market(random);
    const std::size_t top = 1 + seed % 4;
    Values expected = values_of_all_subsets(problem);
    expected.resize(std::min(expected.size(), top));
    feasible += expected.empty() ? 0 : 1;

    detail::Context context;
    detail::Planner planner({}, context);
    Values found;
    const auto take = [&](const Solution& solution) {
      found.push_back(solution.value().rounded());
    };
    detail::SetSolver(problem, {.top = top}, planner).run(take);
    REQUIRE(found == expected);

    detail::Incumbents incumbents(top, 1);
    detail::solve_by_mip(problem, context, incumbents);
    found.clear();
    std::ranges::for_each(incumbents.ranked(), take);
    REQUIRE(found == expected);

    if (seed >= (kSanitized ? 12 : 40)) continue;
    detail::Incumbents of_tree(top, 1);
    const detail::Presolved presolved(problem);
    detail::solve_wide(detail::ScaledProblem(presolved.problem), std::nullopt, {}, planner,
                       of_tree);
    found.clear();
    std::ranges::for_each(presolved.restore(of_tree.ranked(), top), take);
    REQUIRE(found == expected);
  }
  CHECK((feasible > 60 && feasible < 120));
}

/// Goods and bidders become agents, in a random order, and each may stay alone for nothing.
Game as_list(const Auction& auction, std::mt19937& random) {
  const auto goods = static_cast<int>(auction.goods().size());
  Members agent_of = run_of(0, goods + static_cast<int>(auction.bidders().size()));
  std::ranges::shuffle(agent_of, random);
  List list;
  for (const Bid& bid : detail::Book::of(auction).bids) {
    Members members{agent_of[goods + bid.bidder]};
    for (const int good : bid.goods) members.push_back(agent_of[good]);
    list.push_back({members, bid.value});
  }
  return padded(list, 0, static_cast<int>(agent_of.size()));
}

TEST_CASE("An instance has the same optimum as a list and as an auction, by the same method") {
  std::mt19937 random(1);
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const Auction auction =
        generate_auction(seed % 2 == 0 ? "xor" : "bundles", 8 + seed % 5 * 3, 20 + 3 * seed, seed);
    const AuctionResult sold = solve_auction(auction, {.device = Device::cpu});
    const Result listed = solve(as_list(auction, random), {.device = Device::cpu});
    REQUIRE((sold.status == Status::optimal && listed.status == Status::optimal));
    REQUIRE((listed.value == sold.value && listed.method == sold.method));
  }
}

TEST_CASE("Large bundles, which round badly, stay with the search") {
  constexpr int kGoods = 128;
  std::mt19937 random(3);
  std::vector<int> goods(kGoods);
  std::iota(goods.begin(), goods.end(), 0);
  std::vector<Bid> bids;
  for (int bidder = 0; bidder < 240; ++bidder) {
    std::ranges::shuffle(goods, random);
    const int size = 8 + bidder % 6;
    bids.push_back({bidder, {goods.begin(), goods.begin() + size}, 1.0 * size});
  }
  const AuctionResult result = solve_auction(Auction::from_bids(kGoods, bids), {.top = 3});
  CHECK(result.status == Status::optimal);
  CHECK(result.method == Method::prune);
}

TEST_CASE("The search of a packing breaks ties alike on any number of threads") {
  std::vector<Bid> bids = detail::Book::of(generate_auction("xor", 26, 150)).bids;
  for (Bid& bid : bids) bid.value = std::round(bid.value / 20);
  const Auction auction = Auction::from_bids(26, bids);
  std::set<std::vector<std::uint64_t>> allocations;
  for (const int threads : {1, 2, 5}) {
    std::vector<std::uint64_t> winners;
    for (const Winner& winner :
         solve_auction(auction, {.method = Method::prune, .threads = threads}).winners) {
      winners.push_back(winner.bid);
    }
    allocations.insert(winners);
  }
  CHECK(allocations.size() == 1);
}

}  // namespace
}  // namespace coalix::test
