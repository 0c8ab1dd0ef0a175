// A game's coalitions as columns.
#pragma once

#include <coalix/solve.hpp>
#include <functional>
#include <optional>

#include "model/columns.hpp"
#include "model/source.hpp"
#include "model/wide_rules.hpp"

namespace coalix::detail {

/// Whether those of the allowed sizes are few enough to list.
bool has_few_coalitions(const WideRules& rules);

/// The game as a list of the coalitions that the rules allow, with the values of `source`. It asks
/// for no others. Throws InputError if they are too many, and InvalidCoalition.
Game listed_game(const Game& game, const Source& source, const Options& options,
                 const std::function<void()>& poll);

/// One for each coalition of a list, with its value to maximise and its line for an id. Of any
/// other game, one for each coalition up to the options' size; `poll` is called as those are read.
/// Throws InputError if they are too many, or on a GPU.
Columns listed_columns(const Source& source, const Options& options,
                       const std::function<void()>& poll);

/// The line of one of those, if it has one.
std::optional<std::size_t> line_of(const Column& column, const Source& source, Sense sense);

}  // namespace coalix::detail
