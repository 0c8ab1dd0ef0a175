#include "support/auctions.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <set>

#include "base/decimal.hpp"
#include "model/incumbents.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

/// The values of all allocations, and the best of those in which exactly some bidders win.
struct Census {
  std::vector<long double> values;
  std::map<Mask, long double> best_of_bidders;

  [[nodiscard]] long double best_without(Mask bidders) const {
    long double best = 0;
    for (const auto& [winners, value] : best_of_bidders) {
      if ((winners & bidders) == 0) best = std::max(best, value);
    }
    return best;
  }
};

Census census_of(const BidList& list) {
  std::vector<Mask> items;
  items.reserve(list.bids.size());
  for (const Bid& bid : list.bids) {
    items.push_back(detail::mask_of(bid.goods) | detail::mask_of(bid.dummies) << list.goods);
  }
  Census census;
  const auto visit = [&](const auto& self, std::size_t first, Mask taken, Mask winners,
                         long double bids) -> void {
    const int unsold = size_of(first_agents(list.goods) & ~taken);
    const long double value = bids + static_cast<long double>(list.reserve) * unsold;
    census.values.push_back(value);
    long double& best = census.best_of_bidders.try_emplace(winners, value).first->second;
    best = std::max(best, value);
    for (std::size_t j = first; j < items.size(); ++j) {
      const Mask bidder = bit(list.bids[j].bidder);
      if ((items[j] & taken) != 0 || (list.rule == Bids::exclusive && (winners & bidder) != 0)) {
        continue;
      }
      self(self, j + 1, taken | items[j], winners | bidder, bids + list.bids[j].value);
    }
  };
  visit(visit, 0, 0, 0, 0);
  std::ranges::sort(census.values, std::greater());
  return census;
}

bool is_near(long double a, long double b, long double size) {
  return std::abs(a - b) <= 1e-14 * size;
}

void check_allocation(const BidList& list, const std::vector<Winner>& winners, double value) {
  long double sum = static_cast<long double>(list.reserve) * list.goods;
  long double size = sum;
  for (const Winner& winner : winners) {
    REQUIRE(std::ranges::any_of(list.bids, [&](const Bid& bid) {
      return bid.bidder == winner.bidder && bid.goods == winner.goods && bid.value == winner.value;
    }));
    sum += winner.value - static_cast<long double>(list.reserve) * winner.goods.size();
    size += std::abs(winner.value);
  }
  REQUIRE(is_near(sum, value, size));
}

/// The most that each group of winners can get off their bids in all.
struct Limits {
  std::vector<long double> of_group;

  [[nodiscard]] bool allow(const std::vector<long double>& discounts, long double slack) const {
    for (Mask group = 0; group < of_group.size(); ++group) {
      long double sum = 0;
      for (const int i : detail::members_of(group)) sum += discounts[i];
      if (sum > of_group[group] + slack) return false;
    }
    return std::ranges::all_of(discounts, [&](long double one) { return one >= -slack; });
  }
};

/// No small step within the core may lower the revenue, or keep it and get nearer to VCG. With up
/// to four winners, every edge of the core runs along one of these steps.
void check_core(const Limits& limits, const std::vector<long double>& discounts, long double size) {
  REQUIRE(limits.allow(discounts, 1e-11 * size));
  const int winners = static_cast<int>(discounts.size());
  if (winners > 4) return;
  for (int code = 0; code < std::pow(7, winners); ++code) {
    std::vector<long double> moved = discounts;
    int rise = 0;
    long double approach = 0;
    for (int i = 0, digits = code; i < winners; ++i, digits /= 7) {
      const int step = digits % 7 - 3;
      moved[i] += 1e-7 * size * step;
      rise += step;
      approach += step * (limits.of_group[bit(i)] - discounts[i]);
    }
    if (rise > 0 || (rise == 0 && approach > 1e-8 * size)) {
      if (limits.allow(moved, 1e-10 * size)) FAIL("these core payments can be bettered");
    }
  }
}

void check_payments(const BidList& list, Payments rule, const Census& census,
                    const AuctionResult& result) {
  std::map<int, long double> discount_of;
  long double revenue = 0;
  for (const Winner& winner : result.winners) {
    REQUIRE(winner.payment <= winner.value);
    const double reserve =
        detail::Total().add(list.reserve, static_cast<double>(winner.goods.size())).rounded();
    REQUIRE(winner.payment >= std::min(winner.value, reserve));
    discount_of[winner.bidder] += static_cast<long double>(winner.value) - winner.payment;
    revenue += winner.payment;
  }
  const long double size = census.values.front();
  REQUIRE(is_near(result.revenue, revenue, size));

  std::vector<Mask> groups{0};
  std::vector<long double> discounts;
  for (const auto& [bidder, discount] : discount_of) {
    for (std::size_t i = 0, known = groups.size(); i < known; ++i) {
      groups.push_back(groups[i] | bit(bidder));
    }
    discounts.push_back(discount);
    if (rule == Payments::vcg) {
      REQUIRE(is_near(discount, size - census.best_without(bit(bidder)), size));
    }
  }
  if (rule == Payments::vcg) return;
  Limits limits;
  for (const Mask group : groups) limits.of_group.push_back(size - census.best_without(group));
  check_core(limits, discounts, size);
}

}  // namespace

BidList random_bids(std::uint64_t seed, int most_goods, int most_bids) {
  std::mt19937_64 random(seed);
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const auto fraction = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  const double unit = std::array{1.0, 1.0, 0.1, 1e-200, 1e200, 1.0, 1.0, 1.0}[seed % 8];
  BidList list{.goods = below(most_goods + 1), .bidders = 1 + below(7)};
  list.rule = below(3) == 0 ? Bids::inclusive : Bids::exclusive;
  list.reserve = below(3) == 0 ? unit * below(3) : 0;
  const bool has_dummies = below(3) == 0;
  for (int count = below(most_bids + 1); count > 0; --count) {
    const Mask goods = random() & (below(2) == 0 ? random() : ~Mask{0}) & first_agents(list.goods);
    Bid bid{below(list.bidders), detail::members_of(goods)};
    if (has_dummies) bid.dummies = detail::members_of(random() & below(8));
    const int size = size_of(goods);
    switch (seed % 8) {
      case 0: bid.value = below(4 * size + 4) - 1; break;
      case 2: bid.value = unit * (size + below(2)); break;
      case 5: bid.value = 1e12 * size + below(10); break;
      case 6: bid.value = below(5) == 0 ? -1e18 : 10 * fraction() * size; break;
      case 7: bid.value = std::pow(10, below(13)); break;
      default: bid.value = unit * 3 * fraction() * (size + 1);
    }
    list.bids.push_back(std::move(bid));
  }
  return list;
}

BidList bids_of_tables(const std::vector<double>& tables, int goods, double reserve) {
  BidList list{
      .goods = goods, .bidders = static_cast<int>(tables.size() >> goods), .reserve = reserve};
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const Mask bundle = i & first_agents(goods);
    if (std::isinf(tables[i]) || (bundle == 0 && tables[i] == 0)) continue;
    list.bids.push_back({static_cast<int>(i >> goods), detail::members_of(bundle), tables[i]});
  }
  return list;
}

void check_by_brute_force(const BidList& list, const AuctionOptions& options,
                          const AuctionResult& result) {
  const Census census = census_of(list);
  const long double optimum = census.values.front();
  INFO(result.message);
  REQUIRE(result.status == Status::optimal);
  REQUIRE(is_near(result.value, optimum, optimum));
  REQUIRE(result.bound == result.value);
  check_allocation(list, result.winners, result.value);

  REQUIRE(result.alternatives.size() ==
          std::min<std::size_t>(options.top.value_or(0), census.values.size()));
  std::set<std::vector<std::pair<int, std::uint64_t>>> distinct;
  for (std::size_t rank = 0; const Allocation& other : result.alternatives) {
    CAPTURE(rank, other.value);
    REQUIRE(is_near(other.value, census.values[rank++], optimum + std::abs(other.value)));
    check_allocation(list, other.winners, other.value);
    std::vector<std::pair<int, std::uint64_t>> bids;
    bids.reserve(other.winners.size());
    for (const Winner& winner : other.winners) bids.emplace_back(winner.bidder, winner.bid);
    REQUIRE(distinct.insert(bids).second);
  }
  if (options.payments != Payments::none) check_payments(list, options.payments, census, result);
}

}  // namespace coalix::test
