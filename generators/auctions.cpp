// Seeded auctions. Seeds are a promise to users: no change here may alter a bit of any bid.
#include "generators/auctions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <coalix/generate.hpp>
#include <utility>

#include "base/text.hpp"
#include "generators/formula.hpp"
#include "model/book.hpp"

namespace coalix {
namespace detail {
namespace {

constexpr int kMostListed = 1'000'000;
constexpr int kMostTables = 10'000;
constexpr int kMostInMarket = 2000;
constexpr int kLargestBundle = 8;

/// Counters that no good, bidder or bundle has.
constexpr std::uint64_t kMarketCounter = bit(63);
constexpr std::uint64_t kChoicesCounter = bit(63) + 1;
constexpr std::uint64_t kTastesCounter = bit(63) + 2;

/// One bidder's likings, and her random choices.
class Bidder {
 public:
  Bidder(std::uint64_t auction, int number, int goods)
      : market_(Draws(auction, kMarketCounter).bits()),
        key_(Draws(auction, number).bits()),
        tastes_(Draws(key_, kTastesCounter).bits()),
        choices_(key_, kChoicesCounter),
        number_(number),
        goods_(goods) {}

  void bid_on_bundle(std::vector<Bid>& bids) { bids.push_back(bid_on(favourite())); }

  /// Each substitute keeps about half of her favourite bundle.
  void bid_on_substitutes(std::vector<Bid>& bids) {
    const std::vector<int> first = favourite();
    bids.push_back(bid_on(first));
    for (int left = 1 + choices_.below(7); left > 0; --left) {
      std::vector<int> kept;
      for (const int good : first) {
        if (choices_.below(2) == 0) kept.push_back(good);
      }
      bids.push_back(bid_on(filled(std::move(kept), static_cast<int>(first.size()))));
    }
  }

  Formula valuation(int bidders) {
    Formula formula{.family = Family::synergies, .agents = goods_, .key = key_, .plant = {}};
    for (int good = 0; good < goods_; ++good) formula.weights[good] = worth(good);
    const double appetite = (1 + 2 * choices_.uniform()) * std::max(1.0, 1.0 * goods_ / bidders);
    for (int size = 0; size <= goods_; ++size) {
      formula.team_fit[size] = 1 / std::sqrt(1 + size * size / (appetite * appetite));
    }
    for (Synergy& synergy : formula.synergies) {
      for (const int good : filled({}, 2 + choices_.below(4))) synergy.goods |= bit(good);
      synergy.bonus = 0.5 * choices_.uniform() * formula.weight(synergy.goods);
    }
    return formula;
  }

 private:
  /// What all think of the good, times her own taste. A whole number from 38 to 188.
  [[nodiscard]] double worth(int good) const {
    return std::ceil((50 + 100 * Draws(market_, good).uniform()) *
                     (0.75 + 0.5 * Draws(tastes_, good).uniform()));
  }

  /// Adds random goods until there are `size`, or all.
  std::vector<int> filled(std::vector<int> bundle, int size) {
    while (std::ssize(bundle) < std::min(size, goods_)) {
      const int good = choices_.below(goods_);
      if (std::ranges::count(bundle, good) == 0) bundle.push_back(good);
    }
    std::ranges::sort(bundle);
    return bundle;
  }

  std::vector<int> favourite() { return filled({}, 1 + choices_.below(kLargestBundle)); }

  Bid bid_on(std::vector<int> bundle) {
    double sum = 0;
    for (const int good : bundle) sum += worth(good);
    const double synergy = 0.05 * (static_cast<double>(bundle.size()) - 1) * choices_.uniform();
    return {number_, std::move(bundle), std::ceil(sum * (1 + synergy))};
  }

  std::uint64_t market_;
  std::uint64_t key_;
  std::uint64_t tastes_;
  Draws choices_;
  int number_;
  int goods_;
};

}  // namespace
}  // namespace detail

Auction generate_auction(std::string_view name, int goods, int bidders, std::uint64_t seed) {
  using namespace detail;
  const auto index = std::ranges::find(kAuctionGenerators, name) - kAuctionGenerators.begin();
  if (index == std::ssize(kAuctionGenerators)) {
    throw InputError(fmt::format("there is no generator of auctions {}; choose one of {}",
                                 quote(name), fmt::join(kAuctionGenerators, ", ")));
  }
  const auto require = [&](int count, int most, std::string_view things) {
    if (count >= 0 && count <= most) return;
    throw InputError(fmt::format("{} takes 0 to {} {}, not {}", name, most, things, count));
  };
  const bool complete = name == "synergies";
  const bool is_market = name == "spectrum" || name == "freight";
  const int most_listed = is_market ? kMostInMarket : kMostListed;
  require(goods, complete || name == "spectrum" ? kMaxAgents : most_listed, "goods");
  require(bidders, complete ? kMostTables : most_listed, "bidders");

  const std::uint64_t key = Draws(Draws(seed, 1).bits(), index).bits();
  Book book{numbered(goods), numbered(bidders)};
  if (name == "spectrum") make_spectrum_sale(key, book);
  if (name == "freight") make_freight_tender(key, book);
  for (int number = 0; number < bidders && !is_market; ++number) {
    Bidder bidder(key, number, goods);
    if (complete) {
      book.tables.push_back(formula_source(bidder.valuation(bidders)));
    } else if (name == "xor") {
      bidder.bid_on_substitutes(book.bids);
    } else {
      bidder.bid_on_bundle(book.bids);
    }
  }
  return std::move(book).wrap();
}

}  // namespace coalix
