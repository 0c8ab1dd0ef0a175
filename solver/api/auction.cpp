// Clears an auction, and turns what it finds into an AuctionResult.
#include <fmt/format.h>

#include <cmath>
#include <coalix/auction.hpp>
#include <coalix/error.hpp>
#include <memory>

#include "api/allocation.hpp"
#include "api/report.hpp"
#include "api/resume.hpp"
#include "api/solve.hpp"
#include "api/start.hpp"
#include "api/validate.hpp"
#include "auction/bid_market.hpp"
#include "auction/payments.hpp"
#include "auction/valuation_market.hpp"
#include "base/limits.hpp"
#include "base/option_names.hpp"
#include "base/text.hpp"
#include "device/cuda/gpu.hpp"
#include "plan/layouts.hpp"

namespace coalix {
namespace {

using namespace detail;

void validate_payments(const AuctionTerms& terms, Payments rule) {
  const Book& book = terms.book;
  if (book.unclear_bidders) throw InputError(*book.unclear_bidders);
  if (terms.winners.least > 0) {
    throw InputError(fmt::format("{} can make VCG payments negative, so it goes with no {}",
                                 option_name("min_winners"), option_name("payments")));
  }
  for (int good = 0; good < std::ssize(book.goods) && rule == Payments::weighted_core; ++good) {
    if (terms.reserve(good) > 0) continue;
    throw InputError(
        fmt::format("weighted core payments need a reserve above 0 for every good, and {} has none",
                    quote(book.goods[good])));
  }
}

void validate_auction(const AuctionTerms& terms, const AuctionOptions& options) {
  const Book& book = terms.book;
  validate_how(
      {.method = options.method, .device = options.device, .top = options.top, .gap = options.gap});
  if (options.method == Method::evolve) {
    throw InputError("the method evolve is for games; the method auto has local search for bids");
  }
  if (options.payments != Payments::none) validate_payments(terms, options.payments);
  if (book.tables.empty()) return;
  require_readable(*book.tables.front(), options.device);
  if (options.method == Method::mip) {
    throw InputError(
        "the method mip takes a list of bids, and these are complete valuations; choose the "
        "method auto, prune or dp");
  }
}

std::unique_ptr<Market> market_of(const AuctionTerms& terms, const AuctionOptions& options,
                                  Planner& planner) {
  if (terms.book.tables.empty()) return std::make_unique<BidMarket>(terms, planner);
  return std::make_unique<ValuationMarket>(terms, options.payments != Payments::none, planner);
}

void charge(const Charges& charges, const Book& book, AuctionResult& result) {
  if (!charges.indispensable.empty()) {
    result.notes.push_back(fmt::format(
        "there are no payments: the demand cannot be met without {}{}, so no finite payment would "
        "do; a reserve, which is what a unit costs elsewhere, mends that",
        charges.indispensable.size() > 1 ? "any one of " : "",
        format_some_agents(charges.indispensable, book.bidders)));
    return;
  }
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
  return solve_auction_among(Ranks::alone(), auction, options);
}

AuctionResult detail::solve_auction_among(Ranks& ranks, const Auction& auction,
                                          const AuctionOptions& options) {
  const AuctionTerms terms(Book::of(auction), options);
  const Book& book = terms.book;
  validate_auction(terms, options);
  AuctionOptions watched = options;
  watched.procure = terms.procures;
  Context context(watched, ranks);
  Planner planner({options.method, options.device}, context);
  const auto identify = [&](Scrutiny scrutiny) { return identity_of(terms, scrutiny, planner); };
  resume(options.checkpoint, options.checkpoint_every, "auction", identify, context);
  AuctionResult result;
  std::shared_ptr<const void> on_its_gpu;
  std::unique_ptr<Market> market;
  Variant variant{.top = static_cast<std::size_t>(options.top.value_or(1))};
  MarketSolution solution;
  const std::vector<int> scarce = terms.scarce_goods();
  try {
    within_limits(result, "optimum was proved", without_gpu(), [&] {
      if (!book.tables.empty()) on_its_gpu = stay_on_gpu(book.tables.front()->gpu());
      variant.start = start_of_auction(terms, options.start, planner);
      if (options.device == Device::gpu) gpu_info();
      market = market_of(terms, options, planner);
      if (scarce.empty()) market->clear(variant, solution);
    });
  } catch (const InvalidBid& invalid) {
    throw InputError(describe(book, invalid));
  } catch (const SumOverflow&) {
    throw InputError("the sum of the bids that must win overflows; scale them down");
  }
  report_work(planner, result);
  if (solution.best.empty() && !variant.start.empty()) solution.best = {variant.start};
  if (solution.best.empty() && result.status == Status::optimal) {
    result.status = Status::infeasible;
    result.message = explain_no_allocation(terms, scarce, solution.stuck_goods);
  }
  report_allocations(terms, solution, options.top.has_value(), result);
  if (result.status == Status::optimal) context.conclude(result.value);
  if (result.status == Status::optimal && options.payments != Payments::none) {
    within_limits(result, "payments were found", without_gpu(), [&] {
      charge(payments_for(*market, solution.best.front(), options.payments, context), book, result);
    });
  }
  if (result.status == Status::optimal && options.shortfalls) {
    within_limits(result, "shortfalls were found", without_gpu(),
                  [&] { result.losers = losers_beside(*market, solution.best.front()); });
  }
  if (result.status == Status::optimal || result.status == Status::infeasible) context.finish();
  market.reset();
  if (result.status == Status::optimal) {
    const Chapter chapter(context.checkpoint, kValuationsChapter);
    context.checkpoint.forget("", "solved");
  }
  close_checkpoint(result.status, context, result.notes);
  result.seconds = {context.seconds(), planner.record.upload_seconds};
  return result;
}

}  // namespace coalix
