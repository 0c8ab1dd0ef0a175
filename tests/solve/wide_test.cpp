// The trees for wide problems, against a plain search and against HiGHS.
#include "plan/wide.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdlib>
#include <random>
#include <set>

#include "base/together.hpp"
#include "device/cpu/cpu.hpp"
#include "sparse/mip.hpp"
#include "sparse/tree/first_prices.hpp"
#include "sparse/tree/price_form.hpp"
#include "sparse/tree/wide_search.hpp"
#include "support/lists.hpp"
#include "support/set_problems.hpp"

namespace coalix::test {
namespace {

using detail::Incumbents, detail::ScaledProblem, detail::SetProblem, detail::TreeKind;

Incumbents best_of(const SetProblem& problem, std::size_t top) {
  Incumbents incumbents(top, 2);
  incumbents.step = problem.is_whole() ? 1 : 0;
  return incumbents;
}

void require_values(const Incumbents& incumbents, const Values& expected) {
  REQUIRE(incumbents.ranked().size() == expected.size());
  for (std::size_t k = 0; const detail::Solution& solution : incumbents.ranked()) {
    CAPTURE(k, solution.value().rounded(), expected[k]);
    REQUIRE(std::abs(solution.value().rounded() - expected[k]) <= 1e-15 * std::abs(expected[k]));
    ++k;
  }
  if (!expected.empty()) {
    REQUIRE(incumbents.bound() >= expected.back() - 1e-15 * std::abs(expected.back()));
  }
}

/// Returns the method that ended it.
Method solve_by_trees(const SetProblem& problem, Device device, Incumbents& incumbents,
                      int threads = 1) {
  detail::Context context(Options{.threads = threads});
  detail::Planner planner({Method::prune, device}, context);
  detail::solve_wide(ScaledProblem(problem), std::nullopt, {}, planner, incumbents);
  return planner.record.method;
}

/// Each shape with each worth, for any 24 seeds in a row.
ProblemRecipe mixed(int seed, int rows, int columns, int size) {
  return {rows, columns, size, static_cast<Shape>(seed % 4), static_cast<Worth>(seed / 4 % 6),
          seed};
}

/// Set COALIX_TEST_SEEDS for a longer run.
int seeds(int usual) {
  const char* more = std::getenv("COALIX_TEST_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return more != nullptr ? std::stoi(more) : usual;
}

TEST_ON_EACH_DEVICE(trees_plainly, "The tree of prices finds what a plain search finds") {
  int by_tree = 0;
  for (int seed = 0; seed < seeds(48); ++seed) {
    CAPTURE(seed);
    const int rows = 60 + seed * 37 % 241;
    const bool is_exact = seed % 4 == 1 || seed % 4 == 2;
    const SetProblem problem =
        random_problem(is_exact ? mixed(seed, rows, 26, rows / 4)
                                : mixed(seed, rows, 36, static_cast<int>(0.75 * std::sqrt(rows))));
    const std::size_t top = seed / 24 % 2 == 0 ? 1 : 2 + seed % 7;
    Incumbents incumbents = best_of(problem, top);
    by_tree += solve_by_trees(problem, device, incumbents) == Method::prune ? 1 : 0;
    require_values(incumbents, plain_best_values(problem, top));
  }
  CHECK(by_tree >= 0.9 * seeds(48));
}

TEST_ON_EACH_DEVICE(trees_by_highs, "The tree of prices finds what HiGHS finds") {
  for (int seed = 0; seed < seeds(24); ++seed) {
    CAPTURE(seed);
    const int rows = 60 + seed * 53 % 241;
    const SetProblem problem =
        random_problem(mixed(seed, rows, 30 + rows / 10, seed % 4 % 3 == 0 ? 4 : 20));
    Incumbents expected = best_of(problem, 1);
    detail::Context context;
    detail::solve_by_mip(problem, context, expected);
    Incumbents incumbents = best_of(problem, 1);
    solve_by_trees(problem, device, incumbents);
    require_values(incumbents,
                   expected.empty() ? Values() : Values{expected.best().value().rounded()});
  }
}

/// A search of a plain packing, with no local search before it.
struct Trial {
  explicit Trial(const ProblemRecipe& recipe, std::size_t top = 1)
      : problem(random_problem(recipe)), incumbents(best_of(problem, top)) {}

  bool prove(TreeKind kind, Device device) {
    detail::Planner planner({}, context);
    const bool is_proved =
        search.prove(kind, [&](const detail::AnyTree& tree) { return planner.open(tree, device); });
    search.leave_site();
    return is_proved;
  }

  SetProblem problem;
  Incumbents incumbents;
  detail::Context context;
  ScaledProblem scaled{problem};
  detail::Relaxation root = detail::first_prices(scaled, {}, true, context, incumbents);
  detail::WideSearch search{scaled, root, 1, context, incumbents};
};

TEST_ON_EACH_DEVICE(groups_plainly, "Conflict groups find what a plain search finds") {
  for (int seed = 0; seed < seeds(20); ++seed) {
    CAPTURE(seed);
    const int rows = 60 + seed * 41 % 241;
    const std::size_t top = 1 + seed % 2 * 9;
    Trial trial({rows, 30 + seed * 13 % 60, static_cast<int>(1.1 * std::sqrt(rows)), Shape::packing,
                 static_cast<Worth>(seed % 5), seed},
                top);
    REQUIRE(trial.prove(TreeKind::groups, device));
    require_values(trial.incumbents, plain_best_values(trial.problem, top));
  }
}

TEST_CASE("A search that is stopped again and again goes on to the same optimum") {
  const ProblemRecipe recipe{100, 130, 6};
  Trial whole(recipe);
  REQUIRE(whole.prove(TreeKind::groups, Device::cpu));
  Trial trial(recipe);
  const auto open = [](const detail::AnyTree& tree) {
    return detail::TreeSite{Device::cpu, detail::cpu_expander(tree, 8, 1)};
  };
  int stops = 0;
  for (bool is_proved = false; !is_proved;) {
    const detail::Budget budget(trial.context, [](const detail::Work&) { return false; });
    try {
      is_proved = trial.search.prove(TreeKind::prices, open);
    } catch (const detail::OverBudget&) {
      ++stops;
    }
  }
  CHECK(stops > 10);
  CHECK(trial.incumbents.best().value() == whole.incumbents.best().value());
}

TEST_CASE("A walk's bound is always true, and in tight memory it holds a node for each winner") {
  const auto most_nodes = [](double bytes) {
    Trial trial({100, 130, 6});
    const detail::Aim aim{trial.scaled, 0};
    const detail::PriceForm form(aim, trial.root, aim.cutoff(trial.incumbents));
    detail::TreeWalk walk(aim, form, trial.root,
                          {Device::cpu, detail::cpu_expander(form.tree(), 64, 1), bytes, bytes},
                          trial.incumbents);
    std::size_t most = 0;
    double least_bound = detail::kInfinity;
    for (; !walk.is_done(); walk.advance()) {
      most = std::max(most, walk.open_nodes());
      const double best = trial.incumbents.best().value().rounded();
      least_bound = std::min(least_bound, std::max(best, trial.scaled.unscaled(walk.bound())));
    }
    CHECK(least_bound >= trial.incumbents.best().value().rounded());
    return std::pair(most, trial.incumbents.best().value().rounded());
  };
  const auto [roomy, optimum] = most_nodes(detail::kInfinity);
  const auto [tight, value] = most_nodes(0);
  CHECK(value == optimum);
  CHECK(tight <= 100 / 4);
  CHECK(roomy > 2 * tight);
}

TEST_CASE("The trees break ties alike on any number of threads") {
  for (const int size : {5, 14}) {
    const SetProblem problem = random_problem({130, 120, size, Shape::packing, Worth::ties});
    std::set<std::vector<std::uint64_t>> answers;
    for (const int threads : {1, 2, 5}) {
      Incumbents incumbents = best_of(problem, 3);
      solve_by_trees(problem, Device::cpu, incumbents, threads);
      std::vector<std::uint64_t> ids;
      for (const detail::Solution& solution : incumbents.ranked()) {
        for (const detail::Part& part : solution.parts) ids.push_back(part.id);
      }
      answers.insert(ids);
    }
    CHECK(answers.size() == 1);
  }
}

TEST_CASE("Values that are too small for the tree's grid still count") {
  const SetProblem small = random_problem({60, 50, 3, Shape::packing, Worth::ties});
  Incumbents alone = best_of(small, 1);
  solve_by_trees(small, Device::cpu, alone);
  // Only one of three giants can win, so the gap is half a giant.
  constexpr double kGiant = 1e15;
  SetProblem problem = small;
  problem.rows.resize(63, detail::Row::at_most_one(0));
  for (int k = 0; k < 3; ++k) {
    problem.columns.add(Members{60 + k, 60 + (k + 1) % 3}, kGiant, 50 + k);
  }
  Incumbents incumbents = best_of(problem, 1);
  solve_by_trees(problem, Device::cpu, incumbents);
  CHECK(incumbents.best().value().rounded() == kGiant + alone.best().value().rounded());
}

TEST_CASE("Two dear bids among ordinary ones, or the loss of one, change nothing for the rest") {
  const SetProblem problem = random_problem({140, 70, 4});
  std::vector<Bid> bids;
  for (const detail::Column column : problem.columns.all()) {
    bids.push_back({static_cast<int>(column.id),
                    {column.members.begin(), column.members.end()},
                    std::round(column.value)});
  }
  for (const double dear : {1e7, 1e12, 1e30}) {
    CAPTURE(dear);
    bids.resize(problem.columns.size());
    bids.push_back({90, {0, 1, 2}, dear});
    bids.push_back({91, {2, 3, 4}, dear > 1e15 ? 1 : dear});
    const Auction auction = Auction::from_bids(problem.size(), bids);
    const AuctionResult ours = solve_auction(auction, {.method = Method::prune});
    CHECK(ours.method == Method::prune);
    CHECK(ours.value == solve_auction(auction, {.method = Method::mip}).value);
  }
}

TEST_CASE("HiGHS goes on from the tree's rough prices where bids keep to neighbouring goods") {
  std::mt19937 random(1);
  std::vector<Bid> bids;
  for (int bidder = 0; bidder < 750; ++bidder) {
    Bid& bid =
        bids.emplace_back(Bid{bidder, {bidder / 3}, 1000.0 + static_cast<double>(random() % 20)});
    for (int step = 1; step < 6; ++step) {
      if (random() % 5 < 2) bid.goods.push_back(bidder / 3 + step);
    }
    if (bid.goods.size() == 1) bid.goods.push_back(bidder / 3 + 1);
    bid.value *= static_cast<double>(bid.goods.size());
  }
  const Auction auction = Auction::from_bids(255, bids);
  const AuctionResult result = solve_auction(auction, {.device = Device::cpu});
  CHECK(result.method == Method::mip);
  CHECK(result.value == solve_auction(auction, {.method = Method::mip}).value);
}

TEST_CASE("Jobs that run together all end when one fails, or when the shared context stops") {
  const auto endless = [](detail::Context& own) {
    for (;;) own.poll();
  };
  detail::Context context(Options{.threads = 3});
  std::vector<int> runs(7);
  detail::run_together(context, runs.size(), [&](std::size_t k, detail::Context&) { ++runs[k]; });
  CHECK(runs == std::vector(7, 1));
  const auto first_fails = [&](std::size_t k, detail::Context& own) {
    if (k == 0) throw std::range_error("it failed");
    endless(own);
  };
  CHECK_THROWS_AS(detail::run_together(context, 7, first_fails), std::range_error);
  detail::Context limited(Options{.threads = 3, .time_limit = 0.01});
  Status status = Status::optimal;
  try {
    detail::run_together(limited, 7, [&](std::size_t, detail::Context& own) { endless(own); });
  } catch (const detail::Stopped& stop) {
    status = stop.status;
  }
  CHECK(status == Status::time_limit);
}

TEST_CASE("The common step of values is their cent at any scale, and a whole number is exact") {
  const auto step_of = [](const Values& values) {
    SetProblem problem{std::vector(2, detail::Row::at_most_one(0)), {}};
    for (const double value : values) {
      problem.columns.add(Members{0}, value, problem.columns.size());
    }
    const ScaledProblem scaled(problem);
    return scaled.unscaled(detail::common_step(scaled));
  };
  CHECK(step_of({10.1, 20.25, 3}) == 0.01 * 5);
  CHECK(step_of({10.1 * 1e-12, 20.21 * 1e-12}) == 1e-14);
  CHECK(step_of({1.0 / 3, 2.0 / 3}) == 1.0 / 3);
  CHECK(step_of({600, 900}) == 300);
  CHECK(step_of({8e15, 8e15 + 1}) == 1);
  CHECK(step_of({1, std::sqrt(2.0)}) == 0);
}

TEST_CASE("A component that waits for a hard one has more than the greedy answer") {
  const auto bids_on = [](int first_good, int goods, int first_bidder) {
    const SetProblem problem = random_problem({goods, 4 * goods, 6});
    std::vector<Bid> bids;
    for (const detail::Column column : problem.columns.all()) {
      Bid& bid = bids.emplace_back(Bid{first_bidder++, {}, column.value});
      for (const int good : column.members) bid.goods.push_back(first_good + good);
    }
    return bids;
  };
  std::vector<Bid> bids = bids_on(0, 200, 0);
  const AuctionResult greedy = solve_auction(Auction::from_bids(200, bids), {.time_limit = 0});
  std::ranges::copy(bids_on(200, 190, 800), std::back_inserter(bids));
  // The first value comes once each component has been looked at.
  const auto goes_on = [](const Progress& progress) { return std::isnan(progress.value); };
  const AuctionResult both = solve_auction(Auction::from_bids(390, bids), {.progress = goes_on});
  REQUIRE(both.status == Status::interrupted);
  double value = 0;
  for (const Winner& winner : both.winners) value += winner.bidder < 800 ? winner.value : 0;
  CHECK(value > 1.05 * greedy.value);
}

TEST_ON_EACH_DEVICE(wide_payments, "Payments of a wide auction are those that HiGHS makes") {
  constexpr int kGoods = 160;
  const SetProblem problem = random_problem({kGoods, 24, 11});
  std::vector<Bid> bids;
  for (const detail::Column column : problem.columns.all()) {
    bids.push_back({static_cast<int>(column.id % 20),
                    {column.members.begin(), column.members.end()},
                    column.value});
  }
  for (const auto& [rule, payments] :
       {std::pair(Bids::exclusive, Payments::vcg), {Bids::inclusive, Payments::core}}) {
    const Auction auction = Auction::from_bids(kGoods, bids, rule);
    const AuctionResult ours =
        solve_auction(auction, {.method = Method::prune, .device = device, .payments = payments});
    const AuctionResult theirs =
        solve_auction(auction, {.method = Method::mip, .payments = payments});
    REQUIRE((ours.method == Method::prune && ours.device == device));
    REQUIRE(ours.winners.size() == theirs.winners.size());
    for (std::size_t k = 0; k < ours.winners.size(); ++k) {
      CHECK(std::abs(ours.winners[k].payment - theirs.winners[k].payment) < 1e-7);
    }
  }
}

}  // namespace
}  // namespace coalix::test
