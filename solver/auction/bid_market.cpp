#include "auction/bid_market.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>
#include <ranges>

#include "auction/bid_problem.hpp"
#include "base/together.hpp"
#include "plan/sets.hpp"

namespace coalix::detail {

BidMarket::BidMarket(const Book& book, double reserve, Planner& planner)
    : book_(book), reserve_(reserve), planner_(planner), bids_(book.bids.size()) {
  std::iota(bids_.begin(), bids_.end(), 0);
}

BidMarket::BidMarket(const BidMarket& whole, std::vector<std::size_t> bids, Planner& planner)
    : book_(whole.book_),
      reserve_(whole.reserve_),
      planner_(planner),
      bids_(std::move(bids)),
      whole_(&whole) {}

void BidMarket::clear(const Variant& variant, MarketSolution& solution) {
  constexpr std::size_t kListedSizePerWinner = 10;
  const BidProblem problem(book_, bids_, reserve_, variant);
  std::vector<double> guess;
  if (whole_ != nullptr) {
    planner_.context.advance_blindly();
    for (const int good : problem.goods) {
      guess.push_back(whole_->prices_.empty() ? 0 : whole_->prices_[good]);
    }
  }
  std::vector<std::uint64_t> start(variant.start.size());
  std::ranges::transform(variant.start, start.begin(), &WinningBid::bid);
  std::ranges::sort(start);
  const Sum unwanted =
      Sum(reserve_).times(static_cast<double>(book_.goods.size() - problem.goods.size()));
  const Watch watch(planner_.context,
                    [&](const Standing& inner) { return inner + Standing::proved(unwanted); });
  // An OR bidder's fallback takes many rows of its own.
  const bool is_widened = book_.rule == Bids::inclusive && !variant.fallbacks.empty();
  SetSolver solver(problem,
                   {.top = variant.top,
                    .terms = 2 * static_cast<int>(problem.goods.size() + 1),
                    .subject = "the bids link",
                    .named_rows = problem.goods.size(),
                    .rows_noun = "goods",
                    .noun = "allocations",
                    .listed_size = problem.goods.size(),
                    .listed_size_per_part = kListedSizePerWinner,
                    .guess = guess,
                    .is_widened = is_widened,
                    .start = start},
                   planner_);
  solver.run([&](const Solution& allocation) {
    WinningBids& winners = solution.best.emplace_back();
    for (const Part& part : allocation.parts) {
      if (part.id < book_.bids.size()) winners.push_back(winning_bid(book_, part.id));
    }
    std::ranges::sort(winners, {},
                      [](const WinningBid& bid) { return std::tie(bid.bidder, bid.bid); });
    if (whole_ != nullptr || solution.best.size() > 1) return;

    solution.bound = (Sum(unwanted) += solver.bound()).rounded_up();
    if (solver.prices().size() < problem.goods.size()) return;
    prices_.assign(book_.goods.size(), reserve_);
    for (std::size_t row = 0; const int good : problem.goods) {
      prices_[good] = solver.prices()[row++];
    }
    solution.prices = prices_;
  });
}

std::vector<Total> BidMarket::gains_without(std::span<const int> bidders, const WinningBids& best,
                                            double reserve) {
  if (!planner_.favours_together(bidders.size())) {
    return Market::gains_without(bidders, best, reserve);
  }
  std::vector<Total> gains(bidders.size());
  run_together(planner_.context, bidders.size(), [&](std::size_t k, Context& own) {
    Planner planner(planner_, own);
    BidMarket market(whole_ != nullptr ? *whole_ : *this, bids_, planner);
    gains[k] = gain_of(market.best_under(Variant::without(bidders[k], best)), reserve);
  });
  return gains;
}

void BidMarket::for_each_component(const WinningBids& best, const ComponentVisitor& visit) {
  const int bidders = static_cast<int>(book_.bidders.size());
  boost::disjoint_sets_with_storage<> linked(bidders + book_.goods.size());
  std::map<int, int> bidder_of_dummy;
  for (const Bid& bid : book_.bids) {
    for (const int good : bid.goods) linked.union_set(bid.bidder, bidders + good);
    for (const int dummy : bid.dummies) {
      linked.union_set(bid.bidder, bidder_of_dummy.try_emplace(dummy, bid.bidder).first->second);
    }
  }
  std::map<std::size_t, std::pair<WinningBids, std::vector<std::size_t>>> parts;
  for (const WinningBid& winner : best) {
    parts[linked.find_set(winner.bidder)].first.push_back(winner);
  }
  for (const std::size_t index : bids_) {
    const auto part = parts.find(linked.find_set(book_.bids[index].bidder));
    if (part != parts.end()) part->second.second.push_back(index);
  }
  for (auto& [allocation, bids] : parts | std::views::values) {
    BidMarket part(*this, std::move(bids), planner_);
    visit(part, allocation);
  }
}

}  // namespace coalix::detail
