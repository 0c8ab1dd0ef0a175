// Seeded auctions with units, and a procurement. No change here may alter a bit of any bid.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "generators/auctions.hpp"
#include "generators/random.hpp"

namespace coalix::detail {
namespace {

constexpr int kSpectrumBids = 2000;
constexpr int kFewestLots = 4;
constexpr int kMostLots = 14;

constexpr int kRegions = 10;
constexpr int kLanesPerBid = 4;
constexpr int kLargestPackage = 8;

/// A counter that no bidder has.
constexpr std::uint64_t kGoodsCounter = bit(63);

/// What an operator gets from so many lots of one band: most from a block of her own size.
std::vector<double> band_values(double worth, int lots, Draws& draws) {
  const double own = worth * (0.6 + 0.8 * draws.uniform());
  const int block = 1 + draws.below(std::max(1, lots / 2));
  std::vector<double> values{0};
  for (int count = 1; count <= lots; ++count) {
    const double past = std::max(0, count - block);
    values.push_back(values.back() + own * (count == block ? 1.5 : 1 / (1 + 0.35 * past)));
  }
  return values;
}

/// She bids on up to half of each band, or on so many different bundles as there are.
void bid_for_spectrum(int bidder, std::span<const double> worths, Draws draws, Book& book) {
  std::vector<std::vector<double>> values;
  for (int band = 0; const double worth : worths) {
    values.push_back(band_values(worth, book.quantity(band++), draws));
  }
  const double synergy = 0.06 * draws.uniform();
  std::set<std::vector<int>> seen{std::vector<int>(worths.size())};
  for (int tries = 0; tries < 8 * kSpectrumBids && std::ssize(seen) <= kSpectrumBids; ++tries) {
    Bid bid{bidder, {}};
    std::vector<int> counts;
    for (int band = 0; band < std::ssize(worths); ++band) {
      const int count =
          counts.emplace_back(draws.below(3) == 0 ? 0 : 1 + draws.below(book.quantity(band) / 2));
      if (count == 0) continue;
      bid.goods.push_back(band);
      bid.quantities.push_back(count);
      bid.value += values[band][count];
    }
    if (!seen.insert(std::move(counts)).second) continue;
    const double breadth = 1 + synergy * static_cast<double>(bid.goods.size() - 1);
    bid.value = std::ceil(bid.value * breadth * (0.98 + 0.04 * draws.uniform()));
    sort_goods(book.bids.emplace_back(std::move(bid)));
  }
}

/// The lanes lie on a ring of regions. A carrier offers all of her own, in packages and then in
/// part, and some lanes of the regions on either side.
void bid_for_freight(int carrier, std::span<const double> costs, Draws draws, Book& book) {
  const int lanes = static_cast<int>(costs.size());
  const int first = carrier % kRegions * lanes / kRegions;
  const int end = (carrier % kRegions + 1) * lanes / kRegions;
  const double rate = 0.9 + 0.2 * draws.uniform();
  const std::size_t wanted = book.bids.size() + lanes / kLanesPerBid;
  const auto offer = [&](std::vector<int> package) {
    double cost = 0;
    for (const int lane : package) cost += costs[lane];
    const double saving = 0.03 * static_cast<double>(package.size() - 1) * draws.uniform();
    const double ask = std::ceil(cost * rate * (1 - saving) * (0.9 + 0.2 * draws.uniform()));
    sort_goods(book.bids.emplace_back(Bid{carrier, std::move(package), ask}));
  };
  for (int lane = first; lane < end;) {
    std::vector<int> package(std::min(end - lane, 1 + draws.below(kLargestPackage)));
    std::iota(package.begin(), package.end(), lane);
    lane += static_cast<int>(package.size());
    offer(std::move(package));
  }
  const int region = std::max(1, lanes / kRegions);
  while (book.bids.size() < wanted) {
    const int centre = first - region + draws.below(3 * region) + lanes;
    std::set<int> package;
    for (int left = 1 + draws.below(kLargestPackage); left > 0; --left) {
      package.insert((centre + draws.below(2 * kLargestPackage)) % lanes);
    }
    offer({package.begin(), package.end()});
  }
}

std::vector<double> worths_of(std::size_t goods, Draws& draws) {
  std::vector<double> worths(goods);
  for (double& worth : worths) worth = 500 + 1500 * draws.uniform();
  return worths;
}

}  // namespace

void make_spectrum_sale(std::uint64_t key, Book& book) {
  Draws draws(key, kGoodsCounter);
  const std::vector<double> worths = worths_of(book.goods.size(), draws);
  const int last = std::max(1, static_cast<int>(worths.size()) - 1);
  for (int band = 0; const double worth : worths) {
    book.stock.push_back(
        {kFewestLots + (kMostLots - kFewestLots) * band++ / last, std::floor(worth / 4)});
  }
  for (int bidder = 0; bidder < std::ssize(book.bidders); ++bidder) {
    bid_for_spectrum(bidder, worths, Draws(key, bidder), book);
  }
}

void make_freight_tender(std::uint64_t key, Book& book) {
  Draws draws(key, kGoodsCounter);
  const std::vector<double> costs = worths_of(book.goods.size(), draws);
  book.procures = true;
  book.rule = Bids::inclusive;
  for (int carrier = 0; carrier < std::ssize(book.bidders); ++carrier) {
    bid_for_freight(carrier, costs, Draws(key, carrier), book);
  }
}

}  // namespace coalix::detail
