#include "auction/table_market.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "plan/costs.hpp"

namespace coalix::detail {
namespace {

/// A bidder without goods either wins her bid on the empty bundle or does not. Her row is 0 for the
/// better of the two, and this for the other.
constexpr std::size_t kSecondBest = kNoCoalition;

bool are_whole(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

/// The awards for goods that a sale makes, apart from the absent bidder's.
Choice choice_of(const Sale& sale, const Quest& quest) {
  std::vector<std::size_t> bundles(quest.valuations.bidders());
  Sum bids;
  for (const Award& award : sale) {
    if (award.bidder == quest.absent || award.bid == 0) continue;
    bundles[award.bidder] = award.bid;
    bids += award.value;
  }
  return quest.valuations.choice(std::move(bundles), bids, quest.absent);
}

}  // namespace

TableMarket::TableMarket(const Book& book, Venue& venue)
    : venue_(venue), has_absences_(venue.options().payments != Payments::none) {
  for (const auto& table : book.tables) tables_.push_back(table.get());
}

void TableMarket::clear(const Terms& terms, Clearing& clearing) {
  if (!pricer_) {
    clearing.best.resize(1);
    venue_.context().be_patient(true);
    pricer_.emplace(tables_, venue_.options().reserve, venue_);
    venue_.context().be_patient(false);
  }
  TablePricer& pricer = *pricer_;
  const Valuations valuations = valuations_under(terms, pricer);
  const bool whole = pricer.whole() && are_whole(valuations.idle) && are_whole(valuations.unsold);
  Quest quest{valuations,
              terms.absent,
              {terms.top, whole, valuations.goods() + 1},
              appraisal_.value_or(pricer.opening())};
  quest.leaders.offer(choice_of(optimum_, quest));
  if (!appraisal_) pricer.offer_greedy(quest);

  const auto conclude = [&] {
    clearing.best = sales(quest, terms, pricer);
    clearing.bound = next_above(quest.ceiling().total().rounded());
    const auto prices = std::span(quest.appraisal.prices.of_agent).first(valuations.goods());
    clearing.prices.assign(prices.begin(), prices.end());
  };
  try {
    if (!try_pruning(quest, terms, pricer)) convolve(quest, terms);
  } catch (const OutOfMemory& shortage) {
    conclude();
    if (venue_.options().method == Method::dp) refuse_forced(shortage.what());
    throw;
  } catch (...) {
    conclude();
    throw;
  }
  conclude();
  if (appraisal_) return;
  appraisal_ = std::move(quest.appraisal);
  optimum_ = clearing.best.front();
}

Valuations TableMarket::valuations_under(const Terms& terms, const TablePricer& pricer) const {
  Valuations valuations{tables_, std::vector<double>(tables_.size()),
                        std::vector(tables_.front()->agents(), venue_.options().reserve)};
  for (const Fallback& fallback : terms.fallbacks) {
    valuations.idle[fallback.bidder] = fallback.value;
  }
  for (int i = 0; i < valuations.bidders(); ++i) {
    valuations.idle[i] = std::max(valuations.idle[i], pricer.empty_bids()[i]);
  }
  return valuations;
}

bool TableMarket::try_pruning(Quest& quest, const Terms& terms, TablePricer& pricer) {
  const Method method = venue_.options().method;
  if (method == Method::dp || gave_up_) return false;
  if (method == Method::prune) {
    allowance_ = kInfinity;
  } else if (!terms.absent) {
    const DpDemand demand = demand_of(quest.valuations.goods(), quest.valuations.bidders(),
                                      has_absences_ && terms.fallbacks.empty());
    allowance_ += kTablePruningShare * venue_.dp_seconds(demand, tables_.front()->home());
  }
  venue_.note(Method::prune, pricer.device());
  try {
    const Budget budget(venue_.context(), [this](const Work& work) {
      return venue_.seconds(spent_ + work) <= allowance_;
    });
    pricer.prune(quest, venue_.context());
    spent_ = spent_ + budget.spent();
    // What has proved the allocation is likely to serve for the payments too.
    if (!appraisal_) allowance_ *= 2;
    return true;
  } catch (const OverBudget&) {
    gave_up_ = true;
  } catch (const OutOfMemory&) {
    if (method == Method::prune) throw;
    gave_up_ = true;
  }
  venue_.context().start_over();
  return false;
}

void TableMarket::convolve(Quest& quest, const Terms& terms) {
  const bool is_shared = has_absences_ && terms.fallbacks.empty();
  if (!is_shared || !convolver_) {
    // An absence loses no more than selling nothing does.
    const Ceiling ceiling = quest.appraisal.ceiling(quest.valuations, std::nullopt);
    const double gap = is_shared ? (ceiling.total() - choice_of({}, quest).value).rounded() : 0;
    convolver_.emplace(quest.valuations, ceiling, std::max(gap, quest.gap()), is_shared, venue_);
  }
  if (quest.gap() > 0) convolver_->improve(quest.absent, quest.leaders);
  if (!is_shared) convolver_.reset();
}

std::vector<Sale> TableMarket::sales(const Quest& quest, const Terms& terms,
                                     const TablePricer& pricer) {
  const std::vector<double>& empty_bids = pricer.empty_bids();
  const auto next = [&](std::size_t bidder, std::size_t row) -> std::optional<StandIn> {
    if (row != 0 || empty_bids[bidder] == 0 || empty_bids[bidder] == kForbidden) {
      return std::nullopt;
    }
    return StandIn{kSecondBest, Sum() += std::abs(empty_bids[bidder])};
  };
  const std::vector<Choice> best = with_stand_ins(quest.leaders.best, terms.top, next);
  std::vector<Sale> sales(best.size());
  for (int i = 0; i < quest.valuations.bidders(); ++i) {
    if (i == quest.absent) continue;
    std::vector<Mask> bundles;
    for (const Choice& choice : best) {
      if (choice.rows[i] != 0 && choice.rows[i] != kSecondBest) bundles.push_back(choice.rows[i]);
    }
    const std::vector<double> values =
        bundles.empty() ? std::vector<double>() : pricer.values(i, bundles);
    const bool bid_is_better = empty_bids[i] > 0 && empty_bids[i] == quest.valuations.idle[i];
    for (std::size_t k = 0, found = 0; k < best.size(); ++k) {
      const std::size_t row = best[k].rows[i];
      if (row != 0 && row != kSecondBest) {
        sales[k].push_back({i, row, values[found++], size_of(row)});
      } else if (bid_is_better == (row == 0)) {
        sales[k].push_back({i, 0, empty_bids[i], 0});
      }
    }
  }
  return sales;
}

}  // namespace coalix::detail
