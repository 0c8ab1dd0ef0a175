// Column generation, with a pass over the tables for each round. Then the pool takes in every
// bundle that loses less than the gap, and is searched as a list of bids.
#include "auction/table_pricer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "auction/search.hpp"
#include "plan/costs.hpp"

namespace coalix::detail {
namespace {

/// Bundles from one pass, over all bidders: at first, and at most.
constexpr std::size_t kFirstBundles = 4096;
constexpr std::size_t kMostBundles = 1 << 21;
constexpr std::size_t kWidening = 8;

constexpr int kMostPasses = 30;

/// Pricing ends once it could close no more than this share of the gap.
constexpr double kCloseEnough = 0.1;

constexpr double kSecondsPerPooled = 3e-7;
constexpr double kSecondsPerPass = 2e-4;

/// A bid's line is its bundle.
Choice bundles_of(const Quest& quest, const Component& pool, const Choice& choice) {
  std::vector<std::size_t> bundles(quest.valuations.bidders());
  Sum bids;
  for (const std::size_t j : choice.rows) {
    const Row row = pool.rows[j];
    if (row.members.size() == 1) continue;
    bundles[row.members.back() - quest.valuations.goods()] = row.line;
    bids += row.value;
  }
  return quest.valuations.choice(std::move(bundles), bids, quest.absent);
}

/// For each bidder, the most that a bundle can lose by its goods' prices and still be of use.
std::vector<double> ceilings_for(std::span<const double> surpluses, double gap) {
  std::vector<double> ceilings;
  for (const double surplus : surpluses) {
    ceilings.push_back(next_above(next_above(std::max(gap, 0.0) - surplus)));
  }
  return ceilings;
}

/// Whether the pool holds every bundle that is of use.
bool is_complete(const Quest& quest, const Appraisal& appraisal) {
  const Ceiling ceiling = appraisal.ceiling(quest.valuations, quest.absent);
  const std::vector<double> needed =
      ceilings_for(ceiling.surpluses, quest.leaders.gap(ceiling.total()));
  for (int i = 0; i < quest.valuations.bidders(); ++i) {
    if (i != quest.absent && appraisal.cutoffs[i] < needed[i]) return false;
  }
  return true;
}

}  // namespace

Ceiling Appraisal::ceiling(const Valuations& valuations, std::optional<int> absent) const {
  Ceiling ceiling{prices, gains};
  for (int i = 0; i < valuations.bidders(); ++i) {
    ceiling.surpluses[i] = i == absent ? 0 : std::max(gains[i], valuations.idle[i]);
  }
  return ceiling;
}

TablePricer::TablePricer(std::span<const Source* const> tables, double reserve, Venue& venue)
    : tables_(tables),
      venue_(venue),
      device_(venue.pricing_device(*tables.front(), static_cast<int>(tables.size()))),
      pool_(tables.size()) {
  const int goods = tables.front()->agents();
  const double grid = power_of_two_above(reserve * goods) * 0x1p-51;
  Prices prices;
  std::fill_n(prices.of_agent.begin(), goods, std::ceil(reserve / grid) * grid);
  opening_ = pass(prices, std::vector(tables.size(), kInfinity), first_capacity());
}

std::size_t TablePricer::first_capacity() const {
  return std::max<std::size_t>(1, kFirstBundles / tables_.size());
}

Work TablePricer::pass_cost() const {
  return (pass_costs(*tables_.front(), device_).first + Work{kSecondsPerPass}) *
         static_cast<double>(tables_.size());
}

std::vector<double> TablePricer::values(int bidder, std::span<const Mask> bundles) const {
  return venue_.open(*tables_[bidder], device_)->gather(bundles);
}

Appraisal TablePricer::pass(const Prices& prices, std::span<const double> ceilings,
                            std::size_t capacity) {
  Appraisal appraisal{prices, {}, {}};
  const int goods = tables_.front()->agents();
  venue_.context().plan(std::ldexp(static_cast<double>(tables_.size()), goods));
  for (int i = 0; i < std::ssize(tables_); ++i) {
    const std::unique_ptr<Backend> backend = venue_.open(*tables_[i], device_);
    Shortlist list;
    try {
      if (i == std::ssize(empty_bids_)) empty_bids_.push_back(backend->value(0));
      if (!(empty_bids_[i] <= kLargestValue)) throw InvalidValue({0, empty_bids_[i]});
      list =
          backend->price_columns({prices, for_every_size(ceilings[i]), capacity}, venue_.context());
    } catch (const InvalidValue& invalid) {
      throw InvalidBid(i, invalid.part);
    }
    venue_.count_upload(*backend);
    whole_ = whole_ && list.step == 1;

    double least = kInfinity;
    for (int size = 1; size <= goods; ++size) least = std::min(least, list.cutoffs[size]);
    appraisal.cutoffs.push_back(least);
    for (const Candidate& candidate : list.candidates) {
      least = std::min(least, candidate.loss);
      pool_[i].push_back({candidate.coalition, candidate.value});
    }
    appraisal.gains.push_back(least > 0 ? 0 : next_above(-least));
    std::ranges::sort(pool_[i], {}, &Part::id);
    pool_[i].erase(std::ranges::unique(pool_[i], {}, &Part::id).begin(), pool_[i].end());
  }
  return appraisal;
}

Component TablePricer::pooled(const Quest& quest) const {
  const Valuations& valuations = quest.valuations;
  Component pool;
  for (int item = 0; item < valuations.goods() + valuations.bidders(); ++item) {
    const int bidder = item - valuations.goods();
    const double idle = bidder < 0 ? valuations.unsold[item] : valuations.idle[bidder];
    pool.agents.push_back(item);
    pool.rows.add({&item, 1}, bidder == quest.absent ? 0 : idle, 0);
    if (bidder < 0 || bidder == quest.absent) continue;
    for (const Part& part : pool_[bidder]) {
      std::vector<int> members = members_of(part.id);
      members.push_back(item);
      pool.rows.add(members, part.value, part.id);
    }
  }
  return pool;
}

void TablePricer::offer_greedy(Quest& quest) const {
  const Component pool = pooled(quest);
  Standing standing;
  estimate(pool, standing);
  quest.leaders.offer(bundles_of(quest, pool, standing.best.front()));
}

void TablePricer::generate_columns(Quest& quest, Context& context) {
  const int goods = quest.valuations.goods();
  for (int round = 0; round < kMostPasses && quest.gap() > 0; ++round) {
    const Component pool = pooled(quest);
    context.spend(pass_cost() + Work{kSecondsPerPooled * static_cast<double>(pool.rows.size())});
    const Quote quote = quote_prices(
        Packing(pool), std::span(quest.appraisal.prices.of_agent).first(goods), context);
    quest.leaders.offer(bundles_of(quest, pool, quote.rounded));

    Prices prices;
    std::copy_n(quote.prices.begin(), goods, prices.of_agent.begin());
    const double gap = quest.leaders.gap(quote.total);
    Appraisal appraisal =
        pass(prices, ceilings_for(std::span(quote.prices).subspan(goods), gap), first_capacity());
    const Sum total = appraisal.ceiling(quest.valuations, quest.absent).total();
    if (total <= quest.ceiling().total()) quest.appraisal = std::move(appraisal);
    const double best = (quote.total - quest.leaders.best.front().value).rounded();
    const double room = (quest.ceiling().total() - quote.total).rounded();
    if (room <= kCloseEnough * best + 0x1p-36 * total.rounded()) return;
  }
}

void TablePricer::search_pool(Quest& quest, Context& context) const {
  const Component pool = pooled(quest);
  context.spend({kSecondsPerPooled * static_cast<double>(pool.rows.size())});
  const Packing packing(pool);
  const Quote quote = quote_prices(
      packing, std::span(quest.appraisal.prices.of_agent).first(quest.valuations.goods()), context);
  double bound = kInfinity;
  search_bids(packing, quote, context, quest.leaders, bound,
              [&](const Choice& choice) { return bundles_of(quest, pool, choice); });
}

void TablePricer::prune(Quest& quest, Context& context) {
  generate_columns(quest, context);
  for (std::size_t capacity = first_capacity(); quest.gap() > 0;) {
    search_pool(quest, context);
    if (quest.gap() <= 0 || is_complete(quest, quest.appraisal)) return;
    capacity *= kWidening;
    if (capacity > kMostBundles / tables_.size()) {
      throw OutOfMemory(fmt::format(
          "more than {} bundles survive pruning; the method dp or auto can go on", kMostBundles));
    }
    context.spend(pass_cost());
    quest.appraisal = pass(quest.appraisal.prices,
                           ceilings_for(quest.ceiling().surpluses, quest.gap()), capacity);
  }
}

}  // namespace coalix::detail
