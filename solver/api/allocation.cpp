#include "api/allocation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "base/option_names.hpp"
#include "base/standing.hpp"
#include "base/text.hpp"

namespace coalix::detail {
namespace {

/// Each good's quantity, less what the bids are for.
std::vector<std::int64_t> units_left(const AuctionTerms& terms, const WinningBids& bids) {
  std::vector<std::int64_t> left(terms.book.goods.size());
  for (int good = 0; std::int64_t& units : left) units = terms.book.quantity(good++);
  for (const auto& [good, units] : terms.units_of(bids)) left[good] -= units;
  return left;
}

Allocation allocation_of(const AuctionTerms& terms, const WinningBids& bids) {
  if (const std::optional<std::string> breach = terms.breach_by(bids)) {
    throw std::logic_error("the allocation that was found " + *breach);
  }
  Allocation allocation;
  Total value;
  for (const WinningBid& won : bids) {
    Bid bid = terms.bid_of(won);
    allocation.winners.push_back({.bidder = won.bidder,
                                  .bid = won.bid,
                                  .goods = std::move(bid.goods),
                                  .value = won.value,
                                  .quantities = std::move(bid.quantities)});
    value += won.value;
  }
  for (int good = 0; const std::int64_t units : units_left(terms, bids)) {
    if (units > 0) value.add(terms.reserve(good), static_cast<double>(units));
    ++good;
  }
  allocation.value = value.rounded();
  return allocation;
}

void note_oversized(const AuctionTerms& terms, std::vector<std::string>& notes) {
  const Book& book = terms.book;
  const auto is_oversized = [&](const Bid& bid) { return !terms.fits_stock(bid); };
  const auto first = std::ranges::find_if(book.bids, is_oversized);
  if (first == book.bids.end()) return;
  const auto others = std::count_if(first + 1, book.bids.end(), is_oversized);
  notes.push_back(fmt::format(
      "bid {} of {}{} cannot win, being for more units than {}{}",
      quote(book.id(first - book.bids.begin())), quote(book.bidders[first->bidder]),
      others > 0 ? " and " + format_count(others, "other") : "",
      terms.procures ? "are needed" : "there are",
      book.stock.empty() ? fmt::format("; without {} each good has one", option_name("goods"))
                         : ""));
}

}  // namespace

void report_allocations(const AuctionTerms& terms, const MarketSolution& solution,
                        bool lists_alternatives, AuctionResult& result) {
  note_oversized(terms, result.notes);
  if (solution.best.empty()) return;
  const bool proved = result.status == Status::optimal;
  const double sign = terms.sign();
  Allocation best = allocation_of(terms, solution.best.front());
  result.value = best.value;
  result.winners = std::move(best.winners);
  if (proved || solution.bound < kInfinity) {
    result.bound = proved ? best.value : sign * std::max(sign * best.value, solution.bound) + 0.0;
  }
  result.gap = relative_gap(result.value, result.bound);
  for (const double price : solution.prices) result.prices.push_back(sign * price + 0.0);
  for (const std::int64_t units : units_left(terms, solution.best.front())) {
    (terms.procures ? result.elsewhere : result.unsold).push_back(std::max<std::int64_t>(0, units));
    if (terms.procures) result.surplus.push_back(std::max<std::int64_t>(0, -units));
  }
  if (!lists_alternatives) return;
  for (const WinningBids& bids : solution.best) {
    result.alternatives.push_back(allocation_of(terms, bids));
  }
}

std::string explain_no_allocation(const AuctionTerms& terms, std::span<const int> scarce,
                                  std::span<const int> stuck) {
  const Book& book = terms.book;
  std::vector<int> needed;
  std::ranges::copy_if(scarce.empty() ? stuck : scarce, std::back_inserter(needed),
                       [&](int good) { return terms.must_buy(good); });
  const std::string enough =
      fmt::format("{} is {}", option_name("min_winners"), terms.winners.least);
  if (needed.empty()) return enough + ", but so many bidders cannot win together";

  std::vector<std::string> rules;
  if (!terms.allows_surplus) rules.emplace_back("no surplus is allowed");
  if (terms.limits_units()) rules.push_back(option_name("max_units") + " holds");
  if (scarce.empty() && terms.winners.least > 0) rules.push_back(enough);
  if (scarce.empty() && terms.winners.most != CountRange().most) {
    rules.push_back(fmt::format("{} is {}", option_name("max_winners"), terms.winners.most));
  }
  if (book.rule == Bids::exclusive && book.bids.size() > book.bidders.size()) {
    rules.push_back(
        fmt::format("a supplier wins one bid at most (unless {})", option_with("bids", "or")));
  }
  return fmt::format("{} the demand for {}{}{}; a reserve lets the rest be bought elsewhere",
                     scarce.empty() ? "no bids together meet" : "too little is offered to meet",
                     format_some_agents(needed, book.goods), rules.empty() ? "" : ", where ",
                     fmt::join(rules, " and "));
}

}  // namespace coalix::detail
