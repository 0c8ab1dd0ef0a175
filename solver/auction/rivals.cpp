#include "auction/rivals.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <iterator>
#include <map>
#include <ranges>

namespace coalix::detail {

std::vector<WinningBids> split_rival(const WinningBids& rival, const WinningBids& best,
                                     const AuctionTerms& terms) {
  if (terms.limits_winners()) return {rival};
  const auto order = [](const WinningBid& won) { return std::pair(won.bidder, won.bid); };
  const auto toggled = [&](const WinningBids& bids, const WinningBids& changes) {
    WinningBids result;
    std::ranges::set_symmetric_difference(bids, changes, std::back_inserter(result), {}, order,
                                          order);
    return result;
  };
  const WinningBids changes = toggled(best, rival);
  boost::disjoint_sets_with_storage<> linked(changes.size());
  std::map<int, std::size_t> by_bidder;
  std::map<int, std::size_t> by_good;
  std::map<int, std::size_t> by_dummy;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto link = [&](auto& firsts, int key) {
      linked.union_set(i, firsts.try_emplace(key, i).first->second);
    };
    const Bid bid = terms.bid_of(changes[i]);
    link(by_bidder, bid.bidder);
    for (const int good : bid.goods) link(by_good, good);
    for (const int dummy : bid.dummies) link(by_dummy, dummy);
  }
  std::map<std::size_t, WinningBids> pieces;
  for (std::size_t i = 0; i < changes.size(); ++i) pieces[linked.find_set(i)].push_back(changes[i]);
  std::vector<WinningBids> rivals;
  for (const WinningBids& piece : pieces | std::views::values) {
    rivals.push_back(toggled(best, piece));
  }
  return rivals;
}

}  // namespace coalix::detail
