#include "prune/valuation_pricer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "prune/pass.hpp"
#include "sparse/first_look.hpp"
#include "sparse/scarcity_rule.hpp"

namespace coalix::detail {
namespace {

/// Bundles from one pass, over all bidders: at first, and at most.
constexpr std::size_t kFirstBundles = 4096;
constexpr std::size_t kMostBundles = 1 << 21;
constexpr std::size_t kPoolWidening = 8;

constexpr int kMostPasses = 30;

/// Pricing ends once it could close no more than this share of the gap.
constexpr double kShareOfGap = 0.1;

constexpr double kSecondsPerPooled = 3e-7;

/// For each bidder, the most that a bundle can lose by its goods' prices and still be of use.
std::vector<double> ceilings_for(std::span<const double> surpluses, double gap) {
  std::vector<double> ceilings;
  for (const double surplus : surpluses) {
    ceilings.push_back(next_above(next_above(std::max(gap, 0.0) - surplus)));
  }
  return ceilings;
}

std::vector<double> ceilings_for(const ValuationProblem& problem) {
  return ceilings_for(problem.auction_duals(problem.duals).surpluses, problem.gap());
}

/// Whether the pool holds every bundle that is of use.
bool is_complete(const ValuationProblem& problem) {
  for (int i = 0; const double needed : ceilings_for(problem)) {
    if (i != problem.absent && problem.duals.cutoffs[i] < needed) return false;
    ++i;
  }
  return true;
}

std::span<const double> prices_of(const ValuationProblem& problem) {
  return std::span(problem.duals.prices.of_agent).first(problem.valuations.goods());
}

}  // namespace

AuctionDuals ValuationProblem::auction_duals(const PassDuals& at) const {
  AuctionDuals solution{at.prices, at.gains};
  for (int i = 0; i < valuations.bidders(); ++i) {
    solution.surpluses[i] = i == absent ? 0 : std::max(at.gains[i], valuations.idle[i]);
  }
  return solution;
}

ValuationPricer::ValuationPricer(std::span<const Source* const> tables,
                                 const std::vector<double>& reserves, BackendOpener open,
                                 Work pass_cost, Context& context)
    : tables_(tables),
      open_(std::move(open)),
      pass_cost_(pass_cost),
      context_(context),
      pool_(tables.size()) {
  first_duals_ = pass(reserves, std::vector(tables.size(), kInfinity), first_capacity());
}

std::size_t ValuationPricer::first_capacity() const {
  return std::max<std::size_t>(1, kFirstBundles / tables_.size());
}

PassDuals ValuationPricer::pass(std::span<const double> prices, std::span<const double> ceilings,
                                std::size_t capacity) {
  PassDuals duals{Prices::from(prices), {}, {}};
  const double grid = exact_grid(duals.prices);
  for (double& price : duals.prices.of_agent) price = std::ceil(price / grid) * grid;
  const int goods = tables_.front()->agents();
  context_.plan(std::ldexp(static_cast<double>(tables_.size()), goods));
  for (int i = 0; i < std::ssize(tables_); ++i) {
    const std::shared_ptr<Backend> backend = open_(*tables_[i]);
    Shortlist list;
    try {
      if (i == std::ssize(empty_bids_)) empty_bids_.push_back(backend->value(0));
      if (!(empty_bids_[i] <= kLargestValue)) throw InvalidValue({0, empty_bids_[i]});
      list = make_pass(*tables_[i], i, *backend,
                       {duals.prices, for_every_size(ceilings[i]), capacity}, context_);
    } catch (const InvalidValue& invalid) {
      throw InvalidBid(i, invalid.part);
    }
    whole_ = whole_ && list.step == 1;

    double least = kInfinity;
    for (int size = 1; size <= goods; ++size) least = std::min(least, list.cutoffs[size]);
    duals.cutoffs.push_back(least);
    for (const Candidate& candidate : list.candidates) {
      least = std::min(least, candidate.loss);
      pool_[i].push_back({candidate.coalition, candidate.value});
    }
    duals.gains.push_back(least > 0 ? 0 : next_above(-least));
    std::ranges::sort(pool_[i], {}, &Part::id);
    pool_[i].erase(std::ranges::unique(pool_[i], {}, &Part::id).begin(), pool_[i].end());
  }
  return duals;
}

/// Bundles that are worth less than nothing matter only to runners-up.
SetProblem ValuationPricer::pooled(const ValuationProblem& problem) const {
  const Valuations& valuations = problem.valuations;
  SetProblem pool;
  for (const double unsold : valuations.unsold) pool.rows.push_back(Row::at_most_one(unsold));
  for (int bidder = 0; bidder < valuations.bidders(); ++bidder) {
    pool.rows.push_back(Row::at_most_one(bidder == problem.absent ? 0 : valuations.idle[bidder]));
    if (bidder == problem.absent) continue;
    for (const Part& bid : pool_[bidder]) {
      if (bid.value <= 0 && problem.incumbents.top() == 1) continue;
      std::vector<int> members = members_of(bid.id);
      members.push_back(pool.size() - 1);
      pool.columns.add(members, bid.value, valuations.id_of(bidder, bid.id));
    }
  }
  return pool;
}

void ValuationPricer::offer_greedy(ValuationProblem& problem) const {
  Incumbents greedy(1, 1);
  estimate(pooled(problem), greedy);
  if (!greedy.empty()) problem.incumbents.offer(greedy.best());
}

/// Offers the rounded relaxation of the pool, and then, if `exactly`, its best allocations. Returns
/// the relaxation's prices for the goods and the bidders.
std::vector<double> ValuationPricer::solve_pool(ValuationProblem& problem, bool exactly) {
  const SetProblem pool = pooled(problem);
  context_.spend({kSecondsPerPooled * static_cast<double>(pool.columns.size())});
  const ScaledProblem scaled(pool);
  const std::optional<Relaxation> root =
      relax(scaled, scaled.whole(), {.is_rough = true, .guess = prices_of(problem)}, context_);
  if (!root) throw std::logic_error("an auction has no allocation");
  // The pool's bound and prices do not hold for the whole tables.
  Incumbents of_pool = problem.incumbents;
  const Watch watch(context_, [&](const Standing&) { return Standing{of_pool.standing().value}; });
  const auto pass_on = [&] {
    for (const Solution& solution : of_pool.ranked()) problem.incumbents.offer(solution);
  };
  try {
    learn_from(scaled, *root, of_pool);
    if (exactly) search_set_problem(scaled, *root, GubRows(pool), context_, of_pool);
  } catch (...) {
    pass_on();
    throw;
  }
  pass_on();
  return std::move(of_pool.prices);
}

void ValuationPricer::find_prices(ValuationProblem& problem) {
  const int goods = problem.valuations.goods();
  for (int round = 0; round < kMostPasses && problem.gap() > 0; ++round) {
    context_.spend(pass_cost_);
    const std::vector<double> prices = solve_pool(problem, false);
    Sum pooled_total;
    for (const double price : prices) pooled_total += price;
    PassDuals duals = pass(
        std::span(prices).first(goods),
        ceilings_for(std::span(prices).subspan(goods), problem.incumbents.gap_to(pooled_total)),
        first_capacity());
    const Sum total = problem.auction_duals(duals).total();
    if (total <= problem.total()) problem.duals = std::move(duals);

    const double least_gap = (pooled_total - problem.incumbents.best().value()).rounded();
    const double room = (problem.total() - pooled_total).rounded();
    if (room <= kShareOfGap * least_gap + 0x1p-33 * total.rounded()) return;
  }
}

void ValuationPricer::prune(ValuationProblem& problem) {
  find_prices(problem);
  for (std::size_t capacity = first_capacity(); problem.gap() > 0;) {
    solve_pool(problem, true);
    if (problem.gap() <= 0 || is_complete(problem)) return;
    capacity *= kPoolWidening;
    if (capacity > kMostBundles / tables_.size()) {
      throw OutOfMemory(fmt::format(
          "more than {} bundles survive pruning; the method dp or auto can go on", kMostBundles));
    }
    context_.spend(pass_cost_);
    problem.duals = pass(prices_of(problem), ceilings_for(problem), capacity);
  }
}

}  // namespace coalix::detail
