#include "auction/settle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "auction/convolver.hpp"
#include "auction/search.hpp"
#include "lists/mip.hpp"
#include "model/list.hpp"
#include "plan/costs.hpp"

namespace coalix::detail {
namespace {

/// No machine holds the tables for more.
constexpr int kMostDpBits = 38;

/// Bids that exclude each other act as one bidder of the DP: those that end with the same item.
/// She is worth a tie's idle value if that item is one.
class Groups {
 public:
  Groups(const Packing& packing, const Quote& quote) : packing_(packing) {
    std::vector<Mask> bit_of(packing.items());
    for (int item = 0; item < packing.items(); ++item) {
      if (packing.is_tie(item)) continue;
      ceiling.prices.of_agent[valuations.goods()] = quote.prices[item];
      bit_of[item] = bit(valuations.goods());
      valuations.unsold.push_back(packing.idle_value(item));
    }
    std::vector<std::vector<Listing>> ending_with(packing.items());
    for (const std::size_t j : packing.bids()) {
      const Row row = packing.component.rows[j];
      Mask bundle = 0;
      for (const int item : row.members) bundle |= bit_of[item];
      ending_with[row.members.back()].push_back({bundle, row.value, j});
    }
    for (int item = 0; item < packing.items(); ++item) {
      if (ending_with[item].empty()) continue;
      valuations.tables.push_back(
          &lists_.emplace_back(packing.bits(), std::move(ending_with[item]), Missing::forbid));
      valuations.idle.push_back(packing.is_tie(item) ? packing.idle_value(item) : 0);
      ceiling.surpluses.push_back(packing.is_tie(item) ? quote.prices[item] : 0);
    }
  }

  static DpDemand demand(const Packing& packing) {
    std::vector<bool> ends(packing.items());
    for (const std::size_t j : packing.bids()) {
      ends[packing.component.rows[j].members.back()] = true;
    }
    return demand_of(packing.bits(), static_cast<int>(std::ranges::count(ends, true)), false);
  }

  [[nodiscard]] Choice rows_of(const Choice& bundles) const {
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < lists_.size(); ++i) {
      if (const auto row = lists_[i].line(bundles.rows[i], Sense::maximize)) rows.push_back(*row);
    }
    return packing_.choose(std::move(rows));
  }

  Valuations valuations;
  Ceiling ceiling;

 private:
  const Packing& packing_;
  std::deque<ListSource> lists_;
};

class Settlement {
 public:
  Settlement(const Component& component, std::size_t top, Venue& venue, Standing& standing)
      : packing_(component), leaders_(packing_.leaders(top)), venue_(venue), standing_(standing) {}
  Settlement(const Settlement&) = delete;
  Settlement& operator=(const Settlement&) = delete;
  ~Settlement() { standing_.best = std::move(leaders_.best); }

  void run(std::span<const double> guess, bool is_free) {
    const AuctionOptions& options = venue_.options();
    const bool by_dp = !is_free && options.method != Method::prune;
    if (const int most = by_dp ? kMostDpBits : kMostSearchBits; packing_.bits() > most) {
      if (is_free) {
        ask_highs();
        return;
      }
      refuse_forced(fmt::format("the bids link {} goods, but {} holds at most {}", packing_.bits(),
                                by_dp ? "the dynamic program" : "pruning", most));
    }

    double budget = kInfinity;
    const Budget limit(venue_.context(), [&](const Work& spent) { return spent.serial <= budget; });
    venue_.note(Method::prune, Device::cpu);
    const Quote quote = quote_prices(packing_, guess, venue_.context());
    standing_.prices = quote.prices;
    standing_.bound = quote.total.rounded();
    leaders_.offer(quote.rounded);
    if (by_dp) {
      try {
        convolve(quote);
      } catch (const OutOfMemory& shortage) {
        refuse_forced(shortage.what());
      }
      return;
    }
    const double rounding = 1 - quote.rounded.value.rounded() / quote.total.rounded();
    const double otherwise =
        highs_seconds(packing_.component, packing_.bits(), rounding > 0 ? rounding : 0) *
        static_cast<double>(leaders_.top);
    if (is_free) budget = kSearchShare * otherwise;
    try {
      search_bids(packing_, quote, venue_.context(), leaders_, standing_.bound);
    } catch (const OverBudget&) {
      is_dp_quick(otherwise) ? convolve(quote) : ask_highs();
    }
  }

 private:
  /// Asks for a device only if one could do, since that takes CUDA's start.
  bool is_dp_quick(double seconds) {
    if (packing_.bits() > kMostDpBits) return false;
    const DpDemand demand = Groups::demand(packing_);
    return convolution_cost(demand.steps, demand.scores, Device::gpu).serial <= seconds &&
           venue_.dp_seconds(demand, Home::host) <= seconds;
  }

  void convolve(const Quote& quote) {
    const Groups groups(packing_, quote);
    Convolver(groups.valuations, groups.ceiling, leaders_.gap(quote.total), false, venue_)
        .improve({}, leaders_, [&](const Choice& bundles) { return groups.rows_of(bundles); });
    standing_.bound = leaders_.best.front().value.rounded();
  }

  void ask_highs() {
    venue_.note(Method::mip, Device::cpu);
    Standing found;
    const auto keep = [&] {
      for (Choice& choice : found.best) leaders_.offer(std::move(choice));
      standing_.bound = std::min(standing_.bound, found.bound);
      if (standing_.prices.empty()) standing_.prices = std::move(found.prices);
    };
    try {
      solve_by_mip(packing_.component, leaders_.top, std::nullopt, venue_.context(), found);
    } catch (const Stopped&) {
      keep();
      throw;
    }
    keep();
  }

  Packing packing_;
  Leaders leaders_;
  Venue& venue_;
  Standing& standing_;
};

}  // namespace

void settle(const Component& component, std::size_t top, std::span<const double> guess,
            bool is_free, Venue& venue, Standing& standing) {
  auto best = is_free || component.size() == 1 ? try_all(component, top) : std::nullopt;
  if (!best) {
    Settlement(component, top, venue, standing).run(guess, is_free);
    return;
  }
  standing.bound = best->front().value.rounded();
  standing.best = *std::move(best);
  standing.prices = share_prices(component);
}

}  // namespace coalix::detail
