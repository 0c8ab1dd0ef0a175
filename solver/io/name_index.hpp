#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalix::detail {

using NameSet = boost::unordered_flat_set<std::string_view>;

/// A piece of a file that names agents.
struct KeyText {
  std::string_view text;
  std::size_t line = 0;

  /// Throws InputError, with the line and the text before `problem`.
  [[noreturn]] void fail(std::string_view problem) const;
};

/// Numbers the agents as they appear. The names that it is given must outlive it.
class NameIndex {
 public:
  /// If any agents are declared, no others are admitted. Messages call each a `noun`.
  NameIndex(const std::vector<std::string>& declared, int most_agents,
            std::string_view noun = "agent");

  /// A game's agents, and no others.
  static NameIndex of_game(const std::vector<std::string>& names);

  /// Throws InputError, blaming `key`, for a name that cannot be an agent's.
  int agent(std::string_view name, const KeyText& key) {
    const auto known = agents_.find(name);
    return known != agents_.end() ? known->second : admit(name, key);
  }

  /// Admits a new name without looking at it.
  int add(std::string_view name);

  /// A name that is typed with a no-break space or two spaces is still that name.
  [[nodiscard]] std::optional<int> find(std::string_view name) const;

  /// "names 'ada', who is not in the game; did you mean 'Ada'?"
  [[nodiscard]] std::string unknown(std::string_view name) const;

  struct Final {
    /// As declared. Otherwise in order of appearance, or of size if all are numbers.
    std::vector<std::string> names;
    /// The place in `names` of each number that `agent` has returned.
    std::vector<int> place;
  };

  [[nodiscard]] Final finish() const;

 private:
  int admit(std::string_view name, const KeyText& key);

  /// What declared the agents, or nothing if any may join.
  std::string declarer_;
  std::size_t most_agents_;
  std::string_view noun_;
  std::vector<std::string> names_;
  boost::unordered_flat_map<std::string_view, int> agents_;
  /// By their names with plain spaces, for the names that have any.
  boost::unordered_flat_map<std::string, int> spaced_;
};

}  // namespace coalix::detail
