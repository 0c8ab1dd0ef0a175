#include "auction/bid_rows.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <compare>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>

namespace coalix::detail {
namespace {

/// Anything that at most one winning bid can have. Keys sort by kind, which puts goods first.
using Key = std::uint64_t;

enum class Kind : std::uint8_t {
  good,
  dummy,
  bidder,
  /// An OR bidder's bids with the same first good. Her fallback takes all her slots.
  slot,
  /// A bid that has nothing else.
  bid,
};

constexpr int kKindShift = 60;

Key key(Kind kind, std::uint64_t number) { return Key(kind) << kKindShift | number; }
Kind kind_of(Key key) { return static_cast<Kind>(key >> kKindShift); }

/// The keys of each bid that counts and of each fallback, end to end.
class Draft {
 public:
  Draft(const Book& book, const Terms& terms) : book_(book) {
    for (const Fallback& fallback : terms.fallbacks) fallbacks_[fallback.bidder] = {fallback.value};
  }

  void add_bid(std::size_t index) {
    const Bid& bid = book_.bids[index];
    for (const int good : bid.goods) use(key(Kind::good, good));
    for (const int dummy : bid.dummies) use(key(Kind::dummy, static_cast<std::uint32_t>(dummy)));
    const auto fallback = fallbacks_.find(bid.bidder);
    if (book_.rule == Bids::exclusive) {
      use(key(Kind::bidder, bid.bidder));
    } else if (bid.goods.empty()) {
      use(key(Kind::bid, index));
    } else if (fallback != fallbacks_.end()) {
      use(key(Kind::slot, Key(bid.bidder) << 30 | bid.goods.front()));
    }
    if (fallback != fallbacks_.end()) fallback->second.keys.push_back(keys_.back());
    if (bid.goods.empty()) ++uses_[keys_.back()];  // so that it is kept
    entries_.push_back({keys_.size(), bid.value, index});
  }

  void add_fallbacks() {
    for (auto& [bidder, fallback] : fallbacks_) {
      std::ranges::sort(fallback.keys);
      std::ranges::for_each(fallback.keys.begin(), std::ranges::unique(fallback.keys).begin(),
                            [&](Key own) { use(own); });
      entries_.push_back({keys_.size(), fallback.value, kNoBid});
    }
  }

  /// The goods, and whatever else is in more than one row, in order.
  [[nodiscard]] std::vector<Key> items() const {
    std::vector<Key> items;
    for (const auto& [key, uses] : uses_) {
      if (uses > 1 || kind_of(key) == Kind::good) items.push_back(key);
    }
    std::ranges::sort(items);
    return items;
  }

  /// Each item's idle row comes first, so that it outranks a bid that is worth the same.
  [[nodiscard]] Rows rows(std::span<const Key> items, double reserve) const {
    Rows rows;
    boost::unordered_flat_map<Key, int> item_of;
    for (int item = 0; item < std::ssize(items); ++item) {
      item_of[items[item]] = item;
      rows.add({&item, 1}, kind_of(items[item]) == Kind::good ? reserve : 0, kNoBid);
    }
    std::vector<int> members;
    for (std::size_t next = 0; const Entry& entry : entries_) {
      for (members.clear(); next < entry.end; ++next) {
        const auto item = item_of.find(keys_[next]);
        if (item != item_of.end()) members.push_back(item->second);
      }
      rows.add(members, entry.value, entry.line);
    }
    return rows;
  }

 private:
  struct Entry {
    std::size_t end = 0;
    double value = 0;
    std::size_t line = 0;
  };

  struct Outside {
    double value = 0;
    std::vector<Key> keys = {};
  };

  void use(Key key) {
    keys_.push_back(key);
    ++uses_[key];
  }

  const Book& book_;
  std::map<int, Outside> fallbacks_;
  std::vector<Key> keys_;
  std::vector<Entry> entries_;
  boost::unordered_flat_map<Key, std::size_t> uses_;
};

Lot lot_of(Component component) {
  const Rows& rows = component.rows;
  std::vector<std::pair<std::size_t, std::size_t>> order;  // hashes spare most comparisons
  for (const Row row : rows.all()) {
    order.emplace_back(boost::hash_range(row.members.begin(), row.members.end()), order.size());
  }
  std::ranges::sort(order, [&](const auto& i, const auto& j) {
    if (i.first != j.first) return i.first < j.first;
    const Row a = rows[i.second];
    const Row b = rows[j.second];
    if (!std::ranges::equal(a.members, b.members)) {
      return std::ranges::lexicographical_compare(a.members, b.members);
    }
    return a.value != b.value ? a.value > b.value : i.second < j.second;
  });
  Lot lot{{}, {std::move(component.agents), {}}};
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Row row = rows[order[place].second];
    lot.all.add(row.members, row.value, row.line);
    if (place == 0 || !std::ranges::equal(row.members, lot.all[place - 1].members)) {
      lot.distinct.rows.add(row.members, row.value, place);
    }
  }
  return lot;
}

}  // namespace

BidRows rows_of(const Book& book, std::span<const std::size_t> bids, double reserve,
                const Terms& terms) {
  Draft draft(book, terms);
  for (const std::size_t index : bids) {
    const Award award = award_of(book, index);
    if (award.bidder == terms.absent) continue;
    if (terms.top > 1 || award.gain(reserve).rounded() > 0) draft.add_bid(index);
  }
  draft.add_fallbacks();

  BidRows result;
  const std::vector<Key> items = draft.items();
  for (const Key item : items) {
    if (kind_of(item) == Kind::good) result.goods.push_back(static_cast<int>(item));
  }
  for (Component& component : split(static_cast<int>(items.size()), draft.rows(items, reserve))) {
    result.lots.push_back(lot_of(std::move(component)));
  }
  return result;
}

}  // namespace coalix::detail
