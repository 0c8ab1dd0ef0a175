#include "sparse/tree/price_form.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coalix::detail {
namespace {

constexpr double kMostUnitsOfColumn = 0x1p20;
constexpr double kMostUnitsOfRow = 0x1p28;

/// For rows that may stay unused, and for rows that must be met exactly, whose prices settle more
/// slowly. Fewer rounds make more nodes, and more make them dearer.
constexpr double kLooseRounds = 24;
constexpr double kExactRounds = 48;

/// The same for the primal weight, as a share of the mean value of an entry.
constexpr double kLooseBalance = 0.35;
constexpr double kExactBalance = 2;

double units_of(const Column& column) {
  if (column.counts.empty()) return static_cast<double>(column.members.size());
  return std::reduce(column.counts.begin(), column.counts.end(), 0.0);
}

}  // namespace

bool PriceForm::holds(const SetProblem& problem) {
  const auto is_light = [](const Column& own) { return units_of(own) <= kMostUnitsOfColumn; };
  const auto all = std::views::iota(std::size_t{0}, problem.columns.size());
  return all.size() <= bit(kColumnBits) && std::ranges::all_of(problem.columns.all(), is_light) &&
         std::ranges::max(problem.demands_of(all)) <= kMostUnitsOfRow;
}

PriceForm::PriceForm(const Aim& aim, const Relaxation& relaxation, std::optional<Sum> cutoff)
    : problem_(aim.problem) {
  const double gap = cutoff ? relaxation.gap_to(*cutoff) : kInfinity;
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < relaxation.columns.size(); ++k) {
    if (relaxation.losses[k] <= gap) places.push_back(k);
  }
  // Loops of one length follow each other, which the CPU predicts.
  std::ranges::stable_sort(places, {}, [&](std::size_t k) {
    return problem_.original.columns[relaxation.columns[k]].members.size();
  });
  for (int i = 0; const Row& row : relaxation.rows) {
    const bool is_fixed = !row.has_slack() || std::abs(relaxation.duals.premium(i)) > gap;
    const int end = relaxation.duals.favoured(i, row);
    rows_.push_back({is_fixed ? end : row.least, is_fixed ? end : row.most, 0});
    base_.push_back(is_fixed ? relaxation.duals.prices()[i] : Sum(row.spare));
    ++i;
  }
  add_columns(relaxation, places);
  set_values(aim, relaxation, cutoff ? gap : 0);
  set_steps();
}

/// Also cuts each row's limits down to what those columns can reach.
void PriceForm::add_columns(const Relaxation& relaxation, std::span<const std::size_t> places) {
  double widest = 4;
  for (const std::size_t k : places) {
    const Column column = problem_.original.columns[indices_.emplace_back(relaxation.columns[k])];
    const int begin = static_cast<int>(members_.size());
    members_.insert(members_.end(), column.members.begin(), column.members.end());
    counts_.insert(counts_.end(), column.counts.begin(), column.counts.end());
    columns_.push_back({begin, static_cast<int>(members_.size()), 0, 0, 0});
    widest = std::max(widest, units_of(column));
  }
  double fullest = 1;
  for (int i = 0; const double demand : problem_.original.demands_of(indices_)) {
    PriceTree::Row& row = rows_[i++];
    row.least = std::min(row.least, static_cast<int>(demand) + 1);
    row.most = std::clamp(static_cast<int>(demand), row.least, row.most);
    fullest = std::max(fullest, demand + 1);
  }
  tree_ = {.columns = columns_,
           .rows = rows_,
           .members = members_,
           .counts = counts_,
           .whole = static_cast<int>(std::clamp(0x1p28 / fullest, 1.0, 0x1p20)),
           .dearest = static_cast<int>(0x1p30 / widest)};
  root.assign(tree_.node_words(), 0);
  for (std::size_t j = 0; const std::size_t k : places) {
    root[j++] = static_cast<int>(std::clamp(relaxation.amounts[k], 0.0, 1.0) * tree_.whole);
  }
}

/// The grid has room for values down to minus `depth`.
void PriceForm::set_values(const Aim& aim, const Relaxation& relaxation, double depth) {
  std::vector<Row> limits = relaxation.rows;
  for (int i = 0; Row& row : limits) {
    if (base_[i] != Sum(row.spare)) row.least = row.most = relaxation.duals.favoured(i, row);
    ++i;
  }
  Duals base(base_, limits);
  for (int i = 0; const Row& row : relaxation.rows) {
    base.total += Sum(row.spare).times(row.most - limits[i++].most);
  }
  std::vector<double> values;
  double largest = 0;
  for (const std::size_t j : indices_) {
    values.push_back(-base.loss(problem_, j));
    largest = std::max({largest, values.back(), std::min(depth, -values.back())});
  }
  grid =
      ValueGrid(aim, base.total, relaxation.error, largest, std::min(0x1p24, tree_.dearest / 4.0));

  for (std::size_t j = 0; j < values.size(); ++j) columns_[j].value = grid.above(values[j]);
  for (int i = 0; i < tree_.row_count(); ++i) {
    const double price = (relaxation.duals.prices()[i] - base_[i]).rounded() / grid.unit();
    root[tree_.first_price() + i] =
        static_cast<int>(std::clamp<double>(price, -tree_.dearest, tree_.dearest));
  }
}

/// Goods may differ in worth by orders of magnitude, so each row has a primal weight of its own.
/// The steps converge whatever those are.
void PriceForm::set_steps() {
  const auto is_exact = [&](int row) { return rows_[row].least == rows_[row].most; };
  const double exact_share = static_cast<double>(std::ranges::count_if(members_, is_exact)) /
                             static_cast<double>(members_.size() + 1);
  rounds_ = static_cast<int>(std::lerp(kLooseRounds, kExactRounds, exact_share));
  const std::vector<double> worths = row_worths();
  std::vector<int> peaks(rows_.size(), 1);
  for (std::size_t e = 0; e < counts_.size(); ++e) {
    peaks[members_[e]] = std::max(peaks[members_[e]], counts_[e]);
  }
  const double balance = std::lerp(kLooseBalance, kExactBalance, exact_share);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    rows_[i].pace = static_cast<float>(balance * worths[i] / peaks[i] / tree_.whole);
  }
  for (PriceTree::Column& column : columns_) {
    double worth = 0;
    double of_exact = 0;
    for (int e = column.begin; e < column.end; ++e) {
      worth += worths[members_[e]];
      of_exact += is_exact(members_[e]) ? worths[members_[e]] : 0;
    }
    column.step = static_cast<float>(tree_.whole / (balance * worth));
    column.weight = static_cast<float>(std::min(std::max(column.value, 1) + of_exact, 0x1p30));
  }
}

/// The mean size of a value for each entry, among the columns of each row.
std::vector<double> PriceForm::row_worths() const {
  std::vector<double> worths(rows_.size());
  std::vector<int> takers(rows_.size());
  for (const PriceTree::Column& column : columns_) {
    const double share = std::abs(1.0 * column.value) / (column.end - column.begin);
    for (int e = column.begin; e < column.end; ++e) {
      worths[members_[e]] += share;
      ++takers[members_[e]];
    }
  }
  for (std::size_t i = 0; i < worths.size(); ++i) {
    worths[i] = 1 + worths[i] / std::max(1, takers[i]);
  }
  return worths;
}

std::vector<std::size_t> PriceForm::taken(std::span<const NodeWord> node) const {
  std::vector<std::size_t> taken;
  for (std::size_t j = 0; j < indices_.size(); ++j) {
    if (node[j] == kTaken) taken.push_back(indices_[j]);
  }
  return taken;
}

int PriceForm::steps(Device /*device*/) const { return rounds_; }

double PriceForm::seconds_per_step() const {
  return 8e-11 * static_cast<double>(members_.size() + 6 * (columns_.size() + rows_.size()));
}

Relaxation PriceForm::relaxation_at(std::span<const NodeWord> node) const {
  std::vector<Sum> prices = base_;
  for (int i = 0; Sum& price : prices) price += node[tree_.first_price() + i++] * grid.unit();
  std::vector<double> amounts(problem_.original.columns.size());
  for (std::size_t j = 0; j < indices_.size(); ++j) {
    amounts[indices_[j]] = std::clamp(1.0 * node[j] / tree_.whole, 0.0, 1.0);
  }
  return relax_at(problem_, std::move(prices), std::move(amounts));
}

}  // namespace coalix::detail
