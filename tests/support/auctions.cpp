#include "support/auctions.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <random>
#include <set>

#include "base/decimal.hpp"
#include "model/book.hpp"
#include "model/incumbents.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

constexpr long double kNoValue = -HUGE_VALL;

/// A list under its rules. Values are negated in a procurement.
struct Market {
  const BidList& list;
  const AuctionOptions& options;
  long double sign = options.procure ? -1 : 1;

  [[nodiscard]] Good good(int i) const { return list.stock.empty() ? Good() : list.stock[i]; }
  [[nodiscard]] double reserve(int i) const { return good(i).reserve.value_or(list.reserve); }

  [[nodiscard]] double reserve_of(const Winner& winner) const {
    detail::Total sum;
    detail::for_each_good(winner, [&](int i, int units) { sum.add(reserve(i), units); });
    return sum.rounded();
  }

  /// Of one good or all, by one bidder or all.
  static int units(std::span<const Bid> bids, std::optional<int> good,
                   std::optional<int> bidder = {}) {
    int sum = 0;
    for (const Bid& bid : bids) {
      if (bidder.value_or(bid.bidder) != bid.bidder) continue;
      detail::for_each_good(bid,
                            [&](int i, int count) { sum += good.value_or(i) == i ? count : 0; });
    }
    return sum;
  }

  /// Whether the last can join the others.
  [[nodiscard]] bool fits(std::span<const Bid> bids) const {
    const Bid& last = bids.back();
    const auto clashes = [&](const Bid& bid) {
      return (list.rule == Bids::exclusive && bid.bidder == last.bidder) ||
             (detail::mask_of(bid.dummies) & detail::mask_of(last.dummies)) != 0;
    };
    const auto is_over = [&](int i) { return units(bids, i) > good(i).quantity; };
    const auto is_broken = [&](UnitLimit limit) {
      return units(bids, limit.good, last.bidder) > limit.most;
    };
    return std::ranges::none_of(bids.first(bids.size() - 1), clashes) &&
           ((options.procure && !options.exact_demand) ||
            std::ranges::none_of(last.goods, is_over)) &&
           std::ranges::none_of(options.max_units, is_broken);
  }

  [[nodiscard]] long double value_of(std::span<const Bid> bids, Mask winners) const {
    if (size_of(winners) < options.min_winners.value_or(0) ||
        size_of(winners) > options.max_winners.value_or(list.bidders)) {
      return kNoValue;
    }
    long double value = 0;
    for (const Bid& bid : bids) value += bid.value;
    for (int i = 0; i < list.goods; ++i) {
      const int left = std::max(0, good(i).quantity - units(bids, i));
      if (left > 0 && options.procure && reserve(i) == 0) return kNoValue;
      value += static_cast<long double>(reserve(i)) * left;
    }
    return sign * value;
  }
};

/// The values of all allocations, and the best of those in which exactly some bidders win, and of
/// those in which a bid does.
struct Census {
  std::vector<long double> values;
  std::map<Mask, long double> best_of_bidders;
  std::map<std::size_t, long double> best_with_bid;

  [[nodiscard]] long double best_without(Mask bidders) const {
    long double best = kNoValue;
    for (const auto& [winners, value] : best_of_bidders) {
      if ((winners & bidders) == 0) best = std::max(best, value);
    }
    return best;
  }
};

Census census_of(const Market& market) {
  Census census;
  std::vector<Bid> bids;
  std::vector<std::size_t> indices;
  const auto visit = [&](const auto& self, std::size_t first, Mask winners) -> void {
    if (const long double value = market.value_of(bids, winners); value > kNoValue) {
      census.values.push_back(value);
      const auto raise = [&](auto& bests, auto key) {
        long double& best = bests.try_emplace(key, value).first->second;
        best = std::max(best, value);
      };
      raise(census.best_of_bidders, winners);
      for (const std::size_t j : indices) raise(census.best_with_bid, j);
    }
    for (std::size_t j = first; j < market.list.bids.size(); ++j) {
      bids.push_back(market.list.bids[j]);
      indices.push_back(j);
      if (market.fits(bids)) self(self, j + 1, winners | bit(bids.back().bidder));
      bids.pop_back();
      indices.pop_back();
    }
  };
  visit(visit, 0, 0);
  std::ranges::sort(census.values, std::greater());
  return census;
}

bool is_near(long double a, long double b, long double size) {
  return std::abs(a - b) <= 1e-14 * size;
}

void check_allocation(const Market& market, const std::vector<Winner>& winners, double value) {
  std::vector<Bid> bids;
  Mask bidders = 0;
  long double size = std::abs(value);
  for (const Winner& winner : winners) {
    REQUIRE(std::ranges::any_of(market.list.bids, [&](const Bid& bid) {
      return bid.bidder == winner.bidder && bid.goods == winner.goods && bid.value == winner.value;
    }));
    bids.push_back({winner.bidder, winner.goods, winner.value, {}, winner.quantities});
    REQUIRE(market.fits(bids));
    bidders |= bit(winner.bidder);
    size += std::abs(winner.value);
  }
  REQUIRE(is_near(market.value_of(bids, bidders), market.sign * value, size));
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
void check_core(const Limits& limits, const std::vector<long double>& discounts,
                const std::vector<long double>& weights, long double size) {
  REQUIRE(limits.allow(discounts, 1e-11 * size));
  const int winners = static_cast<int>(discounts.size());
  if (winners > 4 || std::ranges::count(weights, 0) > 0) return;
  for (int code = 0; code < std::pow(7, winners); ++code) {
    std::vector<long double> moved = discounts;
    int rise = 0;
    long double approach = 0;
    for (int i = 0, digits = code; i < winners; ++i, digits /= 7) {
      const int step = digits % 7 - 3;
      moved[i] += 1e-7 * size * step;
      rise += step;
      approach += step * (limits.of_group[bit(i)] - discounts[i]) / weights[i];
    }
    if (rise > 0 || (rise == 0 && approach > 1e-8 * size)) {
      if (limits.allow(moved, 1e-10 * size)) FAIL("these core payments can be bettered");
    }
  }
}

void check_payments(const Market& market, const Census& census, const AuctionResult& result,
                    long double size) {
  const auto is_needed = [&](const Winner& won) {
    return census.best_without(bit(won.bidder)) == kNoValue;
  };
  REQUIRE(std::isnan(result.revenue) == std::ranges::any_of(result.winners, is_needed));
  if (std::isnan(result.revenue)) return;
  const Payments rule = market.options.payments;
  std::map<int, long double> discount_of;
  std::map<int, long double> reserve_of;
  long double revenue = 0;
  for (const Winner& winner : result.winners) {
    REQUIRE(market.sign * winner.payment <= market.sign * winner.value);
    REQUIRE(
        (market.sign < 0 || winner.payment >= std::min(winner.value, market.reserve_of(winner))));
    discount_of[winner.bidder] +=
        market.sign * (static_cast<long double>(winner.value) - winner.payment);
    reserve_of[winner.bidder] += market.reserve_of(winner);
    revenue += winner.payment;
  }
  REQUIRE(is_near(result.revenue, revenue, size));

  const long double optimum = census.values.front();
  std::vector<Mask> groups{0};
  std::vector<long double> discounts;
  std::vector<long double> weights;
  for (const auto& [bidder, discount] : discount_of) {
    for (std::size_t i = 0, known = groups.size(); i < known; ++i) {
      groups.push_back(groups[i] | bit(bidder));
    }
    discounts.push_back(discount);
    weights.push_back(rule == Payments::core ? 1 : reserve_of[bidder]);
    if (rule == Payments::vcg) {
      REQUIRE(is_near(discount, optimum - census.best_without(bit(bidder)), size));
    }
  }
  if (rule == Payments::vcg) return;
  Limits limits;
  for (const Mask group : groups) limits.of_group.push_back(optimum - census.best_without(group));
  check_core(limits, discounts, weights, size);
}

void check_losers(std::span<const Loser> losers, const Census& census, long double size) {
  for (const Loser& loser : losers) {
    CAPTURE(loser.bid, loser.shortfall);
    const auto best = census.best_with_bid.find(loser.bid);
    REQUIRE((best == census.best_with_bid.end()
                 ? std::isnan(loser.shortfall)
                 : is_near(loser.shortfall, census.values.front() - best->second, size)));
  }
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

BidList random_market(std::uint64_t seed, AuctionOptions& options) {
  std::mt19937_64 random(seed);
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const auto maybe = [&](int one_in, int count) {
    return below(one_in) == 0 ? std::optional(below(count)) : std::nullopt;
  };
  const double unit = std::array{1.0, 1.0, 0.01, std::numbers::pi}[below(4)];
  const int most_units = std::array{1, 3, 6}[below(3)];
  BidList list{.goods = 1 + below(4), .bidders = 1 + below(6)};
  list.rule = below(2) == 0 ? Bids::inclusive : Bids::exclusive;
  options.procure = below(2) == 0;
  options.exact_demand = options.procure && below(3) == 0;
  options.max_winners = maybe(3, 4);
  options.payments = static_cast<Payments>(below(4));
  if (options.payments == Payments::none) {
    options.min_winners = maybe(2, options.max_winners.value_or(3) + 1);
  }
  if (below(4) == 0) options.max_units.push_back({1 + below(2 * most_units)});
  if (below(4) == 0) options.max_units.push_back({below(most_units + 1), below(list.goods)});
  options.shortfalls = below(3) == 0;
  if (below(3) == 0) options.top = 1 + below(12);
  const int reserves = options.payments == Payments::weighted_core ? 1 : 1 + below(4);
  const auto reserve = [&] { return unit * (1 + below(options.procure ? 12 : 3)); };
  options.reserve = list.reserve = below(reserves) == 0 ? reserve() : 0;
  for (int i = 0; i < list.goods; ++i) {
    list.stock.push_back({below(12) == 0 ? 0 : 1 + below(most_units)});
    if (below(3) == 0) list.stock.back().reserve = reserve();
  }
  for (int count = below(12); count > 0; --count) {
    Bid& bid = list.bids.emplace_back(
        Bid{below(list.bidders), detail::members_of(random() & first_agents(list.goods))});
    int size = 0;
    for (const int i : bid.goods) {
      size += bid.quantities.emplace_back(
          1 + below(list.stock[i].quantity + (below(6) == 0 ? 2 : 1)) * 2 / 3);
    }
    if (below(8) == 0) bid.dummies.push_back(below(2));
    bid.value = unit * (3 * size + below(4 * size + 4) - 1);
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
  const Market market{list, options};
  const Census census = census_of(market);
  INFO(result.message);
  REQUIRE(result.status == (census.values.empty() ? Status::infeasible : Status::optimal));
  if (census.values.empty()) return;
  const long double optimum = census.values.front();
  const bool may_cancel = options.procure || options.min_winners || options.shortfalls;
  const long double size = std::abs(optimum) + (may_cancel ? 100 : 0);
  REQUIRE(is_near(market.sign * result.value, optimum, size));
  REQUIRE(result.bound == result.value);
  check_allocation(market, result.winners, result.value);

  REQUIRE(result.alternatives.size() ==
          std::min<std::size_t>(options.top.value_or(0), census.values.size()));
  std::set<std::vector<std::pair<int, std::uint64_t>>> distinct;
  for (std::size_t rank = 0; const Allocation& other : result.alternatives) {
    CAPTURE(rank, other.value);
    REQUIRE(
        is_near(market.sign * other.value, census.values[rank++], size + std::abs(other.value)));
    check_allocation(market, other.winners, other.value);
    std::vector<std::pair<int, std::uint64_t>> bids;
    bids.reserve(other.winners.size());
    for (const Winner& winner : other.winners) bids.emplace_back(winner.bidder, winner.bid);
    REQUIRE(distinct.insert(bids).second);
  }
  if (options.payments != Payments::none) check_payments(market, census, result, size);
  REQUIRE(result.losers.has_value() == options.shortfalls);
  if (!result.losers) return;
  REQUIRE(result.losers->size() + result.winners.size() == list.bids.size());
  check_losers(*result.losers, census, size);
}

}  // namespace coalix::test
