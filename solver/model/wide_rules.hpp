// The rules, for any number of agents.
#pragma once

#include <coalix/solve.hpp>
#include <optional>
#include <span>
#include <vector>

#include "model/rules.hpp"

namespace coalix::detail {

/// A partition, as the number of each agent's coalition.
using Labelling = std::vector<int>;

/// Numbers the coalitions from 0, in the order of their first members. Returns how many there are.
int renumber(Labelling& labels);

/// The members of each coalition, in rising order. No number is skipped.
std::vector<std::vector<int>> groups_of(const Labelling& labels);

/// What `outer` says of the group in which `inner` puts each thing.
Labelling composed(const Labelling& inner, const Labelling& outer);

CountRange count_of(const Options& options);

/// Members are always in rising order.
class WideRules {
 public:
  /// The options' agents are among so many.
  WideRules(int agent_count, const Options& options);

  /// Whether there is a rule that is not about pairs.
  [[nodiscard]] bool limits_shapes() const {
    return min_size > 1 || max_size < agents || count.binds(agents) || neighbours ||
           !quotas.empty();
  }

  /// How far a coalition is from obeying the rules, in agents. It takes time for each member, and
  /// for her groups and edges.
  [[nodiscard]] int breaches(std::span<const int> members) const;

  /// The part of that which comes of not being connected.
  [[nodiscard]] int extra_pieces(std::span<const int> members) const;

  /// Whether a partition with no skipped numbers obeys every rule.
  [[nodiscard]] bool allows(const Labelling& labels) const;

  /// How many coalitions the sizes, the limits on the count and so many first quotas leave
  /// possible.
  [[nodiscard]] CountRange possible_counts(std::size_t first_quotas) const;

  /// The connected parts of the graph, or one if there is none.
  [[nodiscard]] Labelling islands() const;

  struct WideQuota {
    std::vector<bool> counts;
    CountRange range;
  };

  const int agents;
  const int min_size;
  const int max_size;
  const CountRange count;
  /// The finest partition that keeps together those who must be.
  const Labelling together;
  const std::vector<std::vector<int>> apart;
  /// Each agent's, in rising order, if coalitions must be connected.
  const std::optional<std::vector<std::vector<int>>> neighbours;
  const std::vector<WideQuota> quotas;

 private:
  [[nodiscard]] int missing_partners(std::span<const int> members) const;
  [[nodiscard]] int rivals(std::span<const int> members) const;

  /// Each is empty if there is no such rule: the size of each group that must be together, and for
  /// each agent the groups that must be apart.
  std::vector<int> group_sizes_;
  std::vector<std::vector<int>> rivalries_;
};

}  // namespace coalix::detail
