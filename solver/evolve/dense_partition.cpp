#include "evolve/dense_partition.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace coalix::detail {
namespace {

constexpr double kSecondsPerLane = 1e-10;
constexpr double kSecondsPerRuledTarget = 8e-9;
constexpr double kSecondsPerMove = 4e-8;
constexpr std::size_t kCachedPulls = 1 << 20;

}  // namespace

DensePartition::DensePartition(const PairGraph& graph, const Labelling& labels,
                               SearchEffort& effort)
    : graph_(graph),
      rules_(graph.rules()),
      effort_(effort),
      labels_(labels),
      shapes_(graph.shapes()),
      own_(graph.stride(), HUGE_VALF) {
  resize(std::ranges::max(labels) + 1);
  labels_.resize(graph.stride(), -1);
  for (int unit = 0; unit < graph.units(); ++unit) {
    count_in(unit, 1);
  }
  effort_.seconds += 2 * kSecondsPerLane * graph.units() * graph.stride();
  if (rules_.neighbours) agents_ = groups_of(graph.unit_of_agent());
}

PullTable DensePartition::table() {
  return {pulls_.data(), own_.data(), labels_.data(), count(), graph_.stride()};
}

// Under rules a large graph's sweep is cut short, and so begins anywhere.
bool DensePartition::sweep(const Tolerance& tolerance) {
  if (!rules_.limits_shapes()) return sweep_moves(tolerance);
  end_of_sweep_ = effort_.seconds + kLongestSearch / 8;
  const int first = effort_.dice.below(graph_.units());
  bool changed = false;
  for (int i = 0; i < graph_.units() && effort_.seconds < end_of_sweep_; ++i) {
    const int unit = (first + i) % graph_.units();
    changed = try_ruled_move(unit, tolerance) || changed;
    changed = try_swaps(unit, tolerance) || changed;
  }
  return changed;
}

DensePartition::Target DensePartition::best_target(int unit, auto penalty_of) const {
  const int home = labels_[unit];
  Target best;
  if (loads(home)[0] > shapes_.load(unit, 0)) best = {count(), -penalty_of(count())};
  for (int coalition = 0; coalition < count(); ++coalition) {
    const float penalty = coalition != home ? penalty_of(coalition) : HUGE_VALF;
    if (penalty == HUGE_VALF) continue;
    const float gain = pull(coalition, unit) - penalty;
    if (gain > best.gain) best = {coalition, gain};
  }
  best.gain -= own_[unit];
  return best;
}

/// Moves the unit there if that passes.
bool DensePartition::try_target(int unit, Target target, const Tolerance& tolerance) {
  if (!(-target.gain < tolerance.heat * tolerance.noise[unit]) ||
      !stays_connected(unit, target.coalition, kNobody)) {
    return false;
  }
  const int home = labels_[unit];
  move(unit, target.coalition);
  drop_if_empty(home);
  return true;
}

bool DensePartition::sweep_moves(const Tolerance& tolerance) {
  bool changed = false;
  for (int unit = -1; (unit = next_move(table(), unit + 1, tolerance)) < graph_.units();) {
    const Target target = best_target(unit, [](int) { return 0.F; });
    effort_.seconds += 2 * kSecondsPerLane * kPullLanes * count();
    changed = try_target(unit, target, tolerance) || changed;
  }
  effort_.seconds += kSecondsPerLane * (count() + 2) * graph_.stride();
  return changed;
}

int DensePartition::cost_of(int unit, int to, int partner) const {
  return shapes_.cost_of(unit, loads(labels_[unit]), loads(to), partner, count());
}

/// Those that the unit may join without starting another piece.
std::vector<bool> DensePartition::coalitions_beside(int unit) const {
  const auto& neighbours = rules_.neighbours;
  std::vector<bool> beside(count() + 1, !neighbours);
  beside.back() = true;
  if (!neighbours) return beside;
  for (const int agent : agents_[unit]) {
    for (const int other : (*neighbours)[agent]) {
      beside[labels_[graph_.unit_of_agent()[other]]] = true;
    }
  }
  return beside;
}

/// Whether no pieces are added if the unit moves, and its partner takes its place.
bool DensePartition::stays_connected(int unit, int to, int partner) {
  if (agents_.empty()) return true;
  if (partner != kNobody && !coalitions_beside(unit)[to]) return false;
  const int from = labels_[unit];
  const auto excess = [&] {
    std::array<std::vector<int>, 2> members;
    for (int other = 0; other < graph_.units(); ++other) {
      if (labels_[other] != from && labels_[other] != to) continue;
      std::ranges::copy(agents_[other], std::back_inserter(members[labels_[other] == to ? 1 : 0]));
    }
    effort_.seconds += 2e-7 + 1e-9 * graph_.units() +
                       1e-7 * static_cast<double>(members[0].size() + members[1].size());
    for (std::vector<int>& side : members) std::ranges::sort(side);
    return rules_.extra_pieces(members[0]) + rules_.extra_pieces(members[1]);
  };
  labels_[unit] = to;
  if (partner != kNobody) labels_[partner] = from;
  const int after = excess();
  labels_[unit] = from;
  if (partner != kNobody) labels_[partner] = to;
  return after == 0 || after <= excess();
}

bool DensePartition::try_ruled_move(int unit, const Tolerance& tolerance) {
  const int home = labels_[unit];
  const bool may_mend = shapes_.breaches(loads(home)) > 0 || !rules_.count.holds(count());
  // Where all coalitions have the one size that is allowed, only swaps can serve.
  if (!may_mend && rules_.min_size == rules_.max_size) return false;
  const std::vector<bool> beside = coalitions_beside(unit);
  const Target target = best_target(unit, [&](int to) {
    const int cost = beside[to] ? cost_of(unit, to, kNobody) : 1;
    return cost > 0 ? HUGE_VALF : graph_.penalty() * static_cast<float>(cost);
  });
  effort_.seconds +=
      kSecondsPerRuledTarget * (count() + 8) * static_cast<double>(1 + rules_.quotas.size());
  return try_target(unit, target, tolerance);
}

/// Swaps it with each unit from `first` on that passes, at a cost in breaches of up to `most_cost`.
bool DensePartition::swap_with_any(int unit, int first, const Tolerance& tolerance, int most_cost) {
  bool changed = false;
  for (int partner = first - 1; (partner = next_swap(table(), unit, graph_.row(unit), partner + 1,
                                                     tolerance)) < graph_.units();) {
    if (effort_.seconds > end_of_sweep_) break;
    const int from = labels_[unit];
    const int to = labels_[partner];
    effort_.seconds += kSecondsPerMove / 2;
    if (cost_of(unit, to, partner) > most_cost || !stays_connected(unit, to, partner)) continue;
    move(unit, to);
    move(partner, from);
    changed = true;
  }
  const double lanes = (pulls_.size() > kCachedPulls ? 30 : 6) * (graph_.stride() - first);
  effort_.seconds += kSecondsPerMove / 2 + kSecondsPerLane * lanes;
  return changed;
}

// It meets those after it, so that in a sweep each pair meets once. A swap that mends a rule may
// lose any weight.
bool DensePartition::try_swaps(int unit, const Tolerance& tolerance) {
  const float* noise = tolerance.noise + effort_.dice.below(kSpareNoise);
  const bool mended =
      shapes_.breaches(loads(labels_[unit])) > 0 && swap_with_any(unit, 0, {HUGE_VALF, noise}, -1);
  return swap_with_any(unit, unit + 1, {tolerance.heat, noise}, 0) || mended;
}

/// Adds it to its coalition, or takes it away.
void DensePartition::count_in(int unit, int sign) {
  const int coalition = labels_[unit];
  for (int i = 0; i < shapes_.width(); ++i) {
    loads_[coalition * shapes_.width() + i] += sign * shapes_.load(unit, i);
  }
  add_pulls(table(), coalition, graph_.row(unit), static_cast<float>(sign));
}

void DensePartition::move(int unit, int to) {
  if (to == count()) resize(count() + 1);
  count_in(unit, -1);
  labels_[unit] = to;
  count_in(unit, 1);
  effort_.seconds += kSecondsPerMove + 2 * kSecondsPerLane * graph_.stride();
}

void DensePartition::resize(int coalitions) {
  count_ = coalitions;
  loads_.resize(coalitions * shapes_.ranges.size());
  loads_.resize(loads_.size() + shapes_.ranges.size());
  pulls_.resize(static_cast<std::size_t>(coalitions) * graph_.stride());
}

/// The last coalition takes its number.
void DensePartition::drop_if_empty(int coalition) {
  if (loads(coalition)[0] > 0) return;
  const std::ptrdiff_t stride = graph_.stride();
  if (coalition < count() - 1) {
    std::copy(pulls_.end() - stride, pulls_.end(), pulls_.begin() + coalition * stride);
    std::ranges::replace(labels_, count() - 1, coalition);
    const auto width = std::ssize(shapes_.ranges);
    std::copy_n(loads(count() - 1), width, loads_.begin() + coalition * width);
  }
  resize(count() - 1);
  effort_.seconds += 4 * kSecondsPerLane * graph_.stride();
}

}  // namespace coalix::detail
