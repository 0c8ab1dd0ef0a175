#pragma once

#include <coalix/game.hpp>
#include <memory>

#include "model/source.hpp"

namespace coalix::detail {

/// Asks the user's function for each run of values that is read.
std::shared_ptr<const Source> function_source(int agents, Game::Function function);

}  // namespace coalix::detail
