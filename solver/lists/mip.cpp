// Price, drop the rows that lose more than the gap, and let HiGHS choose among the rest.
//
// HiGHS sees losses, in a unit that fits the gap, so the size of the values does not matter. If a
// better partition shrinks the gap, it is asked again in a finer unit. If the gap stays too wide
// for its precision, we branch and price again until it is not.
#include "lists/mip.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "model/prices.hpp"

namespace coalix::detail {
namespace {

/// HiGHS sees no cost above this, so that its rounding stays below its tolerances.
constexpr double kDearest = 0x1p24;

/// It is trusted to tell apart costs that differ by this, which is 15 times its widest tolerance.
constexpr double kResolution = 0x1p-16;

/// The first trial has this many rows for each agent, and each trial has more by this factor.
constexpr std::size_t kFirstRowsPerAgent = 4;
constexpr std::size_t kWidening = 4;
constexpr std::size_t kFewRows = 500;

/// The rows that HiGHS gets to see.
struct Shortlist {
  /// In increasing order.
  std::vector<std::size_t> rows;
  double largest_loss = 0;
  /// If any rows within the gap were left out, the least that one of them loses.
  std::optional<double> reach = {};

  /// Where a partition's rows are. Empty unless all are here.
  [[nodiscard]] std::vector<int> places_of(const Choice& choice) const {
    std::vector<int> places;
    for (const std::size_t j : choice.rows) {
      const auto place = std::ranges::lower_bound(rows, j);
      if (place == rows.end() || *place != j) return {};
      places.push_back(static_cast<int>(place - rows.begin()));
    }
    return places;
  }
};

/// The rows that lose no more than the gap, or the best `count` if there are many more.
Shortlist shortlist(const Relaxation& node, double gap, std::size_t count) {
  std::vector<std::pair<double, std::size_t>> within;
  for (std::size_t i = 0; i < node.rows.size(); ++i) {
    if (node.losses[i] <= gap) within.emplace_back(node.losses[i], node.rows[i]);
  }
  Shortlist list;
  if (within.size() / 2 > count) {
    std::ranges::nth_element(within, within.begin() + static_cast<std::ptrdiff_t>(count));
    list.reach = within[count].first;
    within.resize(count);
  }
  for (const auto& [loss, row] : within) {
    list.rows.push_back(row);
    list.largest_loss = std::max(list.largest_loss, loss);
  }
  std::ranges::sort(list.rows);
  return list;
}

/// As many rows as there are agents, those that lose least, and singletons to fill the holes.
Shortlist favourites(const Component& component, const Relaxation& node, double gap) {
  std::vector<double> losses = node.losses;
  const auto last =
      losses.begin() + std::min<std::ptrdiff_t>(component.size(), std::ssize(losses) - 1);
  std::ranges::nth_element(losses, last);
  Shortlist list{.rows = {}, .reach = *last};
  for (std::size_t i = 0; i < node.rows.size(); ++i) {
    const bool fills = component.rows[node.rows[i]].members.size() == 1 && node.losses[i] <= gap;
    if (node.losses[i] >= *last && node.amounts[i] == 0 && !fills) continue;
    list.rows.push_back(node.rows[i]);
    list.largest_loss = std::max(list.largest_loss, node.losses[i]);
  }
  std::ranges::sort(list.rows);
  return list;
}

/// An odd number of agents cannot all be in pairs, and likewise for other sizes. HiGHS does not
/// see that, so it is told wherever the linear program pretends otherwise.
std::vector<Cut> remainder_cuts(const Component& component, const Relaxation& node,
                                const Shortlist& list) {
  std::vector<Cut> cuts;
  for (const int divisor : {2, 3, 4, 5, 6, 7, 8}) {
    if (component.size() % divisor == 0) continue;
    const auto is_odd = [&](std::size_t j) {
      return component.rows[j].members.size() % divisor != 0;
    };
    double taken = 0;
    for (std::size_t i = 0; i < node.rows.size(); ++i) {
      if (is_odd(node.rows[i])) taken += node.amounts[i];
    }
    if (taken > 0.99) continue;
    Cut& cut = cuts.emplace_back(Cut{.columns = {}, .least = 1});
    for (std::size_t i = 0; i < list.rows.size(); ++i) {
      if (is_odd(list.rows[i])) cut.columns.push_back(static_cast<int>(i));
    }
  }
  return cuts;
}

/// The nearest prices in whole steps. They keep costs whole, which HiGHS notices and prunes by.
Tariff in_steps(Tariff tariff, double step) {
  const auto round = [&](Sum& price) {
    Sum whole;
    for (const double part : {price.rounded(), price.remainder()}) {
      whole += part - std::remainder(part, step);
    }
    price = whole;
  };
  std::ranges::for_each(tariff.of_agent, round);
  round(tariff.per_coalition);
  return tariff;
}

/// Finds the best partition that the standing lacks, and appends it there.
class Hunt {
 public:
  Hunt(const Problem& problem, Context& context, Standing& standing)
      : problem_(problem), context_(context), standing_(standing), rank_(standing.best.size()) {}

  /// Returns whether there is one.
  bool run(const Relaxation& root) {
    if (rank_ == 0) lower_bound_to(root.bound.rounded() + root.error);
    if (!settle(root, true)) branch(root);
    return has_best();
  }

 private:
  [[nodiscard]] bool has_best() const { return standing_.best.size() > rank_; }
  [[nodiscard]] std::span<const Choice> excluded() const { return {standing_.best.data(), rank_}; }

  /// No better partition of the node's rows loses more than this.
  [[nodiscard]] double gap(const Relaxation& node) const {
    if (!has_best()) return kInfinity;
    const double lead = (node.bound - value_).rounded();
    return lead + 0x1p-50 * std::abs(lead) + node.error;
  }

  [[nodiscard]] double margin(const Relaxation& node) const {
    return problem_.margin(has_best() ? magnitude_ : node.magnitude);
  }

  [[nodiscard]] bool is_exact(const Relaxation& node) const {
    return margin(node) < problem_.step();
  }

  /// The unit for costs up to `span`. One finer than this would only show HiGHS rounding noise.
  [[nodiscard]] double unit_for(const Relaxation& node, double span) const {
    const double finest = is_exact(node) ? problem_.step() / 2 : margin(node) / kResolution / 2;
    return power_of_two_above(std::max(finest, span / kDearest));
  }

  /// Whether HiGHS, working in this unit, can prove the best partition optimal.
  [[nodiscard]] bool is_fine_enough(const Relaxation& node, double unit) const {
    const double blur = kResolution * std::max(unit, gap(node) / kDearest) + node.error;
    if (is_exact(node)) return blur <= problem_.step() / 2;
    return blur <= 2 * margin(node) + std::min(0x1p-38 * gap(node), 0x1p-37 * magnitude_);
  }

  void lower_bound_to(double scaled) {
    double bound = next_above(problem_.unscaled(next_above(scaled)));
    if (problem_.step() > 0) bound = std::floor(bound);
    standing_.bound = std::min(standing_.bound, bound);
  }

  /// Keeps a partition if it is the best so far. Returns whether it is allowed at all.
  bool offer(const std::optional<Choice>& choice) {
    if (!choice || (problem_.count && !problem_.count->holds(choice->rows.size()))) return false;
    if (std::ranges::count(excluded(), choice->rows, &Choice::rows) > 0) return false;
    Sum value;
    double magnitude = 0;
    for (const std::size_t j : choice->rows) {
      value += problem_.value(j);
      magnitude += std::abs(problem_.value(j));
    }
    if (has_best() && value <= value_) return true;
    value_ = value;
    magnitude_ = magnitude;
    standing_.best.resize(rank_ + 1);
    standing_.best.back() = *choice;
    return true;
  }

  /// Rounds the linear program's solution, and fills the holes with the rows that lose least.
  void offer_rounded(const Relaxation& node) {
    std::vector<std::size_t> order(node.rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](std::size_t i) { return std::pair(-node.amounts[i], node.losses[i]); });
    for (std::size_t& i : order) i = node.rows[i];
    offer(choose_greedily(problem_.component, order));
  }

  /// HiGHS is far quicker once it has a good partition, so it first gets a try at a few rows.
  void scout(const Relaxation& node) {
    const Shortlist list = favourites(problem_.component, node, gap(node));
    if (3 * list.rows.size() > 2 * shortlist(node, gap(node), node.rows.size()).rows.size()) return;
    ask_highs(node, list, unit_for(node, std::min(list.largest_loss, gap(node))), false);
  }

  /// Returns whether the node is now known to hold no better partition.
  bool settle(const Relaxation& node, bool is_root) {
    offer_rounded(node);
    if (is_root && rank_ == 0 && has_best() && gap(node) > margin(node)) scout(node);
    std::size_t count = kFewRows + kFirstRowsPerAgent * problem_.component.size();
    for (; gap(node) > margin(node); count = std::min(count * kWidening, node.rows.size())) {
      // The root is worth a try in any case, for the partition that it yields.
      if (!is_root && has_best() && !is_fine_enough(node, unit_for(node, gap(node)))) return false;
      const Shortlist list = shortlist(node, gap(node), count);
      const double dearest =
          std::max(list.largest_loss, std::abs(node.tariff.per_coalition.rounded()));
      const double unit = unit_for(node, std::min(dearest, gap(node)));
      const bool finished = ask_highs(node, list, unit, is_root && rank_ == 0);
      if (list.reach && (!finished || gap(node) >= *list.reach)) continue;
      if (!has_best() || is_fine_enough(node, unit)) return true;
      if (unit_for(node, gap(node)) >= unit) return gap(node) <= margin(node);
    }
    return true;
  }

  /// Offers HiGHS's best partition of the shortlist. Returns whether it finished, which it always
  /// does if the shortlist is complete. If `bounds_all`, the node holds every partition.
  bool ask_highs(const Relaxation& node, const Shortlist& list, double unit, bool bounds_all) {
    const Tariff tariff = is_exact(node) ? in_steps(node.tariff, problem_.step()) : node.tariff;
    // Only the count's column can be dearer, and a partition that takes it is no better anyway.
    const double cap = 2 * (kDearest * unit + problem_.step() * problem_.component.size());
    const Program program = program_of(problem_, tariff, list.rows, unit, cap, 1);
    const MipSolution solution = solve_mip(program, request_for(node, list, program), context_);

    std::vector<std::size_t> taken;
    for (std::size_t i = 0; i < std::min(list.rows.size(), solution.amounts.size()); ++i) {
      if (solution.amounts[i] > 0.5) taken.push_back(list.rows[i]);
    }
    const bool valid = offer(choice_of(problem_.component, std::move(taken)));
    if (bounds_all && std::isfinite(solution.least_cost)) {
      const double cost =
          solution.least_cost - kResolution - 0x1p-30 * std::abs(solution.least_cost);
      Sum listed = tariff.total(problem_);
      listed += -cost * unit;
      Sum unlisted = node.bound;
      unlisted += -list.reach.value_or(kInfinity) * (1 - 0x1p-50);
      const double known = has_best() ? value_.rounded() : -kInfinity;
      lower_bound_to(std::max({listed.rounded(), unlisted.rounded(), known}) + node.error);
    }
    context_.poll();
    if (solution.verdict == Verdict::unfinished ? !list.reach
                                                : solution.verdict == Verdict::solved && !valid) {
      throw std::runtime_error("HiGHS failed on a list of coalitions");
    }
    return solution.verdict != Verdict::unfinished;
  }

  [[nodiscard]] MipRequest request_for(const Relaxation& node, const Shortlist& list,
                                       const Program& program) const {
    MipRequest request{remainder_cuts(problem_.component, node, list), {}, list.reach.has_value()};
    for (const Choice& choice : excluded()) {
      std::vector<int> places = list.places_of(choice);
      const auto count = static_cast<double>(places.size());
      if (count > 0) request.cuts.push_back({.columns = std::move(places), .most = count - 1});
    }
    const auto places = has_best() ? list.places_of(standing_.best.back()) : std::vector<int>();
    if (places.empty()) return request;
    request.start.resize(program.columns().size());
    for (const int place : places) request.start[place] = 1;
    if (problem_.count) {
      request.start.back() =
          std::abs(program.demands().back() - static_cast<double>(places.size()));
    }
    return request;
  }

  /// Of the rows that have a rival, the one whose value is largest in size: among those that the
  /// linear program takes in part, if there are any.
  [[nodiscard]] std::optional<std::size_t> contested_row(const Relaxation& node) const {
    const Rows& rows = problem_.component.rows;
    std::vector<int> options(problem_.component.size());
    for (const std::size_t j : node.rows) {
      for (const int agent : rows[j].members) ++options[agent];
    }
    std::optional<std::size_t> row;
    std::pair<bool, double> strongest(false, -1);
    for (std::size_t i = 0; i < node.rows.size(); ++i) {
      const std::size_t j = node.rows[i];
      const std::pair claim(std::abs(node.amounts[i] - 0.5) < 0.499, std::abs(problem_.value(j)));
      if (claim > strongest &&
          std::ranges::any_of(rows[j].members, [&](int agent) { return options[agent] > 1; })) {
        strongest = claim;
        row = j;
      }
    }
    return row;
  }

  /// Takes a row and goes deeper, then drops it and goes on.
  void branch(Relaxation node) {
    const Rows& rows = problem_.component.rows;
    while (const std::optional<std::size_t> row = contested_row(node)) {
      std::vector<std::size_t> with = shortlist(node, gap(node), node.rows.size()).rows;
      std::vector<std::size_t> without = with;
      std::erase(without, *row);
      std::erase_if(with, [&](std::size_t j) {
        return j != *row && std::ranges::any_of(rows[j].members, [&](int agent) {
                 return std::ranges::binary_search(rows[*row].members, agent);
               });
      });
      std::optional<Relaxation> next = relax(problem_, std::move(with), context_);
      if (next && !settle(*next, false)) branch(*std::move(next));
      next = relax(problem_, std::move(without), context_);
      if (!next || settle(*next, false)) return;
      node = *std::move(next);
    }
  }

  const Problem& problem_;
  Context& context_;
  Standing& standing_;
  std::size_t rank_;
  /// The sum of the best partition's scaled values, and of their sizes.
  Sum value_;
  double magnitude_ = 0;
};

}  // namespace

void solve_by_mip(const Component& component, std::size_t top, std::optional<CountRange> count,
                  Context& context, Standing& standing) {
  const Problem problem(component, count);
  std::vector<std::size_t> rows(component.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::optional<Relaxation> root = relax(problem, std::move(rows), context);
  if (!root) return;
  if (!count) {
    standing.prices.clear();
    for (const Sum price : root->tariff.of_agent) {
      standing.prices.push_back(next_above(problem.unscaled(price.rounded() + root->error)));
    }
  }
  while (standing.best.size() < top && Hunt(problem, context, standing).run(*root)) {
    // A later partition can lead an earlier one by rounding.
    std::ranges::stable_sort(standing.best, std::greater(), &Choice::value);
    standing.bound = standing.best.front().value.rounded();
  }
}

}  // namespace coalix::detail
