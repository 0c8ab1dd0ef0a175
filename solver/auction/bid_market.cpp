#include "auction/bid_market.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "auction/leaders.hpp"
#include "auction/settle.hpp"
#include "lists/ranking.hpp"
#include "model/prices.hpp"
#include "plan/report.hpp"

namespace coalix::detail {
namespace {

/// From choices among a lot's distinct rows to the best among all its rows.
std::vector<Choice> among_all(const Lot& lot, std::vector<Choice> best, std::size_t top) {
  for (Choice& choice : best) {
    for (std::size_t& row : choice.rows) row = lot.distinct.rows[row].line;
  }
  return with_stand_ins(best, top, [&](std::size_t, std::size_t row) -> std::optional<StandIn> {
    const std::size_t next = row + 1;
    if (next == lot.all.size() ||
        !std::ranges::equal(lot.all[row].members, lot.all[next].members)) {
      return std::nullopt;
    }
    Sum loss;
    return StandIn{next, (loss += lot.all[row].value) += -lot.all[next].value};
  });
}

/// What it takes to list an allocation like the best, where a partition's member takes 1.
std::size_t size_when_listed(const BidRows& rows, std::span<const Standing> standings) {
  constexpr std::size_t kPerWinner = 10;
  std::size_t winners = 0;
  for (std::size_t i = 0; i < standings.size(); ++i) {
    const Lot& lot = rows.lots[i];
    const auto is_bid = [&](std::size_t row) {
      return lot.all[lot.distinct.rows[row].line].line != kNoBid;
    };
    winners +=
        std::max<std::size_t>(1, std::ranges::count_if(standings[i].best.front().rows, is_bid));
  }
  return std::max(kPerWinner * winners, rows.goods.size());
}

}  // namespace

BidMarket::BidMarket(const Book& book, Venue& venue)
    : book_(book), venue_(venue), reserve_(venue.options().reserve), bids_(book.bids.size()) {
  std::iota(bids_.begin(), bids_.end(), 0);
}

BidMarket::BidMarket(const BidMarket& whole, std::vector<std::size_t> bids)
    : book_(whole.book_),
      venue_(whole.venue_),
      reserve_(whole.reserve_),
      bids_(std::move(bids)),
      whole_(&whole) {}

void BidMarket::clear(const Terms& terms, Clearing& clearing) {
  const BidRows rows = rows_of(book_, bids_, reserve_, terms);
  std::vector<Standing> standings(rows.lots.size());
  const AuctionOptions& options = venue_.options();
  // An OR bidder's fallback takes many items of its own, which may be too many for one method.
  const bool is_free = (options.method == Method::automatic && options.device != Device::gpu) ||
                       (book_.rule == Bids::inclusive && !terms.fallbacks.empty());
  std::size_t top = terms.top;
  const auto conclude = [&](std::size_t listed) {
    if (whole_ == nullptr) appraise(rows, standings, clearing);
    top = std::min(top, alternatives_within(listed, size_when_listed(rows, standings)));
    clearing.best = sales(rows, standings, top);
  };
  try {
    for (std::size_t i = 0; i < standings.size(); ++i) {
      if (i > 0 || whole_ != nullptr) venue_.context().advance_blindly();
      settle(rows.lots[i].distinct, terms.top, guess_for(rows.lots[i], rows), is_free, venue_,
             standings[i]);
    }
  } catch (...) {
    for (std::size_t i = 0; i < standings.size(); ++i) {
      estimate(rows.lots[i].distinct, standings[i]);
    }
    conclude(kQuicklyListed);
    throw;
  }
  conclude(kMostListed);
  if (top < terms.top && clearing.best.size() == top) {
    throw OutOfMemory(describe_no_room(top, "allocations"));
  }
}

std::vector<double> BidMarket::guess_for(const Lot& lot, const BidRows& rows) const {
  std::vector<double> guess;
  if (whole_ == nullptr || whole_->prices_.empty()) return guess;
  for (const int item : lot.distinct.agents) {
    if (item < std::ssize(rows.goods)) guess.push_back(whole_->prices_[rows.goods[item]]);
  }
  return guess;
}

std::vector<Sale> BidMarket::sales(const BidRows& rows, std::span<Standing> standings,
                                   std::size_t top) const {
  for (std::size_t i = 0; i < standings.size(); ++i) {
    standings[i].best = among_all(rows.lots[i], std::move(standings[i].best), top);
  }
  std::vector<Sale> sales;
  for (const std::vector<std::size_t>& ranks : best_combinations(standings, top)) {
    Sale& sale = sales.emplace_back();
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      for (const std::size_t row : standings[i].best[ranks[i]].rows) {
        const std::size_t line = rows.lots[i].all[row].line;
        if (line != kNoBid) sale.push_back(award_of(book_, line));
      }
    }
    std::ranges::sort(sale, {},
                      [](const Award& award) { return std::tie(award.bidder, award.bid); });
  }
  return sales;
}

void BidMarket::appraise(const BidRows& rows, std::span<const Standing> standings,
                         Clearing& clearing) {
  Sum bound;
  for (std::size_t good = rows.goods.size(); good < book_.goods.size(); ++good) bound += reserve_;
  for (const Standing& standing : standings) bound += next_above(standing.bound);
  clearing.bound = next_above(bound.rounded());

  if (std::ranges::any_of(standings, [](const Standing& one) { return one.prices.empty(); })) {
    return;
  }
  prices_.assign(book_.goods.size(), reserve_);
  for (std::size_t i = 0; i < standings.size(); ++i) {
    for (std::size_t place = 0; const int item : rows.lots[i].distinct.agents) {
      if (item < std::ssize(rows.goods)) prices_[rows.goods[item]] = standings[i].prices[place++];
    }
  }
  clearing.prices = prices_;
}

void BidMarket::for_each_part(const Sale& best, const PartVisitor& visit) {
  const int bidders = static_cast<int>(book_.bidders.size());
  boost::disjoint_sets_with_storage<> linked(bidders + book_.goods.size());
  std::map<int, int> bidder_of_dummy;
  for (const Bid& bid : book_.bids) {
    for (const int good : bid.goods) linked.union_set(bid.bidder, bidders + good);
    for (const int dummy : bid.dummies) {
      linked.union_set(bid.bidder, bidder_of_dummy.try_emplace(dummy, bid.bidder).first->second);
    }
  }
  std::map<std::size_t, std::pair<Sale, std::vector<std::size_t>>> parts;
  for (const Award& award : best) parts[linked.find_set(award.bidder)].first.push_back(award);
  for (const std::size_t index : bids_) {
    const auto part = parts.find(linked.find_set(book_.bids[index].bidder));
    if (part != parts.end()) part->second.second.push_back(index);
  }
  for (auto& [sale, bids] : parts | std::views::values) {
    BidMarket part(*this, std::move(bids));
    visit(part, sale);
  }
}

}  // namespace coalix::detail
