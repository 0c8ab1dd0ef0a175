#include "payoffs/excess_program.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "payoffs/terms.hpp"

namespace coalix::detail {
namespace {

/// The greatest cost that the linear program is shown, where those that matter are about 1.
constexpr double kDearest = 1e6;

/// What the program is charged for moving a payoff, where lowering the level as far earns 1 an
/// agent. Without it, payoffs that have room would leap to its far end.
constexpr double kInertia = 1e-3;

/// A move of so many units is such a leap.
constexpr double kLeap = 1e4;

/// A value this many times the partition's size is no fair place to start from.
constexpr double kPenalty = 1e3;

/// A weight below this proves nothing. If it is no rounding, it comes again at the next stage.
constexpr double kLeastWeight = 1e-5;

/// One below this is surely rounding, which a large slack would magnify.
constexpr double kNoWeight = 1e-11;

constexpr int kMostRounds = 40;

Sum paid_to(std::span<const int> members, const std::vector<Sum>& payoffs) {
  return Sum() - excess_of({members}, payoffs);
}

/// A constraint for each agent, and one on the sum of the coalitions' weights. That sum is the
/// number of agents, to keep weights well above HiGHS's tolerance.
LinearProgram program_for(int agents) {
  std::vector<Interval> constraints(agents);
  constraints.push_back({static_cast<double>(agents), static_cast<double>(agents)});
  LinearProgram program(std::move(constraints));
  for (const double sign : {1, 1, -1}) {
    for (int i = 0; i < agents; ++i) program.add({.most = 0, .sign = sign}, std::array{i});
  }
  program.add({.most = 0}, std::array{agents});
  return program;
}

}  // namespace

ExcessProgram::ExcessProgram(Leavers& leavers, std::span<const Coalition> partition,
                             Context& context)
    : leavers_(leavers),
      partition_(partition),
      context_(context),
      agents_(leavers.agents()),
      span_(agents_),
      program_(program_for(agents_)) {
  for (const double fair : fair_shares(partition, leavers.alone(), kPenalty)) {
    payoffs_.emplace_back(fair);
  }
  balance();
  for (const Coalition& coalition : partition) fix(coalition.members);
  fixed_.clear();
}

std::vector<double> ExcessProgram::payoffs() const {
  std::vector<double> payoffs(agents_);
  std::ranges::transform(payoffs_, payoffs.begin(), &Sum::rounded);
  return payoffs;
}

void ExcessProgram::fix(std::span<const int> members) {
  if (!span_.add(members)) return;
  fixed_.push_back({{members.begin(), members.end()}, paid_to(members, payoffs_)});
  for (const double sign : {1, -1}) program_.add({.sign = sign, .seed = true}, members);
}

void ExcessProgram::fix_proved() {
  for (const auto [coalition, variable] : rivals_) {
    if (weights_[variable] > kLeastWeight) fix(leavers_.known()[coalition].members);
  }
  for (int i = 0; i < agents_; ++i) {
    if (weights_[i] > kLeastWeight) fix(std::array{i});
  }
}

/// Takes in the coalitions that are new, and drops those that no longer count.
void ExcessProgram::enrol_known() {
  const Columns& known = leavers_.known();
  std::erase_if(rivals_, [&](const Rival& rival) {
    const bool is_fixed = span_.holds(known[rival.coalition].members);
    if (is_fixed) program_.variable(rival.variable) = {.most = 0};
    return is_fixed;
  });
  for (std::vector<int> rows; enrolled_ < known.size(); ++enrolled_) {
    const std::span<const int> members = known[enrolled_].members;
    if (span_.holds(members)) continue;
    rivals_.push_back({enrolled_, program_.size()});
    rows.assign(members.begin(), members.end());
    rows.push_back(agents_);
    program_.add({.seed = members.size() == 1}, rows);
  }
  for (int i = 0; i < agents_; ++i) {
    const bool is_held = leavers_.alone()[i] > kForbidden && !span_.holds(std::array{i});
    program_.variable(i) = {.most = is_held ? kInfinity : 0, .seed = is_held};
  }
}

bool ExcessProgram::lower() {
  while (!span_.is_whole()) {
    if (!lower_among_known()) {
      if (!seek_floor()) return false;
    } else if (!leavers_.seek(payoffs(), level(), &span_)) {
      return true;
    }
  }
  return false;
}

/// The level has no floor if some transfer among the agents favours every coalition that counts.
/// This finds one that favours each that is known by 1 or more, and returns whether any other is
/// left out. Scaled up so far, the transfer hides the values.
bool ExcessProgram::seek_floor() {
  constexpr double kScale = 1e280;
  if (leavers_.is_list()) return false;
  Columns ones;
  for (const Rival& rival : rivals_) ones.add(leavers_.known()[rival.coalition].members, 1, 0);
  Leavers favoured(agents_, std::move(ones), false);
  std::vector<Coalition> nothing(partition_.begin(), partition_.end());
  for (Coalition& coalition : nothing) coalition.value = 0;
  ExcessProgram transfer(favoured, nothing, context_);
  for (const Fixed& fixed : fixed_) transfer.fix(fixed.members);
  transfer.is_floored_ = true;
  transfer.lower_among_known();
  std::vector<double> payoffs = transfer.payoffs();
  for (double& payoff : payoffs) payoff *= kScale;
  return leavers_.seek(payoffs, -kScale / 2, &span_);
}

bool ExcessProgram::lower_among_known() {
  enrol_known();
  if (rivals_.empty()) return false;
  measure();
  double unit = typical_slack();
  double last_gap = kInfinity;
  for (int round = 0; round < kMostRounds; ++round) {
    LpSolution solution = solve(unit, 0);
    if (solution.status == LpStatus::infeasible) return false;
    if (solution.status == LpStatus::unfinished) {
      // HiGHS can lose its way among very unequal costs, so it starts afresh with milder ones.
      master_.reset();
      unit *= 16;
      continue;
    }
    weights_ = solution.amounts(program_.size());
    std::ranges::replace_if(weights_, [](double weight) { return weight < kNoWeight; }, 0);
    // No payoffs lower the level by more than the slack of the columns with weight.
    const auto gap = [&] {
      return std::inner_product(slacks_.begin(), slacks_.end(), weights_.begin(), 0.0) / agents_;
    };
    if (gap() <= rounding() / 16) return true;
    // A leap loses digits, and leaves passes to find coalitions that are far from mattering.
    const auto leaps = [](double move) { return std::abs(move) > kLeap; };
    if (gap() < std::exchange(last_gap, gap()) / 2 &&
        (!leavers_.is_list() || std::ranges::any_of(solution.duals, leaps))) {
      LpSolution gentle = solve(unit, kInertia);
      if (gentle.status == LpStatus::solved) solution = std::move(gentle);
    }
    for (int i = 0; i < agents_; ++i) payoffs_[i] += -unit * solution.duals[i];
    balance();
    restore_fixed();
    measure();
    unit = gap();
    if (unit <= rounding() / 16) return true;
  }
  throw std::runtime_error("HiGHS failed to find the least core");
}

/// How much she has above what she has alone.
double ExcessProgram::room(int agent) const {
  return (Sum(payoffs_[agent]) += -leavers_.alone()[agent]).rounded();
}

double ExcessProgram::rounding() const {
  double size = 0;
  for (const Sum payoff : payoffs_) size += std::abs(payoff.rounded());
  return 0x1p-52 * size + 0x1p-1060 * agents_;
}

/// Restores the terms. Each coalition shares out equally what it has left or lacks, but takes
/// from nobody more than her room.
void ExcessProgram::balance() {
  std::vector<int> members;
  for (const Coalition& coalition : partition_) {
    Sum left = excess_of({coalition.members, coalition.value}, payoffs_);
    members = coalition.members;
    std::ranges::sort(members, {}, [this](int agent) { return room(agent); });
    for (auto count = static_cast<double>(members.size()); const int agent : members) {
      const Sum before = payoffs_[agent];
      payoffs_[agent] += left.rounded() / count--;
      if (room(agent) < 0) payoffs_[agent] = Sum(leavers_.alone()[agent]);
      left -= payoffs_[agent] - before;
    }
  }
}

/// HiGHS keeps what is fixed only to its tolerance, which in a large unit is much.
void ExcessProgram::restore_fixed() {
  const double tolerance = rounding();
  const auto has_drifted = [&](const Fixed& fixed) {
    return std::abs((fixed.paid - paid_to(fixed.members, payoffs_)).rounded()) > 2 * tolerance;
  };
  if (std::ranges::none_of(fixed_, has_drifted)) return;
  std::vector<HalfSpace> limits;
  for (int i = 0; i < agents_; ++i) {
    if (program_.variable(i).most > 0) limits.push_back({{i}, 1, -room(i)});
  }
  for (int i = 0; const double move : move_into(std::move(limits), payoffs_, tolerance)) {
    payoffs_[i++] += move;
  }
  balance();
}

std::vector<double> ExcessProgram::move_into(std::vector<HalfSpace> spaces,
                                             const std::vector<Sum>& from, double tolerance) const {
  Metric metric{std::vector(agents_, 1.0), std::vector<int>(agents_)};
  for (int block = 0; const Coalition& coalition : partition_) {
    for (const int agent : coalition.members) metric.blocks[agent] = block;
    ++block;
  }
  for (const auto& [members, paid] : fixed_) {
    const double lack = (paid - paid_to(members, from)).rounded();
    for (const double sign : {1, -1}) spaces.push_back({members, sign, sign * lack});
  }
  return nearest_point(metric, spaces, tolerance, context_);
}

void ExcessProgram::measure() {
  std::vector<Sum> excesses;
  excesses.reserve(rivals_.size());
  level_ = Sum(is_floored_ ? 0 : -kInfinity);
  for (const Rival& rival : rivals_) {
    level_ = std::max(
        level_, excesses.emplace_back(excess_of(leavers_.known()[rival.coalition], payoffs_)));
  }
  slacks_.assign(program_.size(), 0);
  for (std::size_t k = 0; const Rival& rival : rivals_) {
    slacks_[rival.variable] = (level_ - excesses[k++]).rounded();
  }
  for (int i = 0; i < agents_; ++i) slacks_[i] = program_.variable(i).most > 0 ? room(i) : 0;
  if (is_floored_) slacks_[std::size_t{3} * agents_] = level();
  context_.poll();
}

/// Of the coalitions that are below the level.
double ExcessProgram::typical_slack() const {
  const double least = rounding();
  std::vector<double> slacks(slacks_.begin() + agents_, slacks_.end());
  std::erase_if(slacks, [&](double slack) { return slack <= least; });
  if (slacks.empty()) return least;
  const auto middle =
      slacks.begin() + std::min<std::ptrdiff_t>(agents_, (std::ssize(slacks) - 1) / 2);
  std::ranges::nth_element(slacks, middle);
  return *middle;
}

LpSolution ExcessProgram::solve(double unit, double inertia) {
  const std::size_t floor = std::size_t{3} * agents_;
  const double most_on_floor = is_floored_ ? kInfinity : 0;
  for (std::size_t j = 0; j < program_.size(); ++j) {
    Variable& variable = program_.variable(j);
    variable.cost = std::min(slacks_[j] / unit, kDearest);
    if (std::cmp_less(j, agents_) || j > floor) continue;
    variable.most = j < floor ? inertia : most_on_floor;
    variable.seed = variable.most > 0;
  }
  const auto rows = static_cast<std::size_t>(agents_);
  if (!master_) {
    master_.emplace(
        program_, GenerationSettings{.first = 50 + 4 * rows, .per_round = 20 + 2 * rows}, context_);
  }
  return master_->solve();
}

}  // namespace coalix::detail
