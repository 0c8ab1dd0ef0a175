#include "prune/clique/tree.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "prune/clique/stars.hpp"

namespace coalix::detail {
namespace {

constexpr int kStepsPerRound = 40;

/// So many make a round take a few tenths of a second.
constexpr std::size_t kMostEntries = 1 << 21;

/// A round tries up to so many stars for each agent, and reads about so many shares.
constexpr int kMostTries = 16;
constexpr double kSharesPerRound = 1e7;

/// A node branches once so many rounds have closed less than this share of its gap. The root's
/// bound is the one that users see, so it is more patient.
constexpr std::size_t kRoundsToStall = 3;
constexpr double kLeastProgress = 0.2;
constexpr std::size_t kRootRoundsToStall = 8;
constexpr double kLeastRootProgress = 0.01;

constexpr double kLeastMerit = 1e-3;

constexpr double kSecondsPerEntry = 2.2e-9;
constexpr double kSecondsPerShare = 4e-9;

}  // namespace

CliqueTree::CliqueTree(const PairProblem& problem, Incumbents& incumbents, Offer offer)
    : problem_(problem),
      incumbents_(incumbents),
      offer_(std::move(offer)),
      decisions_(problem.agents(), problem.rules.max_size),
      relaxation_(problem, decisions_) {
  if (decide_by_rules()) path_.emplace_back();
  const WideRules& rules = problem.rules;
  add_load_rows(std::vector(rules.agents, true), {rules.min_size, rules.max_size});
  for (const auto& [counts, range] : rules.quotas) add_load_rows(counts, range);
  if (rules.count.most < rules.agents) add_count_row(rules.count.most);
}

/// Returns whether they can all be kept.
bool CliqueTree::decide_by_rules() {
  bool can = true;
  const auto decide = [&](int a, int b, PairState state) {
    can = can && decisions_.decide(a, b, state);
  };
  for (const std::vector<int>& partners : groups_of(problem_.rules.together)) {
    for (const int a : partners) decide(a, partners.front(), PairState::together);
  }
  for (const std::vector<int>& rivals : problem_.rules.apart) {
    for (const int a : rivals) {
      for (const int b : rivals) {
        if (a < b) decide(a, b, PairState::apart);
      }
    }
  }
  const Labelling islands = problem_.rules.islands();
  for (int a = 0; a < problem_.agents(); ++a) {
    for (int b = 0; b <= a; ++b) {
      const double weight = problem_.weight(a, b);
      if (weight == kForbidden || islands[a] != islands[b]) {
        decide(a, b, PairState::apart);
      } else {
        floor_ += 2 * std::min(0.0, weight);  // twice, for the rounding
      }
    }
  }
  return can;
}

/// For each agent, a row or two on how many of those who count she is with.
void CliqueTree::add_load_rows(const std::vector<bool>& counts, CountRange range) {
  const int agents = problem_.agents();
  if (relaxation_.entries() + 2 * counts.size() * counts.size() > kMostEntries / 2) return;
  for (int a = 0; a < agents; ++a) {
    std::vector<AgentPair> pairs;
    for (int b = 0; b < agents; ++b) {
      if (b != a && counts[b]) pairs.emplace_back(a, b);
    }
    if (pairs.empty()) continue;
    const int own = counts[a] ? 1 : 0;
    if (range.most - own < std::ssize(pairs)) relaxation_.add_row(pairs, {}, range.most - own, 0);
    if (range.least > own) relaxation_.add_row({}, pairs, own - range.least, 0);
  }
}

/// Of all partitions into so many coalitions, an even one has the fewest pairs.
void CliqueTree::add_count_row(int most) {
  const int agents = problem_.agents();
  if (relaxation_.entries() + static_cast<std::size_t>(agents) * agents > kMostEntries) return;
  std::vector<AgentPair> pairs;
  int fewest = 0;
  for (int a = 0; a < agents; ++a) {
    for (int b = 0; b < a; ++b) pairs.emplace_back(a, b);
    fewest += a / most;
  }
  relaxation_.add_row({}, pairs, -fewest, 0);
}

void CliqueTree::add_cuts(Context& context) {
  const int agents = problem_.agents();
  relaxation_.drop_idle_rows();
  int tries = kMostTries;
  for (const int centre : dice_.order(agents)) {
    if (relaxation_.entries() > kMostEntries) break;
    const auto read = static_cast<double>(add_stars(relaxation_, agents, centre, tries, dice_));
    seconds_ += kSecondsPerShare * read;
    tries = std::clamp(tries + (read * agents > kSharesPerRound + 1.0 * agents * agents ? -1 : 1),
                       1, kMostTries);
    context.advance_blindly();
  }
}

/// A node whose bound is no more than this holds nothing that is wanted.
double CliqueTree::least_wanted() const {
  const std::optional<Sum> cutoff = incumbents_.cutoff();
  if (!cutoff) return -next_above(-floor_);
  return -(Sum() - cutoff->times(problem_.weights.divisor())).rounded_up();
}

/// Returns whether the node is still possible.
bool CliqueTree::decide_by_gap(double gap) {
  for (int a = 0; a < problem_.agents(); ++a) {
    for (int b = 0; b < a; ++b) {
      const double weight = relaxation_.reduced_weight(a, b);
      if (std::abs(weight) <= gap || decisions_.state(a, b) != PairState::open) continue;
      if (!decisions_.decide(a, b, weight > 0 ? PairState::together : PairState::apart)) {
        return false;
      }
    }
  }
  return true;
}

bool CliqueTree::has_stalled(double gap) const {
  const bool is_root = path_.size() == 1;
  const std::size_t rounds = is_root ? kRootRoundsToStall : kRoundsToStall;
  if (history_.size() <= rounds) return false;
  const double progress = history_[history_.size() - 1 - rounds] - history_.back();
  return progress <= gap * (is_root ? kLeastRootProgress : kLeastProgress);
}

double CliqueTree::advance(Context& context) {
  const double start = seconds_;
  add_cuts(context);
  relaxation_.take_steps(kStepsPerRound, context);
  seconds_ += kSecondsPerEntry * kStepsPerRound * static_cast<double>(relaxation_.entries()) +
              kSecondsPerShare * problem_.agents() * (problem_.agents() + 100);

  const double bound = relaxation_.bound();
  double& lowest = path_.back().bound;
  lowest = std::min(lowest, bound);
  history_.push_back(lowest);
  const double wanted = least_wanted();
  if (lowest <= wanted || !decide_by_gap(next_above(bound - wanted))) {
    backtrack();
  } else if (has_stalled(lowest - wanted)) {
    branch();
  }

  // What has been ruled out is worth no more than the incumbents want.
  double open = path_.empty() ? kForbidden : path_.back().bound;
  for (const TreeNode& node : path_) open = std::max(open, node.waiting ? node.bound : kForbidden);
  const std::optional<Sum> last = incumbents_.to_beat();
  incumbents_.bound_by(
      std::max(problem_.weights.divided_up(open), last ? last->rounded() : kForbidden));
  context.advance_blindly();
  return seconds_ - start;
}

/// For each agent: how much of the bound rests on the fractional shares of her group.
std::vector<double> CliqueTree::unrest() const {
  const Labelling groups = decisions_.groups();
  std::vector<double> of_group(groups.size());
  for (int a = 0; a < problem_.agents(); ++a) {
    for (int b = 0; b < problem_.agents(); ++b) {
      const double share = relaxation_.share(a, b);
      of_group[groups[a]] += std::min(share, 1 - share) * relaxation_.charge(a, b);
    }
  }
  const double most = std::ranges::max(of_group);
  std::vector<double> of_agent(groups.size());
  for (std::size_t a = 0; a < groups.size(); ++a) {
    of_agent[a] = kLeastMerit + (most > 0 ? of_group[groups[a]] / most : 0);
  }
  return of_agent;
}

// Once only pairs without weight are open, all partitions below are worth the same.
void CliqueTree::branch() {
  const std::vector<double> stakes = unrest();
  std::optional<Branch> best;
  double most = -1;
  for (int a = 0; a < problem_.agents(); ++a) {
    for (int b = 0; b < a; ++b) {
      if (decisions_.state(a, b) != PairState::open) continue;
      const double share = relaxation_.share(a, b);
      const double doubt = kLeastMerit + std::min(share, 1 - share);
      const double merit = problem_.weight(a, b) != 0 ? stakes[a] * stakes[b] * doubt : 0;
      if (merit <= most) continue;
      most = merit;
      best = {a, b, share > 0.5 ? PairState::together : PairState::apart};
    }
  }
  const bool is_allowed = offer_(decisions_.groups());
  if (!best || (most == 0 && is_allowed && incumbents_.top() == 1)) {
    backtrack();
    return;
  }
  TreeNode& node = path_.back();
  node.mark = decisions_.mark();
  node.waiting = {best->a, best->b,
                  best->state == PairState::apart ? PairState::together : PairState::apart};
  path_.push_back({node.bound});
  history_.clear();
  if (!decisions_.decide(best->a, best->b, best->state)) backtrack();
}

void CliqueTree::backtrack() {
  history_.clear();
  for (path_.pop_back(); !path_.empty(); path_.pop_back()) {
    TreeNode& node = path_.back();
    const std::optional<Branch> next = std::exchange(node.waiting, std::nullopt);
    if (!next || node.bound <= least_wanted()) continue;
    decisions_.undo(node.mark);
    if (!decisions_.decide(next->a, next->b, next->state)) continue;
    path_.push_back({node.bound});
    return;
  }
}

}  // namespace coalix::detail
