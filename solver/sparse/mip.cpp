#include "sparse/mip.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "sparse/mip_model.hpp"

namespace coalix::detail {
namespace {

/// It is trusted to tell apart costs that differ by this, which is 15 times its widest tolerance.
constexpr double kResolution = 0x1p-16;

constexpr double kDearestPlain = kDearest / 64;

/// The first trial has this many columns for each row, and each trial has more by this factor.
constexpr std::size_t kFirstColumnsPerRow = 4;
constexpr std::size_t kWidening = 4;
constexpr std::size_t kFewColumns = 500;

/// Finds the best solution that is not among some excluded ones.
class MipSearch {
 public:
  using Chosen = std::vector<std::size_t>;

  MipSearch(const ScaledProblem& problem, std::span<const Chosen> excluded, Context& context,
            Incumbents& incumbents)
      : problem_(problem), excluded_(excluded), context_(context), incumbents_(incumbents) {
    for (const Solution& solution : std::vector(incumbents.ranked())) offer(solution);
  }

  std::optional<Chosen> run(const Relaxation& root) && {
    if (!settle(root, true)) branch(root);
    return std::move(best_);
  }

 private:
  /// No better solution of the node's columns loses more than this.
  [[nodiscard]] double gap(const Relaxation& node) const {
    if (!best_) return kInfinity;
    const double lead = (node.duals.total - value_).rounded();
    return lead + 0x1p-50 * std::abs(lead) + node.error;
  }

  [[nodiscard]] double margin(const Relaxation& node) const {
    return problem_.margin(best_ ? magnitude_ : node.magnitude);
  }

  [[nodiscard]] bool is_exact(const Relaxation& node) const {
    return (best_ ? magnitude_ : node.magnitude) * 0x1p-53 < problem_.step();
  }

  /// The unit for costs up to `span`. One finer than this would only show HiGHS rounding noise.
  [[nodiscard]] double unit_for(const Relaxation& node, double span) const {
    const double finest = is_exact(node) ? problem_.step() / 2 : margin(node) / kResolution / 2;
    return power_of_two_above(std::max(finest, span / kDearest));
  }

  /// The same for a restriction, and the slacks that come with it.
  [[nodiscard]] double unit_for(const Relaxation& node, const Restriction& kept) const {
    double dearest = kept.largest_loss;
    for (int i = 0; const Row& row : node.rows) {
      if (row.has_slack()) dearest = std::max(dearest, std::abs(node.duals.premium(i)));
      ++i;
    }
    return unit_for(node, std::min(dearest, gap(node)));
  }

  /// Whether HiGHS, working in this unit, can prove the best solution optimal.
  [[nodiscard]] bool is_fine_enough(const Relaxation& node, double unit) const {
    const double blur = kResolution * std::max(unit, gap(node) / kDearest) + node.error;
    if (is_exact(node)) return blur <= problem_.step() / 2;
    return blur <= 2 * margin(node) + std::min(0x1p-38 * gap(node), 0x1p-37 * magnitude_);
  }

  /// Keeps a solution if it is the best so far. Returns whether it is allowed at all.
  bool offer(const std::optional<Solution>& solution) {
    if (!solution) return false;
    Chosen chosen;
    for (const Part& part : solution->parts) chosen.push_back(problem_.original.index_of(part.id));
    std::ranges::sort(chosen);
    if (std::ranges::count(excluded_, chosen) > 0) return false;
    incumbents_.offer(*solution);
    Sum value = problem_.scaled(solution->spare);
    double magnitude = std::abs(value.rounded());
    for (const std::size_t j : chosen) {
      value += problem_.value(j);
      magnitude += std::abs(problem_.value(j));
    }
    if (best_ && value <= value_) return true;
    best_ = std::move(chosen);
    value_ = value;
    magnitude_ = magnitude;
    return true;
  }

  /// HiGHS is far quicker once it has a good solution, so it first gets a try at a few columns.
  void try_few_columns(const Relaxation& node) {
    const Restriction few = least_losing(node);
    const std::size_t all = restrict_to(node, gap(node), node.columns.size()).columns.size();
    const std::size_t slacks = std::ranges::count_if(node.rows, &Row::has_slack);
    if (3 * (few.columns.size() + slacks) <= 2 * (all + slacks)) {
      ask_highs(node, few, unit_for(node, few), false);
    }
  }

  /// Returns whether the node is now known to hold no better solution.
  bool settle(const Relaxation& node, bool is_root) {
    offer(round_off(problem_, node));
    const bool bounds_all = is_root && excluded_.empty();
    if (bounds_all && best_ && gap(node) > margin(node) && !node.columns.empty()) {
      try_few_columns(node);
    }
    std::size_t count = kFewColumns + kFirstColumnsPerRow * node.rows.size();
    for (; gap(node) > margin(node); count = std::min(count * kWidening, node.columns.size())) {
      // The root is worth a try in any case, for the solution that it yields.
      if (!is_root && best_ && !is_fine_enough(node, unit_for(node, gap(node)))) return false;
      const Restriction kept = restrict_to(node, gap(node), count);
      const double unit = unit_for(node, kept);
      const bool finished = ask_highs(node, kept, unit, bounds_all);
      if (kept.reach && (!finished || gap(node) >= *kept.reach)) continue;
      if (!best_ || is_fine_enough(node, unit)) return true;
      if (unit_for(node, gap(node)) >= unit) return gap(node) <= margin(node);
    }
    return true;
  }

  [[nodiscard]] std::optional<Solution> solution_of(const Restriction& kept,
                                                    std::span<const double> amounts) const {
    Chosen taken;
    for (std::size_t k = 0; k < std::min(kept.columns.size(), amounts.size()); ++k) {
      if (amounts[k] > 0.5) taken.push_back(kept.columns[k]);
    }
    return problem_.original.solution_of(taken);
  }

  /// From a bound on the solutions within a restriction of the root.
  void bound_by(const Relaxation& root, const Restriction& kept, Sum listed) {
    const Sum unlisted = root.duals.total - Sum(kept.reach.value_or(kInfinity) * (1 - 0x1p-50));
    incumbents_.bound_by(
        problem_.unscaled_above(std::max(listed, unlisted).rounded() + root.error));
  }

  /// HiGHS's cuts for rows of several units need inequalities. Those take the values as they are,
  /// which must then be no larger than losses may be.
  [[nodiscard]] bool suits_plain_model(const Relaxation& node, const Restriction& kept,
                                       double unit) const {
    const auto is_modest = [&](std::size_t j) {
      return std::abs(problem_.gain(j)) <= kDearestPlain * unit;
    };
    return problem_.original.has_units() && excluded_.empty() && is_exact(node) &&
           std::ranges::all_of(kept.columns, is_modest);
  }

  /// Offers HiGHS's best solution within the restriction. Returns whether it finished, which it
  /// always does if that is complete. If `bounds_all`, the node holds every solution.
  bool ask_highs(const Relaxation& node, const Restriction& kept, double unit, bool bounds_all) {
    const bool is_plain = suits_plain_model(node, kept, unit);
    Duals duals = is_exact(node) ? in_steps(node, problem_.step()) : node.duals;
    if (is_plain) duals = at_spare_values(node);
    IntegerModel model(problem_, node, kept, duals, unit, gap(node), is_plain);
    for (const Chosen& chosen : excluded_) model.exclude(chosen);
    if (best_) model.start_from(*best_);
    model.request.trial = kept.reach.has_value();
    const auto learn = [&](const MipNews& news) {
      if (bounds_all && std::isfinite(news.least_cost)) {
        const double cost = news.least_cost - kResolution - 0x1p-30 * std::abs(news.least_cost);
        bound_by(node, kept, duals.total - Sum(cost * unit));
      }
      return !news.amounts.empty() && offer(solution_of(kept, news.amounts));
    };
    model.request.listener = learn;
    const MipSolution found = solve_mip(model.program, model.request, context_);
    const bool valid = learn({found.amounts, found.least_cost});
    context_.poll();
    if (found.status == LpStatus::unfinished ? !kept.reach
                                             : found.status == LpStatus::solved && !valid) {
      throw std::runtime_error("HiGHS failed on an integer program");
    }
    return found.status != LpStatus::unfinished;
  }

  /// Of the columns that have a rival, the one whose value is largest in size: among those that the
  /// linear program takes in part, if there are any.
  [[nodiscard]] std::optional<std::size_t> contested_column(const Relaxation& node) const {
    const Columns& columns = problem_.original.columns;
    std::vector<int> options(node.rows.size());
    for (const std::size_t j : node.columns) {
      for (const int row : columns[j].members) ++options[row];
    }
    const auto is_open = [&](int row) {
      return node.rows[row].is_single() && (options[row] > 1 || node.rows[row].has_slack());
    };
    std::optional<std::size_t> contested;
    std::pair<bool, double> strongest(false, -1);
    for (std::size_t k = 0; const std::size_t j : node.columns) {
      const std::pair claim(std::abs(node.amounts[k++] - 0.5) < 0.499, std::abs(problem_.value(j)));
      if (claim > strongest && std::ranges::any_of(columns[j].members, is_open)) {
        strongest = claim;
        contested = j;
      }
    }
    return contested;
  }

  /// Takes a column and goes deeper, then drops it and goes on.
  void branch(Relaxation node) {
    const Columns& columns = problem_.original.columns;
    while (const std::optional<std::size_t> column = contested_column(node)) {
      Subproblem with{node.rows, restrict_to(node, gap(node), node.columns.size()).columns};
      Subproblem without = with;
      std::erase(without.columns, *column);
      const auto is_taken = [&, taken = columns[*column].members](int row) {
        return node.rows[row].is_single() && std::ranges::binary_search(taken, row);
      };
      std::erase_if(with.columns, [&](std::size_t j) {
        return j != *column && std::ranges::any_of(columns[j].members, is_taken);
      });
      for (const int row : columns[*column].members) {
        if (is_taken(row)) with.rows[row] = {};
      }
      std::optional<Relaxation> next = relax(problem_, std::move(with), {}, context_);
      if (next && !settle(*next, false)) branch(*std::move(next));
      next = relax(problem_, std::move(without), {}, context_);
      if (!next || settle(*next, false)) return;
      node = *std::move(next);
    }
  }

  const ScaledProblem& problem_;
  std::span<const Chosen> excluded_;
  Context& context_;
  Incumbents& incumbents_;
  std::optional<Chosen> best_;
  /// The sum of its scaled values, and of their sizes.
  Sum value_;
  double magnitude_ = 0;
};

}  // namespace

void solve_by_mip(const SetProblem& problem, Context& context, Incumbents& incumbents) {
  const ScaledProblem scaled(problem);
  const std::optional<Relaxation> root = relax(scaled, scaled.whole(), {}, context);
  if (!root) return;
  learn_from(scaled, *root, incumbents);
  solve_by_mip(scaled, *root, context, incumbents);
}

void solve_by_mip(const ScaledProblem& problem, const Relaxation& root, Context& context,
                  Incumbents& incumbents) {
  for (std::vector<MipSearch::Chosen> proved; proved.size() < incumbents.top();) {
    std::optional<MipSearch::Chosen> next =
        MipSearch(problem, proved, context, incumbents).run(root);
    if (!next) return;
    proved.push_back(*std::move(next));
    if (!incumbents.empty()) incumbents.bound_by(incumbents.best().value().rounded());
  }
}

}  // namespace coalix::detail
