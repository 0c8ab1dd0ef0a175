#include "auction/bid_problem.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>

namespace coalix::detail {
namespace {

/// Anything that at most one winning bid can have. Keys sort by kind, which puts goods first.
using RowKey = std::uint64_t;

enum class RowKind : std::uint8_t {
  good,
  dummy,
  bidder,
  /// An OR bidder's bids with the same first good. Her fallback takes all her slots.
  slot,
  /// A bid that has nothing else.
  bid,
};

constexpr int kKindShift = 60;

RowKey key(RowKind kind, std::uint64_t number) { return RowKey(kind) << kKindShift | number; }
bool is_good(RowKey key) { return key >> kKindShift == RowKey(RowKind::good); }

/// The keys of each bid that counts and of each fallback, end to end.
class KeyedColumns {
 public:
  void use(RowKey key) {
    keys_.push_back(key);
    ++uses_[key];
  }

  [[nodiscard]] RowKey last_key() const { return keys_.back(); }

  /// Makes a row of the last key, even if no other column has it.
  void insist() { ++uses_[keys_.back()]; }

  void end_column(double value, std::uint64_t id) { ends_.push_back({keys_.size(), {id, value}}); }

  /// The goods, and whatever else is in more than one column, in order.
  [[nodiscard]] std::vector<RowKey> rows() const {
    std::vector<RowKey> rows;
    for (const auto& [key, uses] : uses_) {
      if (uses > 1 || is_good(key)) rows.push_back(key);
    }
    std::ranges::sort(rows);
    return rows;
  }

  [[nodiscard]] Columns columns(std::span<const RowKey> rows) const {
    boost::unordered_flat_map<RowKey, int> row_of;
    for (int row = 0; const RowKey key : rows) row_of[key] = row++;
    Columns columns;
    std::vector<int> members;
    for (std::size_t next = 0; const auto& [end, part] : ends_) {
      for (members.clear(); next < end; ++next) {
        if (const auto row = row_of.find(keys_[next]); row != row_of.end()) {
          members.push_back(row->second);
        }
      }
      columns.add(members, part.value, part.id);
    }
    return columns;
  }

 private:
  std::vector<RowKey> keys_;
  std::vector<std::pair<std::size_t, Part>> ends_;
  boost::unordered_flat_map<RowKey, std::size_t> uses_;
};

}  // namespace

// A fallback is one more column, which excludes all of its bidder's bids.
BidProblem::BidProblem(const Book& book, std::span<const std::size_t> bids, double reserve,
                       const Variant& variant) {
  std::map<int, std::vector<RowKey>> excluded_by;
  for (const Fallback& fallback : variant.fallbacks) excluded_by[fallback.bidder];
  KeyedColumns keyed;
  for (const std::size_t index : bids) {
    const Bid& bid = book.bids[index];
    if (bid.bidder == variant.absent) continue;
    if (variant.top == 1 && winning_bid(book, index).gain(reserve).rounded() <= 0) continue;
    for (const int good : bid.goods) keyed.use(key(RowKind::good, good));
    for (const int dummy : bid.dummies) {
      keyed.use(key(RowKind::dummy, static_cast<std::uint32_t>(dummy)));
    }
    const auto excluded = excluded_by.find(bid.bidder);
    if (book.rule == Bids::exclusive) {
      keyed.use(key(RowKind::bidder, bid.bidder));
    } else if (bid.goods.empty()) {
      keyed.use(key(RowKind::bid, index));
    } else if (excluded != excluded_by.end()) {
      keyed.use(key(RowKind::slot, RowKey(bid.bidder) << 30 | bid.goods.front()));
    }
    if (excluded != excluded_by.end()) excluded->second.push_back(keyed.last_key());
    if (bid.goods.empty()) keyed.insist();
    keyed.end_column(bid.value, index);
  }
  for (const Fallback& fallback : variant.fallbacks) {
    std::vector<RowKey>& keys = excluded_by[fallback.bidder];
    std::ranges::sort(keys);
    std::ranges::for_each(keys.begin(), std::ranges::unique(keys).begin(),
                          [&](RowKey own) { keyed.use(own); });
    keyed.end_column(fallback.value, book.bids.size() + fallback.bidder);
  }
  const std::vector<RowKey> keys = keyed.rows();
  for (const RowKey own : keys) {
    rows.push_back(Row::at_most_one(is_good(own) ? reserve : 0));
    if (is_good(own)) goods.push_back(static_cast<int>(own));
  }
  columns = keyed.columns(keys);
}

}  // namespace coalix::detail
