// Column generation. HiGHS sees the few bids that its duals call for, and only their items. Its
// answer is then mended until no loss is negative, so the bound holds whatever it says.
#include "auction/quote.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lp/quiet_highs.hpp"
#include "model/prices.hpp"

namespace coalix::detail {
namespace {

/// What HiGHS sees as the largest gain. Its tolerance is then 2^-39 of that.
constexpr double kLargestGain = 0x1p16;
constexpr double kGainTolerance = 1e-7;

/// For each item that is no tie.
constexpr std::size_t kBidsPerRound = 2;
constexpr int kMostRounds = 100;

constexpr double kSecondsPerRun = 3e-4;
constexpr double kSecondsPerIteration = 1.6e-5;
constexpr double kSecondsPerMember = 1.5e-9;

std::vector<std::size_t> in_order(std::vector<std::pair<double, std::size_t>> ranked) {
  std::ranges::sort(ranked);
  const auto order = ranked | std::views::values;
  return {order.begin(), order.end()};
}

/// Takes fractions of some bids, and at most the whole of each item, for the most gain over leaving
/// the items idle. Its duals are the items' premiums over their idle values.
class Restricted {
 public:
  explicit Restricted(const Packing& packing)
      : packing_(packing), constraint_of_(packing.items(), -1) {
    highs_->setOptionValue("solver", "simplex");
    highs_->setOptionValue("simplex_strategy", kSimplexStrategyPrimal);
    highs_->setOptionValue("simplex_scale_strategy", kSimplexScaleStrategyOff);
    highs_->setOptionValue("simplex_iteration_limit", 100 * (packing.bits() + 1));
  }

  /// Adds the bids, and solves from the last basis. Returns false if HiGHS gives up.
  bool solve_with(std::span<const std::size_t> bids, std::span<const double> gains,
                  Context& context) {
    const HighsInt known = highs_->getNumRow();
    HighsInt count = known;
    std::vector<HighsInt> starts;
    std::vector<HighsInt> constraints;
    std::vector<double> costs;
    for (const std::size_t j : bids) {
      bids_.push_back(j);
      starts.push_back(static_cast<HighsInt>(constraints.size()));
      costs.push_back(-gains[j]);
      for (const int item : packing_.component.rows[j].members) {
        if (constraint_of_[item] < 0) constraint_of_[item] = count++;
        constraints.push_back(constraint_of_[item]);
      }
    }
    const auto all = [&](double x) { return std::vector(constraints.size(), x); };
    highs_->addRows(count - known, all(-kHighsInf).data(), all(1).data(), 0, nullptr, nullptr,
                    nullptr);
    highs_->addCols(static_cast<HighsInt>(bids.size()), costs.data(), all(0).data(),
                    all(kHighsInf).data(), static_cast<HighsInt>(constraints.size()), starts.data(),
                    constraints.data(), all(1).data());
    const bool solved =
        highs_.run([&] { context.advance_blindly(); }) == HighsModelStatus::kOptimal;
    context.owe(
        {kSecondsPerRun + kSecondsPerIteration * highs_->getInfo().simplex_iteration_count});
    return solved;
  }

  [[nodiscard]] double premium(int item) const {
    const HighsInt i = constraint_of_[item];
    return i < 0 ? 0 : std::clamp(-highs_->getSolution().row_dual[i], 0.0, kLargestGain);
  }

  /// Those with the largest amounts first.
  [[nodiscard]] std::vector<std::size_t> bids() const {
    std::vector<std::pair<double, std::size_t>> ranked;
    ranked.reserve(bids_.size());
    const HighsSolution& found = highs_->getSolution();
    for (std::size_t i = 0; i < bids_.size(); ++i) {
      ranked.emplace_back(found.col_dual[i] - found.col_value[i], bids_[i]);
    }
    return in_order(std::move(ranked));
  }

 private:
  const Packing& packing_;
  QuietHighs highs_;
  std::vector<HighsInt> constraint_of_;
  std::vector<std::size_t> bids_;
};

/// Takes from `waiting` the bids that gain most beyond the premiums, for each member.
std::vector<std::size_t> admit(const Packing& packing, std::vector<double>& waiting,
                               std::span<const double> premiums, double least) {
  std::vector<std::pair<double, std::size_t>> wanted;
  for (const std::size_t j : packing.bids()) {
    if (waiting[j] <= 0) continue;
    const std::span<const int> members = packing.component.rows[j].members;
    double excess = waiting[j];
    for (const int item : members) excess -= premiums[item];
    if (excess > least) wanted.emplace_back(-excess / static_cast<double>(members.size()), j);
  }
  const std::size_t count = std::min(wanted.size(), kBidsPerRound * (packing.bits() + 1));
  std::ranges::partial_sort(wanted, wanted.begin() + static_cast<std::ptrdiff_t>(count));
  std::vector<std::size_t> bids(count);
  for (std::size_t i = 0; i < count; ++i) waiting[bids[i] = wanted[i].second] = 0;
  return bids;
}

/// Puts the prices on a grid on which their sums are exact, and raises them to cover every row.
/// The first round finds how large they have to be, which sets the grid of the second.
void mend(const Packing& packing, Quote& quote) {
  for (int round = 0; round < 2; ++round) {
    double total = 0;
    for (const double price : quote.prices) total += price;
    const double grid = power_of_two_above(total) * 0x1p-52;
    const auto up = [&](double x) { return x > total ? x : x - std::remainder(x, grid); };
    for (double& price : quote.prices) price = up(price);
    for (const Row row : packing.component.rows.all()) {
      for (double loss = 0; (loss = quote.loss(row)) < 0;) {
        double& price = quote.prices[row.members.back()];
        price = std::max(next_above(price), price + std::max(grid, up(-loss)));
      }
    }
  }
  for (const double price : quote.prices) quote.total += price;
}

/// The bids that gain anything, those that come nearest to their prices first.
std::vector<std::size_t> fillers(const Packing& packing, const Quote& quote,
                                 std::span<const double> gains) {
  std::vector<std::pair<double, std::size_t>> ranked;
  for (const std::size_t j : packing.bids()) {
    if (gains[j] > 0) ranked.emplace_back(quote.loss(packing.component.rows[j]) / gains[j], j);
  }
  return in_order(std::move(ranked));
}

}  // namespace

Quote quote_prices(const Packing& packing, std::span<const double> guess, Context& context) {
  const Rows& rows = packing.component.rows;
  Quote quote{std::vector<double>(packing.items())};
  for (int item = 0; item < packing.items(); ++item) quote.prices[item] = packing.idle_value(item);
  std::vector<double> gains(rows.size());
  for (const std::size_t j : packing.bids()) gains[j] = std::max(0.0, -quote.loss(rows[j]));
  const double largest = std::max(std::ranges::max(gains), 0x1p-1022);
  for (double& gain : gains) gain = gain / largest * kLargestGain;

  std::vector<double> premiums(packing.items());
  for (std::size_t item = 0; item < guess.size(); ++item) {
    premiums[item] = std::max(0.0, guess[item] - quote.prices[item]) / largest * kLargestGain;
  }
  std::vector<double> waiting = gains;
  std::vector<std::size_t> bids = admit(packing, waiting, premiums, -kInfinity);
  std::ranges::fill(premiums, 0);
  Restricted program(packing);
  std::vector<std::size_t> favourites;
  for (int round = 0; round < kMostRounds && !bids.empty(); ++round) {
    if (!program.solve_with(bids, gains, context)) break;
    favourites = program.bids();
    for (int item = 0; item < packing.items(); ++item) premiums[item] = program.premium(item);
    bids = admit(packing, waiting, premiums, kGainTolerance);
    context.owe({kSecondsPerMember * static_cast<double>(rows.members())});
    context.advance_blindly();
  }
  for (int item = 0; item < packing.items(); ++item) {
    quote.prices[item] += premiums[item] / kLargestGain * largest;
  }
  mend(packing, quote);
  std::ranges::copy(fillers(packing, quote, gains), std::back_inserter(favourites));
  quote.rounded = packing.choose(std::move(favourites));
  return quote;
}

}  // namespace coalix::detail
