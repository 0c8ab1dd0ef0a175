// The species for a game that is known only by its values. Reheating anneals by random moves,
// swaps, merges and splits. Regrouping solves the members of a few coalitions again, by the batch
// DP. Crossing takes in some of a mate's coalitions, and regroups what they leave.
#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <cmath>
#include <utility>

#include "base/memory.hpp"
#include "device/cpu/batch_kernel.hpp"
#include "evolve/habitats.hpp"
#include "evolve/teams.hpp"

namespace coalix::detail {
namespace {

/// A regrouping of so many blocks reads 2^blocks values.
constexpr int kFewestBlocks = 4;
constexpr int kMostCostlyBlocks = 5;
constexpr int kMostBlocks = 14;

/// So many changes are valued in one call.
constexpr int kChangesAtOnce = 32;

constexpr double kSecondsPerStep = 1e-10;

Members without(const Members& all, const Members& some) {
  Members members;
  std::ranges::set_difference(all, some, std::back_inserter(members));
  return members;
}

class ValueHabitat final : public Habitat {
 public:
  ValueHabitat(const Source& source, Sense sense, const WideRules& rules)
      : source_(source), sense_(sense), rules_(rules), units_(groups_of(rules.together)) {}

  [[nodiscard]] double seconds_per_pass() const override {
    return rules_.agents * (is_costly() ? 1e-6 : 1e-5);
  }

  [[nodiscard]] Brood brood() const override { return is_costly() ? Brood{3} : Brood{}; }

  [[nodiscard]] Fitness fitness(const Labelling& labels) const override {
    SearchEffort unused{Dice(0)};
    return Teams(source_, sense_, rules_, labels, unused).best().fitness;
  }

  Work bear(std::span<Birth> births, Context& context) override {
    const bool is_parallel = !is_costly() && source_.home() != Home::gpu;
    return bear_each(births, is_parallel, context, [this](Birth& birth) { bear_one(birth); });
  }

 private:
  [[nodiscard]] bool is_costly() const { return source_.is_costly(); }

  /// If this throws Stopped, the child is the best so far.
  void bear_one(Birth& birth) const {
    SearchEffort& effort = birth.effort;
    const bool is_founder = birth.parent.empty();
    Teams teams(source_, sense_, rules_, start_of(birth), effort);
    const boost::scope::scope_exit keep([&] { birth.child = teams.best(); });
    const double hot = effort.dice.between(0.03, 0.5);
    do {
      if (is_founder || birth.species == Species::reheat) {
        std::vector<Regrouping> changes(is_costly() ? 1 : kChangesAtOnce);
        for (Regrouping& change : changes) change = small_change(teams, effort.dice);
        teams.try_changes(std::move(changes), hot * (1 - effort.seconds / birth.seconds));
      } else {
        regroup(teams, birth.seconds, effort);
      }
    } while (effort.seconds < birth.seconds);
  }

  [[nodiscard]] const Members& unit_of(int agent) const { return units_[rules_.together[agent]]; }

  [[nodiscard]] Labelling start_of(Birth& birth) const {
    Dice& dice = birth.effort.dice;
    if (birth.parent.empty()) {
      return composed(rules_.together, scattered_units(rules_, 0, dice));
    }
    Labelling labels = birth.parent;
    for (int taken = birth.species == Species::cross ? 1 + dice.below(3) : 0; taken > 0; --taken) {
      const int wanted = birth.mate[dice.below(rules_.agents)];
      for (int agent = 0; agent < rules_.agents; ++agent) {
        if (birth.mate[agent] == wanted) labels[agent] = rules_.agents + wanted;
      }
    }
    renumber(labels);
    return labels;
  }

  /// One whom she could be with.
  int acquaintance(int agent, Dice& dice) const {
    if (!rules_.neighbours || (*rules_.neighbours)[agent].empty()) return dice.below(rules_.agents);
    const Members& near = (*rules_.neighbours)[agent];
    return near[dice.below(static_cast<int>(near.size()))];
  }

  Regrouping small_change(const Teams& teams, Dice& dice) const {
    const int a = dice.below(rules_.agents);
    const int b = acquaintance(a, dice);
    const int home = teams.place_of(a);
    const int away = teams.place_of(b);
    const Members stay = without(teams.members(home), unit_of(a));
    const int kind = dice.below(8);
    if (home == away || kind == 0) {
      Members leave = unit_of(a);
      for (const int agent : home == away && kind % 2 == 0 ? stay : Members()) {
        if (unit_of(agent).front() == agent && dice.below(2) == 0) {
          leave = united(leave, unit_of(agent));
        }
      }
      return {{home}, {without(teams.members(home), leave), leave}};
    }
    if (kind == 1) return {{home, away}, {united(teams.members(home), teams.members(away))}};
    const Members joined = united(teams.members(away), unit_of(a));
    const bool has_room = std::ssize(joined) <= rules_.max_size;
    if (kind < 5 && has_room) return {{home, away}, {stay, joined}};
    return {{home, away}, {united(stay, unit_of(b)), without(joined, unit_of(b))}};
  }

  /// Some coalitions, as just so many blocks. Of their units, a few are blocks of their own, and
  /// the others stay with one of those from their coalition.
  Regrouping choose_blocks(const Teams& teams, int count, Dice& dice) const {
    Regrouping choice;
    std::vector<int> leaders;
    for (int agent = dice.below(rules_.agents); std::ssize(leaders) < count;) {
      const int place = teams.place_of(agent);
      if (std::ranges::count(choice.old, place) == 0) {
        choice.old.push_back(place);
        std::ranges::copy_if(teams.members(place), std::back_inserter(leaders),
                             [&](int member) { return unit_of(member).front() == member; });
      }
      agent = dice.below(8) > 0 ? acquaintance(agent, dice) : dice.below(rules_.agents);
    }
    auto spare = std::ssize(leaders) - count;
    for (const int i : dice.order(static_cast<int>(leaders.size()))) {
      const auto core =
          std::ranges::find(choice.fresh, teams.place_of(leaders[i]),
                            [&](const Members& block) { return teams.place_of(block[0]); });
      if (spare > 0 && core != choice.fresh.end()) {
        *core = united(*core, unit_of(leaders[i]));
        --spare;
      } else {
        choice.fresh.push_back(unit_of(leaders[i]));
      }
    }
    return choice;
  }

  /// The blocks are as many as leave time for several rounds.
  void regroup(Teams& teams, double seconds, SearchEffort& effort) const {
    int blocks = is_costly() ? kFewestBlocks + effort.dice.below(2) : kMostBlocks;
    const auto steps = [&] { return kGroupSize * DpJob{blocks}.splittings(); };
    while (blocks > kMostCostlyBlocks && 16 * kSecondsPerStep * steps() > seconds) --blocks;
    blocks = std::min(blocks, static_cast<int>(units_.size()));
    const std::size_t count = is_costly() ? 1 : kGroupSize;

    const std::size_t length = kGroupSize << blocks;
    const Buffer<double> tables = allocate_host<double>(length + group_workspace(blocks), false);
    std::fill_n(tables.get(), length, 0);
    std::vector<Regrouping> changes(count);
    for (std::size_t i = 0; i < count; ++i) {
      changes[i] = choose_blocks(teams, blocks, effort.dice);
      teams.tabulate(changes[i].fresh, tables.get() + (i << blocks));
    }
    std::array<double, kGroupSize> optima{};
    std::array<std::int8_t, kGroupSize * kMostBlocks> labels{};
    const unsigned faults =
        solve_group({tables.get(), count, blocks, Sense::maximize, {optima.data(), labels.data()}},
                    tables.get() + length);
    effort.seconds += kSecondsPerStep * steps();

    std::vector<Regrouping> solved;
    for (std::size_t i = 0; i < count; ++i) {
      if (contains(faults, static_cast<int>(i)) || std::isnan(optima[i])) continue;
      solved.push_back({changes[i].old, std::vector<Members>(blocks)});
      for (int block = 0; block < blocks; ++block) {
        Members& members = solved.back().fresh[labels[i * blocks + block]];
        members = united(members, changes[i].fresh[block]);
      }
    }
    teams.try_changes(std::move(solved), 0);
  }

  const Source& source_;
  Sense sense_;
  const WideRules& rules_;
  /// The groups that must be together, and the other agents alone.
  std::vector<Members> units_;
};

}  // namespace

std::unique_ptr<Habitat> value_habitat(const Source& source, Sense sense, const WideRules& rules) {
  return std::make_unique<ValueHabitat>(source, sense, rules);
}

}  // namespace coalix::detail
