#include "plan/sets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plan/wide.hpp"
#include "sparse/combinations.hpp"
#include "sparse/first_look.hpp"
#include "sparse/presolve.hpp"
#include "sparse/scarcity_rule.hpp"

namespace coalix::detail {
namespace {

/// The bound of a component that is solved.
constexpr double kProved = -kInfinity;

/// How many solutions of this size fit. The best one is always listed.
std::size_t fitting(std::size_t room, std::size_t size) {
  return std::max<std::size_t>(1, room / std::max<std::size_t>(1, size));
}

}  // namespace

// One more than fits is looked for, to know whether any are left out.
SetSolver::SetSolver(const SetProblem& problem, const SetRequest& request, Planner& planner)
    : request_(request),
      unforced_({.device = planner.wishes.device == Device::cpu ? Device::cpu : Device::automatic},
                planner.context),
      planner_(request.is_widened && planner.wishes.method == Method::dp ? unforced_ : planner),
      components_(problem),
      top_(std::min(request.top, fitting(kMostListed, request.listed_size) + 1)),
      prices_(problem.size(), NAN) {}

void SetSolver::run(const std::function<void(const Solution&)>& take) {
  try {
    solve_all();
  } catch (const NoGpu&) {
    throw;
  } catch (...) {
    while (best_.size() < components_.size()) estimate_next(components_[best_.size()]);
    wind_up();
    list(take);
    throw;
  }
  if (!stuck_rows_.empty()) return;
  is_proved_ = true;
  wind_up();
  list(take);
}

double SetSolver::bound() const {
  return best_.size() < components_.size() ? kInfinity : standing().bound.rounded_up();
}

Incumbents SetSolver::incumbents_for(const SetProblem& component) const {
  Incumbents incumbents(top_, std::min(component.size(), request_.terms));
  incumbents.step = component.is_whole() ? 1 : 0;
  return incumbents;
}

Standing SetSolver::standing_of(std::size_t index) const {
  const Sum value = best_[index].empty() ? Sum(-kInfinity) : best_[index].front().value();
  return {value, std::max(value, Sum(bounds_[index]))};
}

Standing SetSolver::standing() const {
  Standing total = Standing::proved({});
  for (std::size_t index = 0; index < best_.size(); ++index) total = total + standing_of(index);
  return total;
}

// With a gap, each component is first solved only so far, lest one hard proof hold up the others.
// That reaches the gap of the whole unless their values differ in sign.
void SetSolver::solve_all() {
  bool are_all_proved = true;
  bool may_be_held_up = false;
  while (best_.size() < components_.size() && stuck_rows_.empty()) {
    if (are_all_proved) begin(best_.size());
    if (!best_.empty()) planner_.context.poll();
    const SetProblem component = components_[best_.size()];
    if (enumerate_next(component)) continue;
    estimate_next(component);
    if (may_be_held_up && component.size() > kMostSearchBits) scout_last(component);
    may_be_held_up = may_be_held_up || component.size() > kMaxAgents;
    are_all_proved = false;
  }
  if (are_all_proved) return;
  if (const double gap = planner_.context.gap(); gap > 0) {
    solve_open(gap);
    if (stuck_rows_.empty() && standing().stops_at(gap)) throw Stopped(Status::gap_limit);
  }
  solve_open(0);
}

void SetSolver::begin(std::size_t index) {
  planner_.context.begin_part(components_.share_before(index), components_.share_before(index + 1));
}

/// Returns whether the component is small enough for that.
bool SetSolver::enumerate_next(const SetProblem& component) {
  Incumbents incumbents = incumbents_for(component);
  const bool may_enumerate = planner_.is_free() || component.columns.size() <= 1;
  if (!may_enumerate || !enumerate(component, incumbents)) return false;
  if (incumbents.empty() && incumbents.overflowed) throw SumOverflow();
  keep(best_.size(), std::move(incumbents).ranked(), kProved, share_prices(component));
  return true;
}

/// Keeps its share of the start, or the greedy solution if that is better.
void SetSolver::estimate_next(const SetProblem& component) {
  Incumbents incumbents = incumbents_for(component);
  if (!request_.start.empty()) {
    std::vector<std::size_t> chosen;
    for (std::size_t j = 0; j < component.columns.size(); ++j) {
      if (std::ranges::binary_search(request_.start, component.columns[j].id)) chosen.push_back(j);
    }
    incumbents.offer(component.found(chosen));
  }
  estimate(component, incumbents);
  keep(best_.size(), incumbents.ranked(), incumbents.bound(), {});
}

/// Improves on that for a wide component, whose turn may never come.
void SetSolver::scout_last(const SetProblem& component) {
  if (planner_.wishes.method == Method::dp || planner_.wishes.method == Method::mip) return;
  const Presolved presolved(component);
  Incumbents incumbents = incumbents_for(component);
  for (const Solution& known : best_.back()) incumbents.offer(presolved.reduce(known));
  incumbents.bound_by(standing_of(best_.size() - 1).bound.rounded_up());
  scout_wide(presolved.problem, planner_, incumbents);
  keep(best_.size() - 1, presolved.restore(incumbents.ranked(), top_), incumbents.bound(),
       incumbents.prices);
}

/// Solves each component that is not yet proved, while the context watches their sum.
void SetSolver::solve_open(double own_gap) {
  std::vector<std::size_t> open;
  Standing before = Standing::proved({});
  for (std::size_t index = 0; index < best_.size(); ++index) {
    if (bounds_[index] != kProved) open.push_back(index);
    if (bounds_[index] == kProved) before = before + standing_of(index);
  }
  std::vector after(open.size(), Standing::proved({}));
  for (std::size_t k = open.size(); k-- > 1;) after[k - 1] = after[k] + standing_of(open[k]);

  for (std::size_t k = 0; k < open.size() && stuck_rows_.empty(); ++k) {
    const Standing known = standing_of(open[k]);
    const Watch watch(planner_.context, [&](const Standing& inner) {
      return before + known.best_with(inner) + after[k];
    });
    begin(open[k]);
    planner_.context.poll();
    try {
      solve(open[k], own_gap);
    } catch (const Stopped& stop) {
      if (own_gap == 0 || stop.status != Status::gap_limit) throw;
    }
    before = before + standing_of(open[k]);
  }
}

/// Throws Stopped at its own gap too.
void SetSolver::solve(std::size_t index, double own_gap) {
  const SetProblem component = components_[index];
  const Presolved presolved(component);
  Incumbents incumbents = incumbents_for(component);
  const auto offer_known = [&] {
    for (const Solution& known : best_[index]) incumbents.offer(presolved.reduce(known));
    incumbents.bound_by(standing_of(index).bound.rounded_up());
  };
  const Watch watch(planner_.context, [&](const Standing& inner) {
    const Standing own = incumbents.standing(inner);
    if (own.stops_at(own_gap)) throw Stopped(Status::gap_limit);
    return own;
  });
  // A plain solve goes without, since the plan judges a problem by what rounding alone finds.
  if (planner_.context.gap() > 0 || !request_.start.empty()) offer_known();
  try {
    run_method(index, presolved.problem, incumbents);
  } catch (...) {
    offer_known();
    keep(index, presolved.restore(incumbents.ranked(), top_), incumbents.bound(),
         incumbents.prices);
    throw;
  }
  if (incumbents.empty() && incumbents.overflowed) throw SumOverflow();
  keep(index, presolved.restore(incumbents.ranked(), top_), kProved, incumbents.prices);
}

void SetSolver::run_method(std::size_t index, const SetProblem& problem, Incumbents& incumbents) {
  if (problem.columns.size() == 0 && enumerate(problem, incumbents)) {
    incumbents.prices = share_prices(problem);
    return;
  }
  planner_.context.poll();
  std::vector<double> guess;
  int named = 0;
  for (const std::size_t row : components_.rows_of(index)) {
    if (row < request_.guess.size()) guess.push_back(request_.guess[row]);
    if (row < request_.named_rows) ++named;
  }
  const std::string task = fmt::format("{} {} {}", request_.subject, named, request_.rows_noun);
  const bool is_kept = planner_.context.checkpoint.is_open();
  planner_.solve_once(is_kept ? entry_name("sets", problem.rows, problem.columns, top_) : "",
                      incumbents,
                      [&] { solve_component(problem, guess, task, planner_, incumbents); });
}

/// For a component that has been looked at, or the next.
void SetSolver::keep(std::size_t index, std::vector<Solution> best, double bound,
                     std::span<const double> prices) {
  if (index == best_.size()) {
    bounds_.resize(index + 1);
    best_.resize(index + 1);
  }
  const std::span<const std::size_t> rows = components_.rows_of(index);
  if (best.empty() && bound == kProved) stuck_rows_ = rows;
  for (std::size_t k = 0; k < prices.size(); ++k) prices_[rows[k]] = prices[k];
  best_[index] = std::move(best);
  bounds_[index] = bound;
}

void SetSolver::wind_up() {
  if (std::ranges::any_of(prices_, [](double price) { return std::isnan(price); })) prices_.clear();
  // A first look counts as whichever method was allowed.
  if (planner_.record.method != Method::automatic) return;
  const Preferences& wishes = planner_.wishes;
  const Method unforced = wishes.layout != nullptr ? Method::dp : Method::prune;
  planner_.note(wishes.method == Method::automatic ? unforced : wishes.method, Device::cpu);
}

void SetSolver::list(const std::function<void(const Solution&)>& take) {
  Combinations combinations(best_, top_);
  std::size_t size = 0;
  for (std::size_t count = 0; count < top_; ++count) {
    if (count >= fitting(kQuicklyListed, size)) {
      if (!is_proved_) return;
      planner_.context.poll();
    }
    const std::optional<Solution> solution = combinations.next();
    if (!solution) return;
    if (count == 0) {
      size = std::max(request_.listed_size, request_.listed_size_per_part * solution->parts.size());
    }
    if (count == fitting(kMostListed, size)) {
      throw OutOfMemory(
          fmt::format("a result has room for only the best {} of such large {}; lower top", count,
                      request_.noun));
    }
    take(*solution);
  }
}

}  // namespace coalix::detail
