// One search of pair weights, by one warp. A species first shakes the parent in its own way, and
// then anneals it. The warp keeps each unit's pull to each coalition. Its lanes rate the best moves
// of so many units at once, or under rules their swaps with one unit, and the first that passes is
// made. That costs a row of the weights.
//
// A Warp has kLanes, and these, each of which ends with its lanes in step:
//   each(count, visit)        calls visit(i) for each i below the count
//   sum(count, term)          adds up term(i), always in the same order
//   first(propose)            the first of the lanes' propose(lane) that has a unit
//   shift(row, count, a, b)   takes a row from the array a, unless that is null, and adds it to b
// and `log`, which may be rough.
#pragma once

#include <cmath>

#include "device/chain/chains.hpp"
#include "model/cube.hpp"

#ifdef __CUDACC__
#define COALIX_WARP __device__ __forceinline__
#else
#define COALIX_WARP
#endif

namespace coalix::detail {

struct ChainMove {
  int unit = kNobody;
  int slot = 0;
};

template <class Warp>
class AnnealingChain {
 public:
  /// The memory has `graph.chain_bytes(slots)`.
  COALIX_WARP AnnealingChain(const ChainGraph& graph, int slots, std::byte* memory)
      : graph_(graph),
        slots_(slots),
        pulls_(reinterpret_cast<float*>(memory)),
        loads_(reinterpret_cast<int*>(pulls(slots))),
        labels_(reinterpret_cast<Slot*>(loads(slots))) {}

  COALIX_WARP ChainOutcome run(const ChainTask& task, std::span<Slot> parents) {
    counter_ = task.seed;
    Warp::each(graph_.units, [&](int unit) { labels_[unit] = parents[unit]; });
    if (task.species == Species::regroup) regroup();
    if (task.species == Species::cross) cross(parents.subspan(graph_.units));
    count_all();
    anneal(task);
    // Moves leave rounding errors, and equal partitions must get equal values.
    count_all();
    Warp::each(graph_.units, [&](int unit) { parents[unit] = labels_[unit]; });
    return {Warp::sum(graph_.units, [&](int unit) { return double{own_pull(unit)}; }) / 2,
            breaches_};
  }

 private:
  [[nodiscard]] COALIX_WARP float* pulls(int slot) const { return pulls_ + slot * graph_.stride; }
  [[nodiscard]] COALIX_WARP int* loads(int slot) const {
    return loads_ + slot * graph_.shapes.width();
  }
  [[nodiscard]] COALIX_WARP const float* row(int unit) const {
    return &graph_.weights[static_cast<std::size_t>(unit) * graph_.stride];
  }
  [[nodiscard]] COALIX_WARP float own_pull(int unit) const { return pulls(labels_[unit])[unit]; }

  /// The same in every lane.
  COALIX_WARP int below(int count) { return below(count, ++counter_); }
  COALIX_WARP static int below(int count, std::uint64_t key) {
    return static_cast<int>((scramble(key) >> 32) * count >> 32);
  }

  /// Whether a lane takes a change with this gain. The counter has to move on after each round.
  [[nodiscard]] COALIX_WARP bool passes(float gain, float heat, int lane) const {
    const auto draw = static_cast<float>(below(1 << 24, counter_ + 1 + lane) + 1);
    return gain > heat * Warp::log(draw * 0x1p-24F);
  }

  /// The label of a unit, once no lane can have changed it.
  COALIX_WARP int settled_label(int unit) const {
    return Warp::first([&](int) { return ChainMove{unit, labels_[unit]}; }).slot;
  }

  /// Scatters the coalition in one slot. Then a unit takes her friends out of her own and into it.
  COALIX_WARP void regroup() {
    const int freed = below(slots_);
    const int leader = below(graph_.units);
    const int home = settled_label(leader);
    Warp::each(graph_.units, [&](int unit) {
      const int label = labels_[unit];
      if (label == freed) {
        labels_[unit] = (freed + 1 + below(slots_ - 1, counter_ + 1 + unit)) % slots_;
      } else if (label == home && row(leader)[unit] >= 0) {
        labels_[unit] = freed;
      }
    });
    counter_ += graph_.units;
  }

  /// A few units each call in all who are with them in the mate.
  COALIX_WARP void cross(std::span<const Slot> mate) {
    for (int left = 1 + below(3); left > 0; --left) {
      const int leader = below(graph_.units);
      const int home = settled_label(leader);
      Warp::each(graph_.units, [&](int unit) {
        if (mate[unit] == mate[leader]) labels_[unit] = home;
      });
    }
  }

  COALIX_WARP void count_all() {
    Warp::each(slots_ * graph_.stride, [&](int i) { pulls_[i] = 0; });
    Warp::each(slots_ * graph_.shapes.width(), [&](int i) { loads_[i] = 0; });
    for (int unit = 0; unit < graph_.units; ++unit) count(unit, kNobody, labels_[unit]);
    coalitions_ = static_cast<int>(
        Warp::sum(slots_, [&](int slot) { return loads(slot)[0] > 0 ? 1.0 : 0.0; }));
    const double breaches =
        Warp::sum(slots_, [&](int slot) { return 1.0 * graph_.shapes.breaches(loads(slot)); });
    breaches_ = static_cast<int>(breaches) + graph_.shapes.count.distance(coalitions_);
  }

  COALIX_WARP void count(int unit, int from, int to) {
    Warp::each(graph_.shapes.width(), [&](int i) {
      if (from != kNobody) loads(from)[i] -= graph_.shapes.load(unit, i);
      loads(to)[i] += graph_.shapes.load(unit, i);
    });
    Warp::shift(row(unit), graph_.stride, from != kNobody ? pulls(from) : nullptr, pulls(to));
  }

  [[nodiscard]] COALIX_WARP int cost_of(int unit, int to, int partner) const {
    return graph_.shapes.cost_of(unit, loads(labels_[unit]), loads(to), partner, coalitions_);
  }

  [[nodiscard]] COALIX_WARP bool is_alone(int unit) const {
    return loads(labels_[unit])[0] == graph_.shapes.load(unit, 0);
  }

  COALIX_WARP void move(int unit, int to) {
    if (graph_.limits_shapes) {
      breaches_ += cost_of(unit, to, kNobody);
      coalitions_ += (loads(to)[0] == 0 ? 1 : 0) - (is_alone(unit) ? 1 : 0);
    }
    count(unit, settled_label(unit), to);
    Warp::each(1, [&](int) { labels_[unit] = to; });
    work_ += graph_.move_work();
  }

  /// What a change is worth, if it breaks no more rules.
  [[nodiscard]] COALIX_WARP float under_rules(float gain, int cost) const {
    return cost > 0 ? -HUGE_VALF : gain - graph_.penalty * static_cast<float>(cost);
  }

  template <bool kIsRuled>
  [[nodiscard]] COALIX_WARP ChainMove propose_move(int unit, float heat, int lane) const {
    const int home = labels_[unit];
    float most = -HUGE_VALF;
    int target = home;
    for (int slot = 0; slot < slots_; ++slot) {
      float pull = pulls(slot)[unit];
      if constexpr (kIsRuled) pull = under_rules(pull, cost_of(unit, slot, kNobody));
      if (slot == home) pull = -HUGE_VALF;
      target = pull > most ? slot : target;
      most = std::fmax(most, pull);
    }
    const bool is_idle = loads(target)[0] == 0 && is_alone(unit);
    return {!is_idle && passes(most - own_pull(unit), heat, lane) ? unit : kNobody, target};
  }

  [[nodiscard]] COALIX_WARP ChainMove propose_swap(int unit, int partner, float heat,
                                                   int lane) const {
    const int home = labels_[unit];
    const int away = labels_[partner];
    const float gain = pulls(away)[unit] - own_pull(unit) + pulls(home)[partner] -
                       own_pull(partner) - 2 * row(unit)[partner];
    const bool is_made =
        home != away && passes(under_rules(gain, cost_of(unit, away, partner)), heat, lane);
    return {is_made ? partner : kNobody, away};
  }

  /// Offers a change to the next unit for each lane, and goes on after the one that takes it.
  COALIX_WARP ChainMove next(int& cursor, auto propose) {
    const int units = graph_.units;
    const auto wrapped = [&](int unit) { return unit < units ? unit : unit - units; };
    const ChainMove found = Warp::first([&](int lane) {
      return lane < units ? propose(wrapped(cursor + lane), lane) : ChainMove();
    });
    cursor = wrapped(found.unit != kNobody ? found.unit + 1
                                           : cursor + std::min(units, int{Warp::kLanes}));
    counter_ += Warp::kLanes;
    return found;
  }

  template <bool kIsRuled>
  COALIX_WARP bool try_moves(float heat) {
    const ChainMove found =
        next(mover_, [&](int unit, int lane) { return propose_move<kIsRuled>(unit, heat, lane); });
    work_ += graph_.rating_work(slots_, kIsRuled);
    if (found.unit != kNobody) move(found.unit, found.slot);
    return found.unit != kNobody;
  }

  COALIX_WARP bool try_swaps(float heat) {
    const int unit = below(graph_.units);
    const ChainMove found = next(
        partner_, [&](int partner, int lane) { return propose_swap(unit, partner, heat, lane); });
    work_ += graph_.rating_work(2, true);
    if (found.unit == kNobody) return false;
    move(found.unit, labels_[unit]);
    move(unit, found.slot);
    return true;
  }

  // Moves under rules are dear, and where all sizes are equal they can only mend.
  COALIX_WARP bool step(float heat) {
    if (!graph_.limits_shapes) return try_moves<false>(heat);
    const CountRange sizes = graph_.shapes.ranges[0];
    const bool may_move = breaches_ > 0 || sizes.least < sizes.most;
    return may_move && below(slots_) == 0 ? try_moves<true>(heat) : try_swaps(heat);
  }

  // In the end only gains are taken, until there seem to be none.
  COALIX_WARP void anneal(const ChainTask& task) {
    const float cooling = (task.hot - task.cold) / static_cast<float>(task.work);
    const int patience =
        (graph_.limits_shapes ? graph_.units : 1) * (graph_.units / Warp::kLanes + 1);
    for (int idle = 0; idle < patience && work_ < task.work + task.work / 4;) {
      const bool is_warm = work_ < task.work;
      const bool changed = step(is_warm ? task.hot - cooling * static_cast<float>(work_) : 0);
      idle = changed || is_warm ? 0 : idle + 1;
    }
  }

  const ChainGraph& graph_;
  int slots_;
  float* pulls_;
  int* loads_;
  Slot* labels_;
  /// Every lane has a copy of these.
  std::uint64_t counter_ = 0;
  int work_ = 0;
  int mover_ = 0;
  int partner_ = 0;
  int coalitions_ = 0;
  int breaches_ = 0;
};

}  // namespace coalix::detail
