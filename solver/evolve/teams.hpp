// A partition of a game that is known only by its values, and the changes that are tried on it.
#pragma once

#include <vector>

#include "evolve/habitat.hpp"
#include "model/source.hpp"

namespace coalix::detail {

using Members = std::vector<int>;

/// Of two that are disjoint. All are in rising order.
Members united(const Members& one, const Members& other);

/// Puts some coalitions in place of others with the same agents.
struct Regrouping {
  /// By their places.
  std::vector<int> old;
  /// Any may be empty.
  std::vector<Members> fresh;
};

class Teams {
 public:
  /// Throws InvalidCoalition, as does any change.
  Teams(const Source& source, Sense sense, const WideRules& rules, const Labelling& labels,
        SearchEffort& effort);

  [[nodiscard]] int place_of(int agent) const { return places_[agent]; }
  [[nodiscard]] const Members& members(int place) const { return teams_[place].members; }

  /// The fittest that it has been.
  [[nodiscard]] const Individual& best() const { return best_; }

  /// Makes each change that loses less than about `heat` times what changes usually do, unless an
  /// earlier one has taken its coalitions. One that mends rules is always made.
  void try_changes(std::vector<Regrouping> changes, double heat);

  /// The value of each union of these blocks, by mask. What the rules forbid is kForbidden.
  void tabulate(std::span<const Members> blocks, double* values);

 private:
  struct ValuedTeam {
    Members members;
    int breaches = 0;
    double value = 0;
  };

  void appraise(std::vector<ValuedTeam>& teams);
  bool passes(std::span<const int> old, std::span<const ValuedTeam> fresh, double heat);
  void add(ValuedTeam team);
  void keep_if_best();

  const Source& source_;
  Sense sense_;
  const WideRules& rules_;
  SearchEffort& effort_;
  /// Some are empty, and their places are in `unused_`.
  std::vector<ValuedTeam> teams_;
  std::vector<int> unused_;
  Labelling places_;
  double usual_change_ = 0;
  Individual best_;
};

}  // namespace coalix::detail
