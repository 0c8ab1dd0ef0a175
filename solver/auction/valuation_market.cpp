#include "auction/valuation_market.hpp"

#include <algorithm>
#include <cmath>

#include "sparse/presolve.hpp"

namespace coalix::detail {
namespace {

/// A bidder without goods either wins her bid on the empty bundle or does not. Her place is filled
/// by one of these, for the better and the worse of the two, or else by the number of her bid.
constexpr std::size_t kBetterIdle = kNoCoalition - 1;
constexpr std::size_t kWorseIdle = kNoCoalition;

bool are_whole(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

/// The best allocations, counting bids on the empty bundle.
std::vector<WinningBids> allocations_of(const ValuationProblem& problem,
                                        std::span<const double> empty_bids) {
  const Valuations& valuations = problem.valuations;
  std::vector<Part> bids;
  std::vector<Assignment> assignments;
  for (const Solution& solution : problem.incumbents.ranked()) {
    Assignment& assignment = assignments.emplace_back(
        Assignment{std::vector(empty_bids.size(), kBetterIdle), solution.value()});
    for (const Part& bid : solution.parts) {
      assignment.places[valuations.bidder_of(bid)] = bids.size();
      bids.push_back(bid);
    }
  }
  const auto next = [&](std::size_t bidder, std::size_t filler) -> std::optional<Substitute> {
    const double bid = empty_bids[bidder];
    if (filler != kBetterIdle || bid == 0 || bid == kForbidden) return std::nullopt;
    return Substitute{kWorseIdle, Sum(std::abs(bid))};
  };
  std::vector<WinningBids> allocations;
  for (const Assignment& assignment :
       with_substitutes(assignments, problem.incumbents.top(), next)) {
    WinningBids& winners = allocations.emplace_back();
    for (int i = 0; i < valuations.bidders(); ++i) {
      const std::size_t filler = assignment.places[i];
      const bool bid_is_better = empty_bids[i] > 0 && empty_bids[i] == valuations.idle[i];
      if (filler < bids.size()) {
        const Mask bundle = valuations.bundle_of(bids[filler]);
        winners.push_back({i, bundle, bids[filler].value});
      } else if (i != problem.absent && bid_is_better == (filler == kBetterIdle)) {
        winners.push_back({i, 0, empty_bids[i]});
      }
    }
  }
  return allocations;
}

}  // namespace

ValuationMarket::ValuationMarket(const AuctionTerms& given, bool absences, Planner& planner)
    : Market(given), has_absences_(absences), planner_(planner) {
  for (const auto& table : terms.book.tables) tables_.push_back(table.get());
  for (int good = 0; good < std::ssize(terms.book.goods); ++good) {
    reserves_.push_back(terms.reserve(good));
  }
}

void ValuationMarket::clear(const Variant& variant, MarketSolution& solution) {
  const Chapter chapter(planner_.context.checkpoint, kValuationsChapter);
  if (!plan_) {
    solution.best = {first_allocation(variant)};
    planner_.context.be_patient(true);
    plan_.emplace(tables_, reserves_, has_absences_, planner_);
    planner_.context.be_patient(false);
  }
  const ValuationPricer& pricer = plan_->pricer();
  ValuationProblem problem = problem_of(variant, pricer);
  if (!duals_) pricer.offer_greedy(problem);
  const auto bound = [&] { return next_above(problem.total().rounded()); };
  const Watch watch(planner_.context, [&](const Standing& inner) {
    return problem.incumbents.standing({inner.value, Sum(bound())});
  });
  const auto conclude = [&] {
    solution.best = allocations_of(problem, pricer.empty_bids());
    solution.bound = bound();
    const auto prices = std::span(problem.duals.prices.of_agent).first(problem.valuations.goods());
    solution.prices.assign(prices.begin(), prices.end());
  };
  try {
    plan_->solve(problem, variant.fallbacks.empty());
  } catch (...) {
    conclude();
    throw;
  }
  conclude();
  if (duals_) return;
  duals_ = std::move(problem.duals);
  optimum_ = problem.incumbents.best().parts;
}

/// For a stop within the first pass: the start, or a bid on all the goods if that is better.
WinningBids ValuationMarket::first_allocation(const Variant& variant) const {
  WinningBids best = variant.start;
  const int goods = tables_.front()->agents();
  if (goods == 0 || tables_.front()->home() == Home::gpu) return best;
  for (int bidder = 0; bidder < std::ssize(tables_); ++bidder) {
    const double value = tables_[bidder]->value(first_agents(goods), Sense::maximize);
    const WinningBid whole{bidder, first_agents(goods), value};
    if (std::abs(value) <= kLargestValue &&
        terms.gain_of({whole}).rounded() > terms.gain_of(best).rounded()) {
      best = {whole};
    }
  }
  return best;
}

/// It starts from the optimum of the auction itself, less the absent bidder's bid.
ValuationProblem ValuationMarket::problem_of(const Variant& variant,
                                             const ValuationPricer& pricer) const {
  const int goods = tables_.front()->agents();
  Valuations valuations{tables_, std::vector<double>(tables_.size()), reserves_};
  for (const Fallback& fallback : variant.fallbacks) {
    valuations.idle[fallback.bidder] = fallback.value;
  }
  for (int i = 0; i < valuations.bidders(); ++i) {
    valuations.idle[i] = std::max(valuations.idle[i], pricer.empty_bids()[i]);
  }
  Incumbents incumbents(variant.top, 2 * (goods + 1));
  incumbents.step =
      pricer.whole() && are_whole(valuations.idle) && are_whole(valuations.unsold) ? 1 : 0;
  std::vector<Part> start;
  for (const WinningBid& won : variant.start) {
    if (won.bid != 0) start.push_back({valuations.id_of(won.bidder, won.bid), won.value});
  }
  if (!start.empty()) incumbents.offer(valuations.solution_of(std::move(start), variant.absent));
  std::vector<Part> bids = optimum_;
  std::erase_if(bids, [&](const Part& bid) { return valuations.bidder_of(bid) == variant.absent; });
  incumbents.offer(valuations.solution_of(std::move(bids), variant.absent));
  return {std::move(valuations), variant.absent, std::move(incumbents),
          duals_.value_or(pricer.first_duals())};
}

}  // namespace coalix::detail
