#include "evolve/teams.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/incumbents.hpp"

namespace coalix::detail {
namespace {

constexpr double kSecondsPerTeam = 2e-7;
constexpr double kSecondsPerMember = 1e-8;

/// A value on its own takes so many times as long as one in a run.
constexpr double kOneByOne = 3;

/// The usual change is a running mean of the logarithms, which huge penalties hardly move.
constexpr double kSmoothing = 0.05;

}  // namespace

Members united(const Members& one, const Members& other) {
  Members members;
  std::ranges::merge(one, other, std::back_inserter(members));
  return members;
}

Teams::Teams(const Source& source, Sense sense, const WideRules& rules, const Labelling& labels,
             SearchEffort& effort)
    : source_(source), sense_(sense), rules_(rules), effort_(effort), places_(labels.size()) {
  std::vector<ValuedTeam> teams;
  for (Members& members : groups_of(labels)) teams.push_back({std::move(members)});
  appraise(teams);
  for (ValuedTeam& team : teams) add(std::move(team));
  keep_if_best();
}

// A forbidden coalition counts as a breach.
void Teams::appraise(std::vector<ValuedTeam>& teams) {
  std::vector<ValuedTeam*> allowed;
  std::vector<Mask> masks;
  for (ValuedTeam& team : teams) {
    effort_.seconds +=
        kSecondsPerTeam + kSecondsPerMember * static_cast<double>(team.members.size());
    team.breaches = team.members.empty() ? 0 : rules_.breaches(team.members);
    if (team.members.empty() || team.breaches > 0) continue;
    allowed.push_back(&team);
    if (!source_.is_costly()) masks.push_back(mask_of(team.members));
  }
  std::vector<double> values(allowed.size());
  source_.gather(masks, sense_, values.data());
  for (std::size_t i = 0; ValuedTeam* team : allowed) {
    const double value =
        source_.is_costly() ? source_.value_of(team->members, sense_) : values[i++];
    if (!(value <= kLargestValue)) throw InvalidCoalition(team->members, value);
    team->breaches = value == kForbidden ? 1 : 0;
    team->value = value == kForbidden ? 0 : std::max(value, -kLargestValue);
  }
}

void Teams::tabulate(std::span<const Members> blocks, double* values) {
  const std::size_t count = bit(static_cast<int>(blocks.size()));
  effort_.seconds += kOneByOne * source_.seconds_per_value() * static_cast<double>(count);
  if (source_.is_costly()) {
    std::vector<ValuedTeam> unions(1);
    for (const Members& block : blocks) {
      for (std::size_t i = 0, known = unions.size(); i < known; ++i) {
        unions.push_back({united(unions[i].members, block)});
      }
    }
    appraise(unions);
    for (const ValuedTeam& team : unions) *values++ = team.breaches > 0 ? kForbidden : team.value;
    return;
  }
  std::vector<Mask> masks(count);
  for (std::size_t known = 1; const Members& block : blocks) {
    const Mask added = mask_of(block);
    for (std::size_t i = 0; i < known; ++i) masks[known + i] = masks[i] | added;
    known *= 2;
  }
  source_.gather(masks, sense_, values);
  values[0] = 0;
  for (std::size_t i = 1; i < count; ++i) {
    if (!(values[i] <= kLargestValue)) throw InvalidCoalition(members_of(masks[i]), values[i]);
  }
}

void Teams::add(ValuedTeam team) {
  if (team.members.empty()) return;
  if (unused_.empty()) {
    unused_.push_back(static_cast<int>(teams_.size()));
    teams_.emplace_back();
  }
  for (const int agent : team.members) places_[agent] = unused_.back();
  teams_[unused_.back()] = std::move(team);
  unused_.pop_back();
}

void Teams::keep_if_best() {
  Fitness fitness{-1.0 * rules_.count.distance(static_cast<int>(teams_.size() - unused_.size()))};
  for (const ValuedTeam& team : teams_) {
    fitness = {fitness.order - team.breaches, fitness.value + team.value};
  }
  effort_.seconds += 1e-9 * static_cast<double>(places_.size());
  if (!(fitness > best_.fitness)) return;
  best_ = {places_, fitness};
  renumber(best_.labels);
}

bool Teams::passes(std::span<const int> old, std::span<const ValuedTeam> fresh, double heat) {
  const auto before = static_cast<int>(teams_.size() - unused_.size());
  int after = before - static_cast<int>(old.size());
  int breaches = 0;
  double gain = 0;
  for (const ValuedTeam& team : fresh) {
    after += team.members.empty() ? 0 : 1;
    breaches += team.breaches;
    gain += team.value;
  }
  for (const int place : old) {
    breaches -= teams_[place].breaches;
    gain -= teams_[place].value;
  }
  breaches += rules_.count.distance(after) - rules_.count.distance(before);
  if (breaches == 0 && gain != 0) {
    usual_change_ = usual_change_ > 0 ? usual_change_ : std::abs(gain);
    usual_change_ *= std::pow(std::clamp(std::abs(gain) / usual_change_, 0.01, 100.0), kSmoothing);
  }
  const double bar = heat > 0 ? heat * usual_change_ * std::log(effort_.dice.uniform()) : 0;
  return breaches < 0 || (breaches == 0 && gain >= bar);
}

void Teams::try_changes(std::vector<Regrouping> changes, double heat) {
  std::vector<ValuedTeam> all;
  for (Regrouping& change : changes) {
    for (Members& members : change.fresh) all.push_back({std::move(members)});
  }
  appraise(all);
  std::vector<bool> is_changed(teams_.size());
  for (std::span rest(all); const Regrouping& change : changes) {
    const std::span<ValuedTeam> fresh = rest.first(change.fresh.size());
    rest = rest.subspan(fresh.size());
    if (std::ranges::any_of(change.old, [&](int place) { return is_changed[place]; })) continue;
    if (!passes(change.old, fresh, heat)) continue;
    for (const int place : change.old) {
      is_changed[place] = true;
      teams_[place] = {};
      unused_.push_back(place);
    }
    for (ValuedTeam& team : fresh) add(std::move(team));
    keep_if_best();
  }
}

}  // namespace coalix::detail
