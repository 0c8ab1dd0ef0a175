// The coalitions that could leave a partition. Values and payoffs are to maximise.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <optional>
#include <span>
#include <vector>

#include "model/columns.hpp"
#include "payoffs/span.hpp"
#include "prune/pricer.hpp"

namespace coalix::detail {

/// What a coalition is worth above its members' payoffs.
template <class Payoff>
Sum excess_of(const Column& coalition, const std::vector<Payoff>& payoffs) {
  Sum excess;
  for (const int agent : coalition.members) excess -= Sum(payoffs[agent]);
  return excess += coalition.value;
}

/// Either a list of all that are allowed, or those that passes have found so far. Payoffs are
/// prices, so pruning's passes find the few that matter (as in Hallefjord, Helming and Jörnsten,
/// 1995).
class Leavers {
 public:
  /// Unless it `has_limits`, nobody is owed what she has alone.
  Leavers(int agents, Columns allowed, bool has_limits = true);

  /// It starts from the agents alone. Ids are masks. The pricer must outlive it.
  explicit Leavers(Pricer& pricer);

  [[nodiscard]] int agents() const { return static_cast<int>(alone_.size()); }
  [[nodiscard]] bool is_list() const { return pricer_ == nullptr; }

  /// All agents together count as leavers only after this.
  void let_all_leave();
  [[nodiscard]] bool may_leave(std::size_t size) const {
    return may_all_leave_ || size < alone_.size();
  }

  /// More are only ever added at the end.
  [[nodiscard]] const Columns& known() const { return known_; }

  /// What each agent is worth in a coalition of her own, or kForbidden.
  [[nodiscard]] const std::vector<double>& alone() const { return alone_; }

  /// Makes a pass. Returns whether it found a new coalition, other than that of all and any in the
  /// span, whose excess is above `level`. If so, it adds all that came near.
  bool seek(std::span<const double> payoffs, double level, CoalitionSpan* span = nullptr);

  /// The index of the known one with the most excess, of those that may leave.
  [[nodiscard]] std::optional<std::size_t> keenest(const std::vector<double>& payoffs) const;

 private:
  void add(const Part& part);

  Pricer* pricer_ = nullptr;
  bool may_all_leave_ = false;
  Columns known_;
  std::vector<double> alone_;
  boost::unordered_flat_set<Mask> seen_;
};

}  // namespace coalix::detail
