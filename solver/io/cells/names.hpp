// From names to indices.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>
#include <optional>

#include "io/cells/records.hpp"

namespace coalix::detail {

using NameSet = boost::unordered_flat_set<std::string_view>;

/// Numbers the agents as they appear. Spellings that are the same once `canonical` are one name,
/// unless both were declared, and the first stands for it.
class NameIndex {
 public:
  /// If any agents are declared, no others are admitted. Messages call each a `noun`, and name the
  /// `option` that declared them.
  NameIndex(const std::vector<std::string>& declared, int most_agents,
            std::string_view noun = "agent", std::string_view option = "names");
  NameIndex(NameIndex&&) noexcept = default;
  NameIndex& operator=(NameIndex&&) noexcept = default;

  /// A game's agents, and no others.
  static NameIndex of_game(const std::vector<std::string>& names);
  static NameIndex of_auction(const std::vector<std::string>& goods);

  /// Throws InputError, blaming `key`, for a name that cannot be an agent's.
  int agent(std::string_view name, const KeyText& key) {
    const auto known = agents_.find(name);
    return known != agents_.end() ? known->second : admit(name, key);
  }

  [[nodiscard]] std::optional<int> find(std::string_view name) const;

  /// "names 'ada', who is not in the game; did you mean 'Ada'?"
  [[nodiscard]] std::string unknown(std::string_view name) const;

  /// As declared, or in order of appearance.
  [[nodiscard]] std::vector<std::string> names() const { return {names_.begin(), names_.end()}; }

  /// The same, but names that are all numbers go by size. Renumbers `agents` to match.
  [[nodiscard]] std::vector<std::string> finish(std::span<int> agents) const;

 private:
  int admit(std::string_view name, const KeyText& key);
  int add(std::string_view name, std::string plain);

  /// What declared the agents, or nothing if any may join.
  std::string declarer_;
  std::size_t most_agents_;
  std::string_view noun_;
  std::deque<std::string> spellings_;
  std::vector<std::string_view> names_;
  /// By each spelling that has been met, and by the canonical one.
  boost::unordered_flat_map<std::string_view, int> agents_;
};

}  // namespace coalix::detail
