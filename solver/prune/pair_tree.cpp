// A branch has some agents in the coalition, some out and the rest undecided. Its surplus, which is
// value less price, can rise by at most the sum over the undecided of the positive part of
//
//   what the agent would add now + half of its positive weights to other undecided agents.
//
// Branches are explored a few at a time for a fixed number of nodes, and the bar falls only between
// such rounds. So the result does not depend on the threads, even among ties.
#include "prune/pair_tree.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace coalix::detail {
namespace {

constexpr std::size_t kBranchesPerRound = 128;
constexpr int kNodesPerTurn = 1000;

constexpr double kSecondsPerNodeAndAgent = 4e-9;
constexpr double kSecondsPerRound = 5e-5;

struct Branch {
  Mask members = 0;
  Mask undecided = 0;
};

/// One turn on one branch.
class Descent {
 public:
  /// Coalitions with no more surplus than `needed` are not wanted.
  Descent(const PairMatrix& matrix, const Prices& prices, double needed)
      : matrix_(matrix), prices_(prices), needed_(needed) {}

  void explore(Branch branch) {
    PairNode node{branch, 0, matrix_.gains(branch.members, prices_), {}};
    const AgentAmounts alone = matrix_.gains(0, prices_);
    for (int a = 0; a < matrix_.agents; ++a) {
      if (contains(branch.members, a)) node.surplus += (alone[a] + node.gains[a]) / 2;
      if (!contains(branch.undecided, a)) continue;
      for (int b = 0; b < matrix_.agents; ++b) node.hopes[b] += matrix_.half_attractions[a][b];
    }
    descend(node);
  }

  std::vector<Mask> found;
  std::vector<Branch> unexplored;
  int nodes = 0;

 private:
  struct PairNode : Branch {
    double surplus;
    AgentAmounts gains;
    AgentAmounts hopes;
  };

  void decide(PairNode& node, int agent) const {
    node.undecided ^= bit(agent);
    for (int a = 0; a < matrix_.agents; ++a) node.hopes[a] -= matrix_.half_attractions[agent][a];
  }

  /// Leaves out the agents who can no longer join within the rules. Returns whether the members can
  /// still grow into a coalition that obeys them.
  bool obey_rules(PairNode& node) const {
    const Rules& rules = matrix_.rules;
    Mask possible = node.members | node.undecided;
    if (rules.connected && node.members != 0) {
      possible = rules.reach(node.members & -node.members, possible);
    }
    for (Mask rest = possible & rules.constrained; rest != 0; rest &= rest - 1) {
      if ((rules.partners[lowest_agent(rest)] & ~possible) != 0) possible ^= rest & -rest;
    }
    for (int i = 0; i < rules.quotas; ++i) {
      const int room = rules.ranges[i].most - size_of(node.members & rules.counted[i]);
      if (room <= 0) possible &= ~(node.undecided & rules.counted[i]);
      if (size_of(possible & rules.counted[i]) < rules.ranges[i].least) return false;
    }
    for (Mask rest = node.undecided & ~possible; rest != 0; rest &= rest - 1) {
      decide(node, lowest_agent(rest));
    }
    return (node.members & ~possible) == 0 && size_of(possible) >= rules.min_size;
  }

  /// Leaves out the agents who would sink the branch. Returns the most promising of the others, or
  /// −1 if nothing wanted is left.
  int choose(PairNode& node) const {
    const int room = matrix_.max_size - size_of(node.members);
    while (room > 0 && obey_rules(node) && node.undecided != 0) {
      const Mask before = node.undecided;
      int best = lowest_agent(before);
      double most = kForbidden;
      double rise = 0;
      for (Mask rest = before; rest != 0; rest &= rest - 1) {
        const int a = lowest_agent(rest);
        const double promise = node.gains[a] + node.hopes[a];
        rise += std::max(0.0, promise);
        best = promise > most ? a : best;
        most = std::max(most, promise);
      }
      const double spare = node.surplus + std::min(rise, room * std::max(0.0, most)) - needed_;
      if (!(spare > 0)) break;
      for (Mask rest = before; rest != 0; rest &= rest - 1) {
        const int a = lowest_agent(rest);
        if (!(node.gains[a] + node.hopes[a] > -spare)) decide(node, a);
      }
      if (before == node.undecided) return best;
    }
    return -1;
  }

  void descend(PairNode& node) {
    for (; nodes < kNodesPerTurn; ++nodes) {
      const int agent = choose(node);
      if (agent < 0) return;
      decide(node, agent);
      PairNode with = node;
      with.members |= bit(agent);
      with.surplus += node.gains[agent];
      for (int a = 0; a < matrix_.agents; ++a) with.gains[a] += matrix_.pairs[agent][a];
      if (with.surplus > needed_ && matrix_.rules.allow(with.members)) {
        found.push_back(with.members);
      }
      ++nodes;
      descend(with);
    }
    unexplored.push_back(node);
  }

  const PairMatrix& matrix_;
  const Prices& prices_;
  double needed_;
};

/// Keeps the best candidates, and returns the least loss of the others.
double trim(std::vector<Candidate>& candidates, std::size_t capacity) {
  if (candidates.size() <= capacity) return kInfinity;
  std::ranges::nth_element(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(capacity),
                           {}, &Candidate::loss);
  const double loss = candidates[capacity].loss;
  candidates.resize(capacity);
  return loss;
}

}  // namespace

Shortlist price_pairs(const PairMatrix& matrix, const Source& source, Sense sense,
                      const PricingRequest& request, int threads, Context& context) {
  // A bound and a value are each sums of n sums of n terms. Where either is near the bar, the sizes
  // of the terms add up to no more than twice the positive ones and the bar.
  const auto doubt = [&](double bar) {
    const double magnitude = 2 * (matrix.magnitude + request.prices.magnitude());
    return 6 * matrix.agents * 0x1p-53 * (magnitude + (std::isfinite(bar) ? std::abs(bar) : 0));
  };
  double bar = *std::ranges::max_element(std::span(request.ceilings).subspan(1, matrix.max_size));
  bar += 3 * doubt(bar);

  Shortlist shortlist;
  std::vector<Candidate>& candidates = shortlist.candidates;
  std::vector<Branch> open{{0, first_agents(matrix.agents)}};
  while (!open.empty()) {
    const std::size_t count = std::min(open.size(), kBranchesPerRound);
    std::vector descents(count, Descent(matrix, request.prices, doubt(bar) - bar));
    std::vector<std::vector<Candidate>> found(count);
    parallel_for(count, threads, [&](std::uint64_t i) {
      descents[i].explore(open[open.size() - count + i]);
      for (const Mask coalition : descents[i].found) {
        const double value = source.value(coalition, sense);
        const double loss = loss_of(request.prices.of(coalition), value);
        if (loss <= request.ceilings[size_of(coalition)]) {
          found[i].push_back({coalition, value, loss});
        }
      }
    });
    open.resize(open.size() - count);
    double nodes = 0;
    for (std::size_t i = 0; i < count; ++i) {
      open.insert(open.end(), descents[i].unexplored.rbegin(), descents[i].unexplored.rend());
      candidates.insert(candidates.end(), found[i].begin(), found[i].end());
      nodes += descents[i].nodes + matrix.agents / 4.0 +
               4.0 * static_cast<double>(descents[i].found.size());
    }
    if (4 * candidates.size() > 5 * request.capacity || open.empty()) {
      bar = std::min(bar, trim(candidates, request.capacity));
    }
    context.spend({.parallel = kSecondsPerNodeAndAgent * nodes * matrix.agents});
    context.spend({kSecondsPerRound});
  }

  std::ranges::sort(candidates, CandidateOrder{first_agents(matrix.agents)});
  shortlist.cutoffs = for_every_size(kInfinity);
  for (int size = matrix.rules.min_size; size <= matrix.max_size; ++size) {
    shortlist.cutoffs[size] = std::min(request.ceilings[size], bar - 2 * doubt(bar));
  }
  return shortlist;
}

}  // namespace coalix::detail
