// The rules, as the checker reads them.
#pragma once

#include <coalix/layouts/mask.hpp>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/cube.hpp"
#include "verify/verify.hpp"

namespace coalix::reference {

using detail::Mask, detail::mask_of, detail::members_of;

/// A coalition of any width, in increasing order.
using MemberList = std::vector<int>;

class Rulebook {
 public:
  /// The names must outlive it.
  Rulebook(const std::vector<std::string>& names, const VerifyOptions& options);

  /// The upper limits are no more than the number of agents.
  [[nodiscard]] int min_size() const { return min_size_; }
  [[nodiscard]] int max_size() const { return max_size_; }
  [[nodiscard]] int min_coalitions() const { return min_coalitions_; }
  [[nodiscard]] int max_coalitions() const { return max_coalitions_; }

  /// For games of up to 64 agents.
  [[nodiscard]] bool allows(Mask coalition) const {
    const int size = detail::size_of(coalition);
    return min_size_ <= size && size <= max_size_ && (only_sizes_ || keeps_company(coalition));
  }

  /// The rule that a coalition breaks, if any, in words to follow its name.
  [[nodiscard]] std::optional<std::string> objection(std::span<const int> members) const;

  /// The same for a partition into this many coalitions.
  [[nodiscard]] std::optional<std::string> objection_to_count(std::size_t coalitions) const;

 private:
  /// What the rules say of one agent.
  struct AgentBonds {
    /// The next agent, round in a ring, of each group that must stay together.
    std::vector<int> partners;
    /// The numbers of the groups that must stay apart.
    std::vector<int> rivalries;
    /// In increasing order.
    std::vector<int> neighbours;
  };

  [[nodiscard]] bool keeps_company(Mask coalition) const;
  [[nodiscard]] std::optional<std::string> missed_quota(std::span<const int> members) const;
  [[nodiscard]] std::optional<int> unreached(std::span<const int> members) const;

  const std::vector<std::string>& names_;
  std::vector<Quota> quotas_;
  int min_size_;
  int max_size_;
  int min_coalitions_;
  int max_coalitions_;
  bool connected_;
  bool only_sizes_;
  std::vector<AgentBonds> bonds_;
  /// The same as masks, if there are few enough agents.
  std::vector<Mask> together_;
  std::vector<Mask> apart_;
  std::vector<Mask> neighbours_;
  std::vector<Mask> counted_;
};

}  // namespace coalix::reference
