// Getting the game that the command line names.
#pragma once

#include <functional>
#include <string>

#include "commands.hpp"
#include "io/read.hpp"

namespace coalix::cli {

/// What messages call the game.
std::string origin_of(const GameArgument& game);

/// Reads or generates it, and tells the notes unless `quiet`. The description is a whole sentence.
/// Throws InputError, with a message that leaves the file's name to the caller.
detail::Reading load(const GameArgument& game, bool quiet, const std::function<void()>& poll);

}  // namespace coalix::cli
