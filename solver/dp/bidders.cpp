#include "dp/bidders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "dp/chain_walk.hpp"

namespace coalix::detail {
namespace {

using Short = Quantiser<std::int16_t>;
using Long = Quantiser<std::int32_t>;

/// Each bidder's surplus is rounded by up to a unit, and in 16 bits the margin for that is 3,600.
constexpr int kMostShortBidders = 1024;

constexpr int kLeastGoodsForTrial = 16;
constexpr int kGoodsLeftOutOfTrial = 4;

std::string entry_of(const Valuations& valuations, bool absences, Digest sought) {
  return entry_name("bidders", valuations.idle, valuations.unsold, absences, sought);
}

}  // namespace

Solution Valuations::solution_of(std::vector<Part> bids, std::optional<int> absent) const {
  Solution solution{std::move(bids)};
  Mask left = first_agents(goods());
  std::vector<bool> wins(bidders());
  for (Part& bid : solution.parts) {
    left ^= bundle_of(bid);
    wins[bidder_of(bid)] = true;
    bid.id = tables[bidder_of(bid)]->line(bundle_of(bid), Sense::maximize).value_or(bid.id);
  }
  for (int i = 0; i < bidders(); ++i) {
    if (!wins[i] && i != absent) solution.spare += idle[i];
  }
  for (const int good : members_of(left)) solution.spare += unsold[good];
  return solution;
}

Sum AuctionDuals::total() const {
  Sum sum;
  for (const double price : prices.of_agent) sum += price;
  for (const double surplus : surpluses) sum += surplus;
  return sum;
}

DpDemand::DpDemand(int good_count, int bidders, bool absences)
    : goods(good_count),
      steps((absences ? 2 : 1) * std::max(0, bidders - 2) * std::pow(3.0, goods)),
      scores(std::ldexp((absences ? 3.0 : 2.0) * bidders + 1, goods)) {}

/// The tables in one kind of score at a time. Near-ties move it on to the next.
struct BidderDp::Chains {
  Chains(Valuations given, AuctionDuals given_duals, double gap, bool absences,
         std::string own_name, const BackendOpener& open, Context& own_context)
      : valuations(std::move(given)),
        duals(std::move(given_duals)),
        // The margin takes the rounding of each surplus. The floor gives all bidders the same unit.
        span(std::max(gap * 1.125, duals.total().rounded() * 0x1p-20)),
        demand(valuations.goods(), valuations.bidders(), absences),
        name(std::move(own_name)),
        context(own_context),
        stack(valuations.tables),
        backend(open(stack)) {}

  template <class Score>
  [[nodiscard]] std::function<Quantiser<Score>(int)> scorings() const {
    return [this](int bidder) {
      Prices prices = duals.prices;
      prices.of_agent[StackedTables::kBidder] = duals.surpluses[bidder];
      return Quantiser<Score>(prices, span);
    };
  }

  /// Whether 16 bits settle the auction of the first goods, which takes a hundredth of the time.
  bool short_scores_pass_trial() {
    if (valuations.goods() < kLeastGoodsForTrial) return true;
    Valuations trial = valuations;
    trial.unsold.resize(valuations.goods() - kGoodsLeftOutOfTrial);
    context.plan(DpDemand(trial.goods(), trial.bidders(), false).steps);
    Chain<Short> small(trial, *backend, entry_name(name + "/trial", duals, span), context,
                       scorings<std::int16_t>());
    Incumbents unused(1, trial.bidders() + trial.goods());
    return ChainWalk(small, std::nullopt, unused).run();
  }

  template <class Score>
  void use(std::string_view purpose) {
    chain = std::monostate();
    const std::string size = fmt::format(" for {} goods", demand.goods);
    if (const auto why =
            backend->shortage(demand.scores * sizeof(Score), context.ranks(), purpose, size)) {
      throw OutOfMemory(*why);
    }
    const int bits = 8 * sizeof(Score);
    const std::string tables = entry_name(name + "/table", duals, span, bits);
    context.checkpoint.forget(name + "/", tables);
    context.checkpoint.keep(name, [&](Writer& writer) { writer(duals, span, bits); });
    if constexpr (std::is_integral_v<Score>) {
      chain.emplace<Chain<Quantiser<Score>>>(valuations, *backend, tables, context,
                                             scorings<Score>());
    } else {
      chain.emplace<Chain<Verbatim>>(valuations, *backend, tables, context,
                                     [](int) { return Verbatim(); });
    }
    context.plan(demand.steps);
  }

  template <class Scoring>
  [[nodiscard]] bool uses() const {
    return std::holds_alternative<Chain<Scoring>>(chain);
  }

  template <class Scoring>
  bool walk(std::optional<int> absent, Incumbents& incumbents) {
    return ChainWalk(std::get<Chain<Scoring>>(chain), absent, incumbents).run();
  }

  Valuations valuations;
  AuctionDuals duals;
  double span;
  DpDemand demand;
  /// Of its entry in a checkpoint.
  std::string name;
  Context& context;
  StackedTables stack;
  std::shared_ptr<Backend> backend;
  std::variant<std::monostate, Chain<Short>, Chain<Long>, Chain<Verbatim>> chain;
};

BidderDp::BidderDp(Valuations valuations, AuctionDuals duals, double gap, bool absences,
                   Digest sought, const BackendOpener& open, Context& context) {
  const std::string name = entry_of(valuations, absences, sought);
  chains_ = std::make_unique<Chains>(std::move(valuations), std::move(duals), gap, absences, name,
                                     open, context);
  if (std::optional<Reader> saved = context.checkpoint.recall(name)) {
    (*saved)(chains_->duals, chains_->span);
    const int bits = saved->take<int>();
    if (bits == 16) chains_->use<std::int16_t>(kDpPurpose);
    if (bits == 32) chains_->use<std::int32_t>(kDpPurpose);
    return;
  }
  if (gap > kLargestValue) return;
  if (chains_->valuations.bidders() <= kMostShortBidders &&
      chains_->backend->starts_short(chains_->demand.scores, context.ranks(),
                                     [this] { return chains_->short_scores_pass_trial(); })) {
    chains_->use<std::int16_t>(kDpPurpose);
  } else {
    chains_->use<std::int32_t>(kDpPurpose);
  }
}

BidderDp::~BidderDp() = default;

bool BidderDp::is_begun(const Valuations& valuations, bool absences, Digest sought,
                        const Checkpoint& checkpoint) {
  return checkpoint.has(entry_of(valuations, absences, sought));
}

void BidderDp::improve(std::optional<int> absent, Incumbents& incumbents) {
  Chains& chains = *chains_;
  if (chains.uses<Short>()) {
    if (chains.walk<Short>(absent, incumbents)) return;
    chains.use<std::int32_t>("ranking near-ties in 32 bits");
  }
  if (chains.uses<Long>() && chains.walk<Long>(absent, incumbents)) return;
  if (!chains.uses<Verbatim>()) chains.use<double>("ranking near-ties in double precision");
  chains.walk<Verbatim>(absent, incumbents);
}

}  // namespace coalix::detail
