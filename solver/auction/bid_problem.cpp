#include "auction/bid_problem.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>
#include <ranges>
#include <set>

#include "auction/keyed_columns.hpp"
#include "base/repeats.hpp"

namespace coalix::detail {
namespace {

/// Goods come first, and bidders after all else that an XOR bid has.
enum class RowKind : std::uint8_t {
  good,
  /// Lets no units be bought elsewhere beside a surplus.
  no_surplus,
  purchase,
  dummy,
  winners,
  forced,
  /// What an OR bidder wins of a good, or of all.
  units,
  /// She has a bid or is idle.
  presence,
  bidder,
  /// Her bids with the same first good, of which there is one unit.
  first_good,
  /// One column's own.
  column,
};

/// In place of a purchase's units.
constexpr int kBuysNothing = 0;
constexpr int kBuysSome = -1;

constexpr int kKindShift = 60;

RowKey key(RowKind kind, std::uint64_t number = 0) { return RowKey(kind) << kKindShift | number; }
RowKey key(RowKind kind, int bidder, int good) {
  return key(kind, RowKey(bidder) << 30 | (good + 1));
}

}  // namespace

class BidProblem::Builder {
 public:
  Builder(BidProblem& problem, const Variant& variant)
      : problem_(problem), terms_(problem.terms_), book_(terms_.book), variant_(variant) {}

  void build(std::span<const std::size_t> bids) && {
    std::vector<std::size_t> live;
    std::ranges::copy_if(bids, std::back_inserter(live),
                         [&](auto index) { return is_live(index); });
    // What must be bought has a row though nobody offers it.
    for (const std::size_t index : terms_.procures ? bids : live) {
      for (const int good : book_.bids[index].goods) add_good(good);
    }
    if (variant_.forced) keyed_.insist(key(RowKind::forced), {});
    for (const Fallback& fallback : variant_.fallbacks) {
      idle_[fallback.bidder].value = fallback.value;
    }
    if (terms_.limits_winners()) limit_winners(live);
    for (const std::size_t index : live) add_bid(index);
    for (auto& [bidder, idle] : idle_) add_idle(bidder, idle);
    std::ranges::sort(problem_.goods);
    for (const int good : problem_.goods) {
      if (is_bought_by_columns(good)) add_purchases(good);
    }
    std::move(keyed_).finish(problem_);
  }

 private:
  struct Idle {
    double value = 0;
    /// Single rows, one of which is in each of her bids.
    std::vector<RowKey> keys;
  };

  [[nodiscard]] bool is_live(std::size_t index) const {
    const Bid& bid = book_.bids[index];
    if (bid.bidder == variant_.absent || !terms_.admits(bid)) return false;
    return variant_.top > 1 || terms_.winners.least > 0 || index == variant_.forced ||
           terms_.is_of_use(bid);
  }

  [[nodiscard]] bool is_bought_by_columns(int good) const {
    return terms_.allows_surplus && !terms_.must_buy(good);
  }

  /// Runners-up must differ in their bids, so then the other columns have to follow from those.
  [[nodiscard]] bool is_ranking() const { return variant_.top > 1; }

  void add_good(int good) {
    const int quantity = book_.quantity(good);
    if (quantity == 0 || !goods_.insert(good).second) return;
    Row row{terms_.must_buy(good) ? quantity : 0, quantity,
            terms_.sign() * terms_.reserve(good) + 0.0};
    if (terms_.allows_surplus) row = {quantity, KeyedColumns::kUnlimited};
    keyed_.insist(key(RowKind::good, good), row);
    problem_.goods.push_back(good);
  }

  /// XOR bidders are counted by their bids, and others by being idle.
  void limit_winners(std::span<const std::size_t> live) {
    std::set<int> bidders;
    for (const std::size_t index : live) bidders.insert(book_.bids[index].bidder);
    const auto all = static_cast<int>(bidders.size());
    const auto [least, most] = terms_.winners;
    if (least > all) keyed_.insist(key(RowKind::winners), {});
    if (least > all || (least == 0 && most >= all)) return;
    counts_winners_ = true;
    if (book_.rule == Bids::exclusive) {
      keyed_.insist(key(RowKind::winners), {least, std::min(most, all)});
      return;
    }
    keyed_.insist(key(RowKind::winners), {all - std::min(most, all), all - least});
    for (const int bidder : bidders) idle_[bidder];
  }

  void add_bid(std::size_t index) {
    const Bid& bid = book_.bids[index];
    for_each_good(bid, [&](int good, int units) {
      const int useful = terms_.useful(good, units);
      if (useful == 0) return;
      keyed_.use(key(RowKind::good, good), {}, useful);
      if (is_ranking() && is_bought_by_columns(good)) {
        keyed_.use(key(RowKind::no_surplus, good), {}, useful);
      }
    });
    for (const int dummy : bid.dummies) {
      keyed_.use(key(RowKind::dummy, static_cast<std::uint32_t>(dummy)));
    }
    if (index == variant_.forced) keyed_.use(key(RowKind::forced));
    const bool is_exclusive = book_.rule == Bids::exclusive;
    const RowKey own = is_exclusive ? key(RowKind::bidder, bid.bidder) : exclusive_row_of(index);
    const auto idle = idle_.find(bid.bidder);
    if (is_exclusive || idle != idle_.end()) keyed_.use(own);
    if (idle != idle_.end()) idle->second.keys.push_back(own);
    if (is_exclusive && counts_winners_) keyed_.use(key(RowKind::winners));
    if (!is_exclusive) limit_inclusive(bid);
    keyed_.end_column(terms_.sign() * bid.value, index, own);
  }

  [[nodiscard]] RowKey exclusive_row_of(std::size_t index) const {
    const Bid& bid = book_.bids[index];
    const bool has_first =
        !terms_.allows_surplus && !bid.goods.empty() && book_.quantity(bid.goods.front()) == 1;
    return has_first ? key(RowKind::first_good, bid.bidder, bid.goods.front())
                     : key(RowKind::column, index);
  }

  void limit_inclusive(const Bid& bid) {
    const auto limit = [&](int good, int units) {
      const std::optional<int> most = terms_.unit_limit(good);
      if (most && units > 0) keyed_.use(key(RowKind::units, bid.bidder, good), {0, *most}, units);
    };
    int total = 0;
    for_each_good(bid, [&](int good, int units) {
      limit(good, units);
      total += terms_.unit_limit(AuctionTerms::kAnyGood) ? units : 0;
    });
    limit(AuctionTerms::kAnyGood, total);
    count_as_present(bid.bidder);
  }

  void count_as_present(int bidder) {
    if (counts_winners_ && (is_ranking() || terms_.winners.least > 0)) {
      keyed_.use(key(RowKind::presence, bidder), {1, KeyedColumns::kUnlimited});
    }
  }

  void add_idle(int bidder, Idle& idle) {
    if (idle.keys.empty()) return;
    drop_repeats(idle.keys);
    for (const RowKey own : idle.keys) keyed_.use(own);
    if (book_.rule == Bids::inclusive && counts_winners_) {
      keyed_.use(key(RowKind::winners));
      count_as_present(bidder);
    }
    keyed_.end_column(idle.value, book_.bids.size() + bidder, idle.keys.front());
    problem_.idlers_.push_back(bidder);
  }

  /// Powers of two make up any number, in just one way.
  void add_purchases(int good) {
    std::vector<RowKey> pieces;
    for (int units = 1; units <= book_.quantity(good); units *= 2) {
      keyed_.use(key(RowKind::good, good), {}, units);
      keyed_.use(pieces.emplace_back(key(RowKind::column, next_purchase_id())));
      if (is_ranking()) {
        keyed_.use(key(RowKind::no_surplus, good), {}, units);
        keyed_.use(key(RowKind::purchase, good), {1, KeyedColumns::kUnlimited});
      }
      end_purchase(good, units, pieces.back());
    }
    if (is_ranking()) add_switch(good, pieces);
  }

  /// One of two more columns is taken. The first rules out purchases. The second needs one, and
  /// leaves no room for a surplus.
  void add_switch(int good, std::span<const RowKey> pieces) {
    const RowKey either = key(RowKind::column, next_purchase_id());
    keyed_.insist(either, {});
    for (const RowKey piece : pieces) keyed_.use(piece);
    keyed_.use(key(RowKind::purchase, good));
    keyed_.use(either);
    end_purchase(good, kBuysNothing, either);
    const int all = keyed_.demand(key(RowKind::no_surplus, good));
    keyed_.insist(key(RowKind::no_surplus, good), {0, all + book_.quantity(good)});
    keyed_.use(key(RowKind::no_surplus, good), {}, all);
    keyed_.use(either);
    end_purchase(good, kBuysSome, either);
  }

  [[nodiscard]] std::uint64_t next_purchase_id() const {
    return book_.bids.size() + book_.bidders.size() + problem_.purchases_.size();
  }

  void end_purchase(int good, int units, RowKey own) {
    const double cost = Total().add(terms_.reserve(good), std::max(0, units)).rounded();
    keyed_.end_column(0.0 - cost, next_purchase_id(), own);
    problem_.purchases_.push_back({next_purchase_id(), good, units});
  }

  BidProblem& problem_;
  const AuctionTerms& terms_;
  const Book& book_;
  const Variant& variant_;
  KeyedColumns keyed_;
  boost::unordered_flat_set<int> goods_;
  std::map<int, Idle> idle_;
  bool counts_winners_ = false;
};

BidProblem::BidProblem(const AuctionTerms& terms, std::span<const std::size_t> bids,
                       const Variant& variant)
    : terms_(terms) {
  Builder(*this, variant).build(bids);
}

std::vector<std::uint64_t> BidProblem::ids_of(const WinningBids& bids) const {
  WinningBids kept = bids;
  std::erase_if(kept, [&](const WinningBid& won) {
    const std::size_t j = index_of(won.bid);
    return j == columns.size() || columns[j].id != won.bid;
  });
  std::vector<std::uint64_t> ids;
  for (const WinningBid& won : kept) ids.push_back(won.bid);
  for (const int bidder : idlers_) {
    if (std::ranges::binary_search(kept, bidder, {}, &WinningBid::bidder)) continue;
    ids.push_back(terms_.book.bids.size() + bidder);
  }
  std::map<int, std::int64_t> units = terms_.units_of(kept);
  for (const Purchase& purchase : purchases_ | std::views::reverse) {
    const std::int64_t lack = terms_.book.quantity(purchase.good) - units[purchase.good];
    const int mark = lack > 0 ? kBuysSome : kBuysNothing;
    if (purchase.units > 0 ? purchase.units > lack : purchase.units != mark) continue;
    units[purchase.good] += std::max(0, purchase.units);
    ids.push_back(purchase.id);
  }
  std::ranges::sort(ids);
  std::vector<std::size_t> chosen(ids.size());
  std::ranges::transform(ids, chosen.begin(), [&](std::uint64_t id) { return index_of(id); });
  if (!solution_of(chosen)) ids.clear();
  return ids;
}

}  // namespace coalix::detail
