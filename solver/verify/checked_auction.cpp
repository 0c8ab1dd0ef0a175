#include "verify/checked_auction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <limits>
#include <map>
#include <ranges>

#include "base/text.hpp"

namespace coalix::reference {
namespace {

/// One addition is off by less than this share of its result.
constexpr Wide kStepSlip = 0x1p-63L;

constexpr int kRunBits = 12;

/// Calls visit(first bundle, values) for each run of a bidder's table.
template <class Visit>
void for_each_run(const CheckedAuction& auction, std::size_t bidder, Visit visit) {
  const int bits = std::min(auction.goods(), kRunBits);
  std::vector<double> scratch(bit(bits));
  for (Mask first = 0; first < bit(auction.goods()); first += scratch.size()) {
    const std::span values(
        auction.book.tables[bidder]->read({first, first_agents(bits)}, detail::Sense::maximize,
                                          scratch.data()),
        scratch.size());
    for (Mask bundle = first; const double value : values) {
      static_cast<void>(auction.checked(bidder, bundle++, value));
    }
    visit(first, values);
  }
}

/// The bids of a list in groups, each of which can win at most once.
std::vector<std::vector<const Bid*>> groups_of(const detail::Book& book) {
  const bool by_bidder = book.rule == Bids::exclusive;
  std::vector<std::vector<const Bid*>> groups(by_bidder ? book.bidders.size() : book.bids.size());
  for (std::size_t i = 0; i < book.bids.size(); ++i) {
    groups[by_bidder ? book.bids[i].bidder : i].push_back(&book.bids[i]);
  }
  return groups;
}

/// No less than value − price, for a price that is a sum of this many terms, none negative.
Wide surplus(double value, Wide price, std::size_t terms) {
  return value - price + (terms + 2) * kStepSlip * (std::abs(value) + price);
}

Wide price_of(Mask bundle, std::span<const Wide> prices) {
  Wide sum = 0;
  for (; bundle != 0; bundle &= bundle - 1) sum += prices[lowest_agent(bundle)];
  return sum;
}

void add_surpluses_of_tables(const CheckedAuction& auction, std::span<const Wide> prices,
                             UpperBound& ceiling) {
  std::vector<Wide> low_prices(bit(std::min(auction.goods(), kRunBits)));
  for (Mask low = 0; low < low_prices.size(); ++low) low_prices[low] = price_of(low, prices);
  const auto bidders = static_cast<double>(auction.book.tables.size());
  for (std::size_t bidder = 0; bidder < auction.book.tables.size(); ++bidder) {
    Wide best = 0;
    for_each_run(auction, bidder, [&](Mask first, std::span<const double> values) {
      auction.options.progress((bidder + std::ldexp(first, -auction.goods())) / bidders);
      const Wide high_price = price_of(first, prices);
      for (Mask low = 0; low < values.size(); ++low) {
        if (values[low] <= 0) continue;
        ceiling.whole = ceiling.whole && is_whole(values[low]);
        best = std::max(best, surplus(values[low], high_price + low_prices[low], prices.size()));
      }
    });
    ceiling.most += best;
  }
}

/// A bid that brings more than the reserve of its goods. Its dummies are further bits.
struct MaskedBid {
  Mask bits;
  Wide gain;
};

/// For each set of bits, the most that the groups so far gain from all or part of it.
class GainTable {
 public:
  GainTable(const CheckedAuction& auction, int bits, double steps, std::span<const Wide> deductions)
      : auction_(auction), best_(bit(bits)), steps_(steps), deductions_(deductions) {}

  /// Of each of her groups, at most one offer wins.
  void add_bidder(std::size_t bidder, std::span<const std::vector<MaskedBid>> groups) {
    const Wide deduction = deductions_.empty() ? 0 : deductions_[bidder];
    if (deduction == kAbsent) return;
    const std::vector<Wide> without_her = deduction > 0 ? best_ : std::vector<Wide>();
    for (const std::vector<MaskedBid>& group : groups) add(group);
    for (std::size_t set = 0; set < without_her.size(); ++set) {
      best_[set] = std::max(without_her[set], best_[set] - deduction);
    }
  }

  [[nodiscard]] Wide optimum() const {
    Wide sum = best_.back();
    for (int good = 0; good < auction_.goods(); ++good) sum += auction_.reserve(good);
    return sum;
  }

 private:
  void add(std::span<const MaskedBid> group) {
    if (group.size() > 1) before_ = best_;
    const std::vector<Wide>& before = group.size() > 1 ? before_ : best_;
    for (const auto [bits, gain] : group) {
      const Mask free = (best_.size() - 1) ^ bits;
      Mask rest = 0;
      do {
        best_[rest | bits] = std::max(best_[rest | bits], before[rest] + gain);
        rest = (rest - free) & free;
      } while (rest != 0);
      done_ += std::ldexp(1, size_of(free));
      auction_.options.progress(done_ / steps_);
    }
  }

  const CheckedAuction& auction_;
  std::vector<Wide> best_;
  std::vector<Wide> before_;
  double steps_;
  std::span<const Wide> deductions_;
  double done_ = 0;
};

std::optional<UpperBound> solve_tables(const CheckedAuction& auction, double most_steps,
                                       std::span<const Wide> deductions) {
  const double steps =
      static_cast<double>(auction.book.tables.size()) * std::pow(3.0, auction.goods());
  if (steps > most_steps) return std::nullopt;
  GainTable table(auction, auction.goods(), steps, deductions);
  bool whole = auction.has_whole_bids();
  std::vector<Wide> reserves(auction.goods());
  for (int good = 0; Wide& reserve : reserves) reserve = auction.reserve(good++);
  for (std::size_t bidder = 0; bidder < auction.book.tables.size(); ++bidder) {
    std::vector<MaskedBid> offers;
    for_each_run(auction, bidder, [&](Mask first, std::span<const double> values) {
      for (Mask bundle = first; bundle < first + values.size(); ++bundle) {
        const double value = values[bundle - first];
        const Wide gain = value - price_of(bundle, reserves);
        if (gain > 0) offers.push_back({bundle, gain});
        whole = whole && is_whole(value);
      }
    });
    table.add_bidder(bidder, {&offers, 1});
  }
  return UpperBound{table.optimum(), whole};
}

std::optional<UpperBound> solve_list(const CheckedAuction& auction, double most_steps,
                                     std::span<const Wide> deductions) {
  std::map<int, int> bit_of_dummy;
  for (const Bid& bid : auction.book.bids) {
    for (const int dummy : bid.dummies) {
      bit_of_dummy.emplace(dummy, auction.goods() + bit_of_dummy.size());
    }
  }
  const int bits = auction.goods() + static_cast<int>(bit_of_dummy.size());
  if (bits > auction.options.dp_bits) return std::nullopt;

  std::vector<std::vector<std::vector<MaskedBid>>> groups(auction.book.bidders.size());
  double steps = 2 * std::ldexp(std::ranges::count_if(deductions,
                                                      [](Wide deduction) { return deduction > 0; }),
                                bits);
  for (const std::vector<const Bid*>& bids : groups_of(auction.book)) {
    if (bids.empty()) continue;
    std::vector<MaskedBid>& offers = groups[bids.front()->bidder].emplace_back();
    for (const Bid* bid : bids) {
      MaskedBid offer{0, bid->value - auction.reserve_of(*bid)};
      if (offer.gain <= 0) continue;
      for (const int good : bid->goods) offer.bits |= bit(good);
      for (const int dummy : bid->dummies) offer.bits |= bit(bit_of_dummy.at(dummy));
      offers.push_back(offer);
      steps += std::ldexp(1, bits - size_of(offer.bits));
    }
    if (offers.size() > 1) steps += std::ldexp(1, bits);
  }
  if (steps > most_steps) return std::nullopt;
  GainTable table(auction, bits, steps, deductions);
  for (std::size_t bidder = 0; bidder < groups.size(); ++bidder) {
    table.add_bidder(bidder, groups[bidder]);
  }
  return UpperBound{table.optimum(), auction.has_whole_bids()};
}

/// Whether it sells one unit of each good, under no limits.
bool is_plain(const CheckedAuction& auction) {
  const AuctionCheckOptions& rules = auction.options;
  return !auction.procures && !rules.max_winners && !rules.min_winners && rules.max_units.empty() &&
         std::ranges::all_of(auction.book.stock,
                             [](const Good& good) { return good.quantity == 1; }) &&
         std::ranges::all_of(auction.book.bids,
                             [](const Bid& bid) { return bid.quantities.empty(); });
}

/// A price at which a unit that is left over, or bought in surplus, is no gain.
Wide admissible(double claimed, int good, const CheckedAuction& auction) {
  Wide price = Wide{claimed} * auction.sign();
  if (!auction.must_buy(good)) {
    price = std::max<Wide>(price, auction.reserve(good) * auction.sign());
  }
  return auction.allows_surplus() ? std::min<Wide>(price, 0) : price;
}

/// Each bidder's, largest first.
std::vector<Wide> surpluses_of_list(const CheckedAuction& auction, std::span<const Wide> prices) {
  const detail::Book& book = auction.book;
  std::vector<Wide> surpluses(book.bidders.size());
  for (const Bid& bid : book.bids) {
    Wide price = 0;
    Wide size = std::abs(bid.value);
    bool fits = true;
    detail::for_each_good(bid, [&](int good, int units) {
      fits = fits && (units <= book.quantity(good) || auction.allows_surplus());
      price += prices[good] * std::min(units, book.quantity(good));
      size += std::abs(prices[good]) * units;
    });
    const Wide most =
        bid.value * auction.sign() - price + (2 * bid.goods.size() + 2) * kStepSlip * size;
    Wide& own = surpluses[bid.bidder];
    if (fits) own = std::max(own, book.rule == Bids::exclusive ? most : own + most);
  }
  std::ranges::sort(surpluses, std::greater());
  return surpluses;
}

}  // namespace

Wide CheckedAuction::reserve_of(const Bid& bid) const {
  Wide sum = 0;
  detail::for_each_good(bid, [&](int good, int units) { sum += Wide{reserve(good)} * units; });
  return sum;
}

bool CheckedAuction::has_whole_bids() const {
  return std::ranges::all_of(std::views::iota(0, goods()),
                             [&](int good) { return is_whole(reserve(good)); }) &&
         std::ranges::all_of(book.bids, is_whole, &Bid::value);
}

Wide CheckedAuction::rounding(Wide magnitude, std::size_t winners) const {
  return 4 * (goods() + winners + 1) * 0x1p-53L *
         std::max<Wide>(magnitude, std::numeric_limits<double>::min());
}

double CheckedAuction::checked(std::size_t bidder, Mask bundle, double value) const {
  if (value < detail::kInfinity) return value;
  throw InputError(fmt::format(
      "bidder {}'s value of {} is {}; give it a number, or -inf for no bid", book.bidders[bidder],
      detail::format_coalition(bundle, book.goods), std::isnan(value) ? "NaN" : "inf"));
}

std::optional<UpperBound> bound_by_prices(const CheckedAuction& auction,
                                          std::span<const double> claimed) {
  const detail::Book& book = auction.book;
  UpperBound ceiling{0, auction.has_whole_bids()};
  std::vector<Wide> prices;
  Wide size = 0;
  for (int good = 0; const double price : claimed) {
    const Wide of_all = prices.emplace_back(admissible(price, good, auction)) * book.quantity(good);
    ceiling.most += of_all;
    size += std::abs(of_all);
    ++good;
  }
  if (!book.tables.empty()) {
    if (std::ldexp(book.tables.size(), auction.goods()) > auction.options.pass_values) {
      return std::nullopt;
    }
    add_surpluses_of_tables(auction, prices, ceiling);
  }
  std::vector<Wide> surpluses = surpluses_of_list(auction, prices);
  std::erase(surpluses, 0);
  const auto winners = std::min<std::size_t>(
      surpluses.size(), auction.options.max_winners.value_or(detail::kMaxAuctionNames));
  for (const Wide surplus : std::span(surpluses).first(winners)) ceiling.most += surplus;
  const std::size_t terms = 2 * prices.size() + book.tables.size() +
                            (book.rule == Bids::exclusive ? winners : book.bids.size());
  ceiling.most += (terms + 1) * kStepSlip *
                  std::max(size, std::abs(ceiling.most) + (auction.procures ? size : 0));
  if (ceiling.whole) ceiling.most = std::floor(ceiling.most);
  return ceiling;
}

std::optional<UpperBound> solve_again(const CheckedAuction& auction, double most_steps,
                                      const Twist& twist) {
  constexpr double kStepsPerVector = 50;
  if (auction.book.tables.empty() && (twist.forced != nullptr || !is_plain(auction))) {
    const std::optional<Wide> most = solve_by_vectors(auction, most_steps / kStepsPerVector, twist);
    return most ? std::optional(UpperBound{*most, auction.has_whole_bids()}) : std::nullopt;
  }
  if (auction.goods() > auction.options.dp_bits || !is_plain(auction)) return std::nullopt;
  return auction.book.tables.empty() ? solve_list(auction, most_steps, twist.deductions)
                                     : solve_tables(auction, most_steps, twist.deductions);
}

}  // namespace coalix::reference
