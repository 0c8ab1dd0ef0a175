// Getting the game or auction that the command line names.
#pragma once

#include <functional>
#include <string>

#include "commands.hpp"
#include "io/read.hpp"

namespace coalix::cli {

/// What messages call the game.
std::string origin_of(const GameArgument& game);

/// Reads or generates it. The description is a whole sentence.
/// Throws InputError, with a message that leaves the file's name to the caller.
detail::Reading load(const GameArgument& game, const std::function<void()>& poll);
detail::AuctionReading load(const AuctionArgument& auction, const std::function<void()>& poll);

}  // namespace coalix::cli
