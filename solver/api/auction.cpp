// Clears an auction, and turns what it finds into an AuctionResult.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/auction.hpp>
#include <coalix/error.hpp>
#include <memory>
#include <stdexcept>

#include "api/report.hpp"
#include "api/start.hpp"
#include "api/validate.hpp"
#include "auction/bid_market.hpp"
#include "auction/payments.hpp"
#include "auction/valuation_market.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "device/cuda/gpu.hpp"
#include "plan/layouts.hpp"

namespace coalix {
namespace {

using namespace detail;

void validate(const Book& book, const AuctionOptions& options) {
  validate_how(
      {.method = options.method, .device = options.device, .top = options.top, .gap = options.gap});
  if (options.method == Method::evolve) {
    throw InputError("the method evolve is for games; the method auto has local search for bids");
  }
  if (!(options.reserve >= 0) || options.reserve > kLargestValue) {
    throw InputError(fmt::format("the reserve must be from 0 to {}", kLargestValue));
  }
  if (options.payments != Payments::none && book.unclear_bidders) {
    throw InputError(*book.unclear_bidders);
  }
  if (book.tables.empty()) return;
  require_readable(*book.tables.front(), options.device);
  if (options.method == Method::mip) {
    throw InputError(
        "the method mip takes a list of bids, and these are complete valuations; choose the "
        "method auto, prune or dp");
  }
}

std::unique_ptr<Market> market_of(const Book& book, const AuctionOptions& options,
                                  Planner& planner) {
  if (book.tables.empty()) return std::make_unique<BidMarket>(book, options.reserve, planner);
  return std::make_unique<ValuationMarket>(book, options.reserve,
                                           options.payments != Payments::none, planner);
}

/// Throws std::logic_error if the bids cannot win together.
Allocation allocation_of(const Book& book, const WinningBids& bids, double reserve) {
  Allocation allocation;
  Total value;
  std::vector<int> goods;
  std::vector<int> dummies;
  for (const WinningBid& winner : bids) {
    const bool listed = book.tables.empty();
    const Winner& won = allocation.winners.emplace_back(
        Winner{winner.bidder, winner.bid,
               listed ? book.bids[winner.bid].goods : members_of(winner.bid), winner.value});
    std::ranges::copy(won.goods, std::back_inserter(goods));
    if (listed) std::ranges::copy(book.bids[winner.bid].dummies, std::back_inserter(dummies));
    value += winner.value;
  }
  const auto repeats = [](std::vector<int>& items) {
    std::ranges::sort(items);
    return std::ranges::adjacent_find(items) != items.end();
  };
  if (repeats(goods) || repeats(dummies) ||
      (book.rule == Bids::exclusive &&
       std::ranges::adjacent_find(bids, {}, &WinningBid::bidder) != bids.end())) {
    throw std::logic_error("the bids that were found cannot win together");
  }
  const auto unsold = static_cast<double>(book.goods.size() - goods.size());
  allocation.value = value.add(reserve, unsold).rounded();
  return allocation;
}

void report(const Book& book, const MarketSolution& solution, const AuctionOptions& options,
            AuctionResult& result) {
  const bool proved = result.status == Status::optimal;
  if (solution.best.empty()) return;
  Allocation best = allocation_of(book, solution.best.front(), options.reserve);
  result.value = best.value;
  result.winners = std::move(best.winners);
  if (proved || solution.bound < kInfinity) {
    result.bound = proved ? best.value : std::max(best.value, solution.bound);
  }
  result.gap = relative_gap(result.value, result.bound);
  result.prices = solution.prices;
  if (!options.top) return;
  for (const WinningBids& bids : solution.best) {
    result.alternatives.push_back(allocation_of(book, bids, options.reserve));
  }
}

void charge(const Charges& charges, AuctionResult& result) {
  for (std::size_t i = 0; i < charges.payments.size(); ++i) {
    result.winners[i].payment = charges.payments[i];
  }
  result.revenue = charges.revenue;
}

std::string describe(const Book& book, const InvalidBid& invalid) {
  const double value = invalid.part.value;
  return fmt::format(
      "the value of {} to bidder {} is {}; {}", format_coalition(invalid.part.id, book.goods),
      book.bidders[invalid.bidder], std::isnan(value) ? "NaN" : fmt::format("{}", value),
      std::isfinite(value)
          ? fmt::format("sums of values beyond {} can overflow, so scale them down", kLargestValue)
          : "give it a number, or -inf for no bid");
}

}  // namespace

AuctionResult solve_auction(const Auction& auction, const AuctionOptions& options) {
  const Book& book = Book::of(auction);
  validate(book, options);
  Context context(options);
  Planner planner({options.method, options.device}, context);
  AuctionResult result;
  std::shared_ptr<const void> on_its_gpu;
  std::unique_ptr<Market> market;
  Variant variant{.top = static_cast<std::size_t>(options.top.value_or(1))};
  MarketSolution solution;
  try {
    within_limits(result, "optimum was proved", without_gpu(), [&] {
      if (!book.tables.empty()) on_its_gpu = stay_on_gpu(book.tables.front()->gpu());
      variant.start = start_of_auction(book, options.start, planner);
      if (options.device == Device::gpu) gpu_info();
      market = market_of(book, options, planner);
      market->clear(variant, solution);
    });
  } catch (const InvalidBid& invalid) {
    throw InputError(describe(book, invalid));
  }
  report_work(planner, result);
  if (solution.best.empty() && !variant.start.empty()) solution.best = {variant.start};
  report(book, solution, options, result);
  if (result.status == Status::optimal) context.conclude(result.value);
  if (result.status == Status::optimal && options.payments != Payments::none) {
    within_limits(result, "payments were found", without_gpu(), [&] {
      charge(
          payments_for(*market, solution.best.front(), options.payments, options.reserve, context),
          result);
    });
  }
  if (result.status == Status::optimal) context.finish();
  market.reset();
  result.seconds = {context.seconds(), planner.record.upload_seconds};
  return result;
}

}  // namespace coalix
