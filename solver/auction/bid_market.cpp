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

BidMarket::BidMarket(const AuctionTerms& given, Planner& planner)
    : Market(given), planner_(planner), bids_(given.book.bids.size()) {
  std::iota(bids_.begin(), bids_.end(), 0);
}

BidMarket::BidMarket(const BidMarket& whole, std::vector<std::size_t> bids, Planner& planner)
    : Market(whole.terms), planner_(planner), bids_(std::move(bids)), whole_(&whole) {}

Sum BidMarket::reserves_beside(std::span<const int> goods) const {
  Sum sum;
  for (int good = 0; good < std::ssize(terms.book.goods); ++good) {
    if (std::ranges::binary_search(goods, good)) continue;
    sum += Sum(terms.sign() * terms.reserve(good)).times(terms.book.quantity(good));
  }
  return sum;
}

void BidMarket::keep_prices(std::span<const int> goods, std::span<const double> prices) {
  for (int good = 0; good < std::ssize(terms.book.goods); ++good) {
    prices_.push_back(terms.sign() * terms.reserve(good));
  }
  for (std::size_t row = 0; const int good : goods) prices_[good] = prices[row++];
}

void BidMarket::clear(const Variant& variant, MarketSolution& solution) {
  constexpr std::size_t kListedSizePerWinner = 10;
  const Book& book = terms.book;
  const BidProblem problem(terms, bids_, variant);
  std::vector<double> guess;
  if (whole_ != nullptr) {
    planner_.context.advance_blindly();
    for (const int good : problem.goods) {
      guess.push_back(whole_->prices_.empty() ? 0 : whole_->prices_[good]);
    }
  }
  const std::vector<std::uint64_t> start =
      variant.start.empty() ? std::vector<std::uint64_t>() : problem.ids_of(variant.start);
  const Sum unwanted = whole_ == nullptr ? reserves_beside(problem.goods) : Sum();
  const Watch watch(planner_.context,
                    [&](const Standing& inner) { return inner + Standing::proved(unwanted); });
  // An OR bidder's fallback takes many rows of its own, and a forced bid makes it no packing.
  const bool is_widened =
      (book.rule == Bids::inclusive && !variant.fallbacks.empty()) || variant.forced;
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
      if (part.id < book.bids.size()) winners.push_back(terms.winning(part.id));
    }
    std::ranges::sort(winners, {},
                      [](const WinningBid& bid) { return std::tie(bid.bidder, bid.bid); });
    if (whole_ != nullptr || solution.best.size() > 1) return;

    solution.bound = (Sum(unwanted) += solver.bound()).rounded_up();
    if (solver.prices().size() < problem.goods.size()) return;
    keep_prices(problem.goods, solver.prices());
    solution.prices = prices_;
  });
  for (const std::size_t row : solver.stuck_rows()) {
    if (row < problem.goods.size()) solution.stuck_goods.push_back(problem.goods[row]);
  }
}

std::vector<std::optional<WinningBids>> BidMarket::best_under_each(std::size_t count,
                                                                   const VariantMaker& variant) {
  if (!planner_.favours_together(count)) return Market::best_under_each(count, variant);
  std::vector<std::optional<WinningBids>> bests(count);
  run_together(planner_.context, count, [&](std::size_t k, Context& own) {
    Planner planner(planner_, own);
    bests[k] =
        BidMarket(whole_ != nullptr ? *whole_ : *this, bids_, planner).best_under(variant(k));
  });
  return bests;
}

void BidMarket::for_each_component(const WinningBids& best, const ComponentVisitor& visit) {
  const Book& book = terms.book;
  const int bidders = static_cast<int>(book.bidders.size());
  boost::disjoint_sets_with_storage<> linked(bidders + book.goods.size());
  std::map<int, int> bidder_of_dummy;
  for (const Bid& bid : book.bids) {
    if (terms.limits_winners()) linked.union_set(bid.bidder, 0);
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
    parts[linked.find_set(book.bids[index].bidder)].second.push_back(index);
  }
  for (auto& [allocation, bids] : parts | std::views::values) {
    BidMarket part(*this, std::move(bids), planner_);
    visit(part, allocation);
  }
}

}  // namespace coalix::detail
