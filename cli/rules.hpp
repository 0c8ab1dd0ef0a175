// The rules that name agents.
#pragma once

#include <coalix/solve.hpp>
#include <functional>

#include "commands.hpp"

namespace coalix::cli {

/// Finds the agents in the game, and reads the graph.
/// Throws InputError, with a message that names the option or the file at fault.
void add_named_rules(const NamedRules& rules, const Game& game, Notes& notes,
                     const std::function<void()>& poll, Options& options);

}  // namespace coalix::cli
