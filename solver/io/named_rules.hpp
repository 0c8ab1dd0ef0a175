// The rules that name agents, and so must wait for the game.
#pragma once

#include <coalix/game.hpp>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace coalix::detail {

struct NamedRules {
  std::vector<std::vector<std::string>> together;
  std::vector<std::vector<std::string>> apart;
  /// The graph of the rule `connected`: the path of a list of edges, or else the edges themselves.
  std::optional<std::string> graph_file;
  std::optional<std::vector<std::pair<std::string, std::string>>> edges;
  /// Each as COLUMN=VALUE:MIN..MAX. They go by the path of a table, or else by its rows.
  std::vector<std::string> quota;
  std::optional<std::string> attributes_file;
  std::optional<std::vector<std::vector<std::string>>> attributes;
};

/// Finds the agents in the game, reads the files, and puts the rules into Options or VerifyOptions.
/// Returns notes on the files. Throws InputError, which names the option or file at fault.
template <class AnyOptions>
[[nodiscard]] std::vector<std::string> add_named_rules(const NamedRules& rules, const Game& game,
                                                       const std::function<void()>& poll,
                                                       AnyOptions& options);

}  // namespace coalix::detail
