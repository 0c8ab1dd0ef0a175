#include "prune/master.hpp"

#include <algorithm>
#include <cmath>

namespace coalix::detail {
namespace {

/// How much of an agent may be left uncovered, or covered twice, for nothing. That charges the
/// duals so much for each unit by which they move.
constexpr double kInertia = 1e-4;

constexpr int kMostIterationsPerAgent = 100;

constexpr double kSecondsPerRun = 4e-4;
constexpr double kSecondsPerIteration = 1.6e-5;

/// Columns in the form that HiGHS takes them.
class Batch {
 public:
  void add(Mask coalition, std::optional<int> further_row, double sign, double loss, double most) {
    starts_.push_back(static_cast<HighsInt>(rows_.size()));
    for (; coalition != 0; coalition &= coalition - 1) rows_.push_back(lowest_agent(coalition));
    if (further_row) rows_.push_back(*further_row);
    entries_.resize(rows_.size(), sign);
    losses_.push_back(loss);
    most_.push_back(most);
  }

  void add_to(const QuietHighs& highs) const {
    const std::vector<double> least(losses_.size(), 0);
    highs->addCols(static_cast<HighsInt>(losses_.size()), losses_.data(), least.data(),
                   most_.data(), static_cast<HighsInt>(rows_.size()), starts_.data(), rows_.data(),
                   entries_.data());
  }

 private:
  std::vector<HighsInt> starts_;
  std::vector<HighsInt> rows_;
  std::vector<double> entries_;
  std::vector<double> losses_;
  std::vector<double> most_;
};

}  // namespace

Master::Master(int agents, double box, CountRange count, double fee)
    : agents_(agents), box_(box), counts_(count.binds(agents)) {
  highs_->setOptionValue("solver", "simplex");
  highs_->setOptionValue("simplex_strategy", kSimplexStrategyPrimal);
  highs_->setOptionValue("simplex_scale_strategy", kSimplexScaleStrategyOff);
  highs_->setOptionValue("simplex_iteration_limit", kMostIterationsPerAgent * agents);
  const std::vector<double> ones(agents, 1);
  highs_->addRows(agents, ones.data(), ones.data(), 0, nullptr, nullptr, nullptr);
  Batch artificial;
  for (int agent = 0; agent < agents; ++agent) {
    for (const double sign : {1, -1}) {
      artificial.add(bit(agent), {}, sign, box, kHighsInf);
      artificial.add(bit(agent), {}, sign, 0, kInertia);
    }
  }
  if (counts_) {
    const double most = std::min(count.most, agents);
    highs_->addRow(most, most, 0, nullptr, nullptr);
    artificial.add(0, agents, 1, std::clamp(fee, -2 * box, 2 * box), most - count.least);
    for (const double sign : {1, -1}) artificial.add(0, agents, sign, box, kHighsInf);
  }
  artificial.add_to(highs_);
}

std::optional<Master::Solution> Master::solve_with(std::span<const Column> columns) {
  Batch batch;
  for (const Column& column : columns) {
    batch.add(column.coalition, counts_ ? std::optional(agents_) : std::nullopt, 1, column.loss,
              kHighsInf);
    coalitions_.push_back(column.coalition);
  }
  batch.add_to(highs_);
  if (highs_.run() != HighsModelStatus::kOptimal) return std::nullopt;

  const HighsSolution& found = highs_->getSolution();
  Solution solution;
  std::copy_n(found.row_dual.begin(), agents_, solution.cuts.of_agent.begin());
  if (counts_) solution.fee_cut = found.row_dual.back();
  solution.boxed = std::ranges::any_of(found.row_dual,
                                       [this](double cut) { return std::abs(cut) > 0.999 * box_; });
  const std::size_t artificials = found.col_value.size() - coalitions_.size();
  for (std::size_t i = 0; i < coalitions_.size(); ++i) {
    if (found.col_value[artificials + i] > 0.5) solution.favourites.push_back(coalitions_[i]);
  }
  solution.seconds =
      kSecondsPerRun + kSecondsPerIteration * highs_->getInfo().simplex_iteration_count;
  return solution;
}

}  // namespace coalix::detail
