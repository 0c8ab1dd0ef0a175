#include "sparse/relaxation.hpp"

#include <algorithm>
#include <numeric>

#include "lp/column_generation.hpp"
#include "sparse/first_look.hpp"

namespace coalix::detail {
namespace {

/// The largest value is brought to 2 to this power, which leaves room for any sum of prices.
constexpr int kTopExponent = 940;

/// A price that is more times the largest value comes of another problem, and is no help.
constexpr double kDearestGuess = 0x1p20;

/// The greatest cost that the linear program is shown, where those that matter are about 1.
constexpr double kDearestRelaxed = 1e6;

/// What it sees as the largest gain, when it starts from nothing. Its tolerance is 2^-39 of that.
constexpr double kLargestGain = 0x1p16;

constexpr int kMostRefinements = 12;

/// A search has few rows that matter, however many bidders there are, and small masters suit it.
constexpr std::size_t kRoughColumnsPerRow = 2;
constexpr int kRoughRows = 128;
constexpr double kSecondsPerMember = 1.5e-9;

class Refinement {
 public:
  Refinement(const ScaledProblem& problem, Subproblem part, const RelaxSettings& settings)
      : problem_(problem),
        settings_(settings),
        node_{std::move(part), Duals({}, {})},
        is_packing_(std::ranges::all_of(
            node_.rows, [](const Row& row) { return row.least == 0 && row.spare >= 0; })) {
    node_.amounts.resize(node_.columns.size());
    node_.activities.resize(node_.rows.size());
  }

  std::optional<Relaxation> run(Context& context) && {
    if (!count_columns()) return std::nullopt;
    double unit = start();
    for (int round = 0; round < kMostRefinements; ++round) {
      const LpSolution solution = solve(unit, is_packing_ && round == 0, context);
      if (solution.status == LpStatus::infeasible) return std::nullopt;
      const bool has_fit = !is_packing_ || round > 0;
      if (solution.status == LpStatus::solved && has_fit && room() <= negligible()) break;
      std::vector<Sum> prices = node_.duals.prices();
      for (std::size_t i = 0; i < solution.duals.size(); ++i) {
        prices[i] += -unit * solution.duals[i];
      }
      fit(std::move(prices));
      unit = room();
      if (solution.status != LpStatus::solved || unit <= negligible()) break;
    }
    return std::move(node_);
  }

  Relaxation at(std::vector<Sum> prices, std::vector<double> amounts) && {
    count_columns();
    for (Sum& price : prices) {
      if (!(std::abs(price.rounded()) <= std::ldexp(kDearestGuess, kTopExponent))) price = Sum();
    }
    fit(std::move(prices));
    if (!amounts.empty()) node_.amounts = std::move(amounts);
    for (const std::size_t j : node_.columns) {
      for (std::size_t k = 0; const int row : column(j).members) {
        node_.activities[row] += node_.amounts[j] * column(j).count(k++);
      }
    }
    measure();
    return std::move(node_);
  }

 private:
  [[nodiscard]] Column column(std::size_t j) const { return problem_.original.columns[j]; }

  /// Returns whether each row that needs a column has one.
  bool count_columns() {
    std::vector<std::size_t> counts(node_.rows.size());
    for (const std::size_t j : node_.columns) {
      for (const int row : column(j).members) ++counts[row];
      widest_ = std::max(widest_, column(j).members.size());
    }
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] == 0 && node_.rows[i].least > 0) return false;
    }
    const double mean =
        std::reduce(counts.begin(), counts.end(), 0.0) / static_cast<double>(counts.size());
    busy_rows_ = std::ranges::count_if(counts, [&](double count) { return count >= mean / 2; });
    return true;
  }

  /// A packing starts from taking nothing, which the linear program can improve on at once. Any
  /// other starts from prices that fit. Returns the unit for the first round.
  double start() {
    std::vector<Sum> prices(node_.rows.size());
    if (!is_packing_) {
      fit(std::move(prices));
      return typical_loss();
    }
    std::ranges::transform(node_.rows, prices.begin(),
                           [](const Row& row) { return Sum(row.spare); });
    reprice(std::move(prices));
    double gain = problem_.margin(0);
    for (const double loss : node_.losses) gain = std::max(gain, -loss);
    return gain / kLargestGain;
  }

  void reprice(std::vector<Sum> prices) {
    node_.duals = Duals(std::move(prices), node_.rows);
    node_.losses.resize(node_.columns.size());
    std::ranges::transform(node_.columns, node_.losses.begin(),
                           [this](std::size_t j) { return node_.duals.loss(problem_, j); });
  }

  /// Moves each single row's price as far down, or as little up, as covers its share of every
  /// column, and its spare value.
  void fit(std::vector<Sum> prices) {
    std::vector<double> raises(prices.size(), -kInfinity);
    for (std::size_t i = 0; i < prices.size(); ++i) {
      if (node_.rows[i].least == 0) prices[i] = std::max(prices[i], Sum(node_.rows[i].spare));
    }
    reprice(prices);
    const auto is_single = [this](int row) { return node_.rows[row].is_single(); };
    for (std::size_t k = 0; const std::size_t j : node_.columns) {
      const std::span<const int> members = column(j).members;
      const double share =
          -node_.losses[k++] / static_cast<double>(std::ranges::count_if(members, is_single));
      for (const int i : members) {
        raises[i] = std::max(raises[i], share + 0x1p-50 * std::abs(share));
      }
    }
    double size = node_.duals.size;
    for (int i = 0; i < std::ssize(prices); ++i) {
      if (!is_single(i)) continue;
      const Sum least(node_.rows[i].least == 0 ? node_.rows[i].spare : -kInfinity);
      prices[i] = raises[i] > -kInfinity ? std::max(prices[i] += raises[i], least) : least;
    }
    reprice(std::move(prices));
    size += node_.duals.size;
    node_.error = 0x1p-103 * size * static_cast<double>(node_.rows.size() * (widest_ + 4));
  }

  /// A loss that is typical of the best columns, which penalties on the rest do not sway.
  [[nodiscard]] double typical_loss() const {
    const double least = problem_.margin(std::abs(node_.duals.total.rounded()));
    std::vector<double> losses;
    std::ranges::copy_if(node_.losses, std::back_inserter(losses),
                         [&](double loss) { return loss > least; });
    if (losses.empty()) return least;
    const auto typical = losses.begin() + std::min(std::ssize(node_.rows), std::ssize(losses) / 2);
    std::ranges::nth_element(losses, typical);
    return *typical;
  }

  /// A row with no premium is an inequality, which the master need not hold until it is used.
  LpSolution solve(double unit, bool from_nothing, Context& context) {
    const Duals& duals = node_.duals;
    std::vector<Interval> constraints;
    std::vector<int> slack_rows;
    for (int i = 0; const Row& row : node_.rows) {
      const double end = duals.favoured(i, row);
      const bool is_free = duals.premium(i) == 0 || !row.has_slack();
      constraints.push_back(is_free
                                ? Interval{row.least > 0 ? row.least : -kInfinity, 1.0 * row.most}
                                : Interval{end, end});
      if (!is_free) slack_rows.push_back(i);
      ++i;
    }
    LinearProgram program(std::move(constraints));
    program.reserve_like(problem_.original.columns);
    const auto cost = [&](double loss) { return std::min(loss / unit, kDearestRelaxed); };
    for (std::size_t k = 0; const std::size_t j : node_.columns) {
      // A limit on the amount would take a share of the duals.
      program.add({cost(node_.losses[k++])}, column(j).members, column(j).counts);
    }
    for (const int i : slack_rows) {
      const Row& row = node_.rows[i];
      add_slack(program, duals, i, row, cost(std::abs(duals.premium(i))),
                row.least > 0 ? row.most - row.least : kInfinity);
    }
    std::vector<double> guess(from_nothing ? node_.rows.size() : 0);
    for (std::size_t i = 0; i < std::min(guess.size(), settings_.guess.size()); ++i) {
      guess[i] = std::min(0.0, node_.rows[i].spare - problem_.scaled(settings_.guess[i])) / unit;
    }
    LpSolution solution = generate_columns(program, generation(from_nothing, guess), context);
    if (solution.status != LpStatus::solved) return solution;

    node_.amounts = solution.amounts(program.size());
    node_.activities = solution.activities;
    for (std::size_t j = node_.columns.size(); const int i : slack_rows) {
      node_.activities[i] =
          duals.favoured(i, node_.rows[i]) - program.variable(j).sign * node_.amounts[j];
      ++j;
    }
    node_.amounts.resize(node_.columns.size());
    measure();
    return solution;
  }

  [[nodiscard]] GenerationSettings generation(bool from_nothing,
                                              std::span<const double> guess) const {
    GenerationSettings settings = GenerationSettings::ample(node_.rows.size());
    if (settings_.is_rough && from_nothing) {
      settings.first = settings.per_round =
          kRoughColumnsPerRow * (std::min(busy_rows_, kRoughRows) + 1);
    }
    settings.guess = guess;
    settings.starts_feasible = from_nothing && settings_.is_rough;
    settings.seconds_per_pass =
        kSecondsPerMember * static_cast<double>(problem_.original.columns.members());
    return settings;
  }

  void measure() {
    node_.magnitude = 0;
    for (std::size_t k = 0; const std::size_t j : node_.columns) {
      node_.magnitude += node_.amounts[k++] * std::abs(problem_.value(j));
    }
    for (std::size_t i = 0; const Row& row : node_.rows) {
      const double unused = row.most - node_.activities[i++];
      if (row.has_slack()) node_.magnitude += std::abs(row.spare * unused);
    }
  }

  /// What the linear program's solution loses. No prices lower the bound by more.
  [[nodiscard]] double room() const {
    double room =
        std::inner_product(node_.amounts.begin(), node_.amounts.end(), node_.losses.begin(), 0.0);
    for (int i = 0; const Row& row : node_.rows) {
      const double missed = node_.duals.favoured(i, row) - node_.activities[i];
      if (row.has_slack()) room += node_.duals.premium(i) * missed;
      ++i;
    }
    return room;
  }

  [[nodiscard]] double negligible() const {
    const double finest = problem_.margin(node_.magnitude) / 16 + node_.error;
    return settings_.is_rough && problem_.step() == 0 ? std::max(finest, 0x1p-34 * node_.magnitude)
                                                      : finest;
  }

  const ScaledProblem& problem_;
  const RelaxSettings& settings_;
  Relaxation node_;
  bool is_packing_;
  std::size_t widest_ = 0;
  int busy_rows_ = 0;
};

/// The prices as doubles in the problem's own unit, with no noise for a premium. Where that leaves
/// a column short, its dearest row makes up for it.
std::vector<double> plain_prices(const ScaledProblem& problem, const Relaxation& root) {
  const double noise = 0x1p-50 * root.magnitude / static_cast<double>(root.rows.size());
  std::vector<double> prices;
  for (int i = 0; const Row& row : problem.original.rows) {
    const bool is_spare = row.has_slack() && std::abs(root.duals.premium(i)) <= noise;
    prices.push_back(is_spare ? row.spare : problem.unscaled(root.duals.prices()[i].rounded()));
    ++i;
  }
  const double doubt = 0x1p-48 * (root.duals.size + root.magnitude) + problem.scaled(0x1p-1060);
  for (std::size_t k = 0; const std::size_t j : root.columns) {
    if (root.losses[k++] > doubt) continue;
    const Column column = problem.original.columns[j];
    Sum lack(column.value);
    for (std::size_t m = 0; const int row : column.members) {
      lack -= Sum(prices[row]).times(column.count(m++));
    }
    if (lack.rounded() <= 0) continue;
    double& dearest =
        prices[std::ranges::max(column.members, {}, [&](int row) { return prices[row]; })];
    dearest = (lack += dearest).rounded_up();
  }
  return prices;
}

}  // namespace

ScaledProblem::ScaledProblem(const SetProblem& problem) : original(problem) {
  for (const Column column : problem.columns.all()) values_.push_back(column.value);
  for (const Row& row : problem.rows) values_.push_back(row.spare);
  double largest = 0;
  for (const double value : values_) largest = std::max(largest, std::abs(value));
  exponent_ = largest > 0 ? kTopExponent - std::ilogb(largest) : 0;
  step_ = problem.is_whole() ? scaled(1.0) : 0;
  for (double& value : values_) {
    value = scaled(value);
    if (value != 0) smallest_ = std::min(smallest_, std::abs(value));
  }
}

double ScaledProblem::gain(std::size_t column) const {
  const Column own = original.columns[column];
  Sum gain(value(column));
  for (std::size_t k = 0; const int row : own.members) {
    const double spare = values_[original.columns.size() + row];
    if (spare != 0) gain -= Sum(spare).times(own.count(k));
    ++k;
  }
  return gain.rounded();
}

Subproblem ScaledProblem::whole() const {
  Subproblem all{original.rows, std::vector<std::size_t>(original.columns.size())};
  for (Row& row : all.rows) row.spare = scaled(row.spare);
  std::iota(all.columns.begin(), all.columns.end(), 0);
  return all;
}

Duals::Duals(std::vector<Sum> prices, std::span<const Row> rows) : prices_(std::move(prices)) {
  for (int i = 0; const Row& row : rows) {
    premiums_.push_back((prices_[i] - Sum(row.spare)).rounded());
    const int end = favoured(i, row);
    total += prices_[i].times(end);
    if (end < row.most) total += Sum(row.spare).times(row.most - end);
    size += std::abs(prices_[i++].rounded()) * row.most + std::abs(row.spare) * (row.most - end);
  }
  const double grid = power_of_two_above(size) * 0x1p-52;
  for (const Sum price : prices_) {
    const double coarse = std::rint(price.rounded() / grid) * grid;
    split_.emplace_back(coarse, (price - Sum(coarse)).rounded());
  }
}

double Duals::loss(const ScaledProblem& problem, std::size_t column) const {
  const Column own = problem.original.columns[column];
  double coarse = 0;
  double fine = 0;
  for (std::size_t k = 0; k < own.members.size(); ++k) {
    coarse += own.count(k) * split_[own.members[k]].first;
    fine += own.count(k) * split_[own.members[k]].second;
  }
  return (coarse - problem.value(column)) + fine;
}

double Relaxation::gap_to(Sum value) const {
  const double lead = (duals.total - value).rounded();
  return lead * (lead > 0 ? 1 + 0x1p-50 : 1 - 0x1p-50) + error;
}

double Relaxation::columns_taken() const { return std::reduce(amounts.begin(), amounts.end()); }

std::vector<std::size_t> Relaxation::within(double gap) const {
  std::vector<std::size_t> kept;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (losses[k] <= gap) kept.push_back(columns[k]);
  }
  return kept;
}

void add_slack(LinearProgram& program, const Duals& duals, int row, const Row& limits, double cost,
               double most) {
  const double sign = duals.favoured(row, limits) == limits.most ? 1 : -1;
  program.add({.cost = cost, .most = most, .sign = sign, .seed = true}, {&row, 1});
}

std::optional<Relaxation> relax(const ScaledProblem& problem, Subproblem part,
                                const RelaxSettings& settings, Context& context) {
  return Refinement(problem, std::move(part), settings).run(context);
}

Relaxation relax_at(const ScaledProblem& problem, std::vector<Sum> prices,
                    std::vector<double> amounts) {
  return Refinement(problem, problem.whole(), {}).at(std::move(prices), std::move(amounts));
}

double bound_ratio(const ScaledProblem& problem, const Relaxation& root, Sum value) {
  Sum unused;
  for (const Row& row : root.rows) unused += Sum(row.spare).times(row.most);
  const double gain = (problem.scaled(value) - unused).rounded();
  return gain > 0 ? (root.duals.total - unused).rounded() / gain : kInfinity;
}

std::optional<Solution> round_off(const ScaledProblem& problem, const Relaxation& relaxation) {
  const SetProblem& original = problem.original;
  RowUsage sure(original);  // of what cannot fail to be taken, which spares most of the sorting
  for (std::size_t k = 0; const std::size_t j : relaxation.columns) {
    if (relaxation.amounts[k++] > 0.501) sure.add(original.columns[j]);
  }
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t k = 0; const std::size_t j : relaxation.columns) {
    const double loss = std::max(0.0, relaxation.losses[k]);
    const double amount = relaxation.amounts[k++];
    if (amount > 0) {
      ranked.emplace_back(-amount, j);
    } else if (sure.has_room_for(original.columns[j])) {
      ranked.emplace_back(loss / (std::abs(problem.value(j)) + loss + 0x1p-1000), j);
    }
  }
  std::ranges::sort(ranked);
  const auto order = ranked | std::views::values;
  return choose_greedily(original, std::vector(order.begin(), order.end()));
}

void learn_from(const ScaledProblem& problem, const Relaxation& root, Incumbents& incumbents) {
  if (auto rounded = round_off(problem, root)) incumbents.offer(*std::move(rounded));
  incumbents.bound_by(problem.unscaled_above(root.duals.total.rounded() + root.error));
  incumbents.prices = plain_prices(problem, root);
}

}  // namespace coalix::detail
