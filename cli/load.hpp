// Getting the game or auction that the command line names.
#pragma once

#include <coalix/error.hpp>
#include <functional>
#include <string>

#include "commands.hpp"
#include "io/read.hpp"

namespace coalix::cli {

/// Puts a file's name before what is wrong with it.
template <class Work>
auto blaming(const std::string& file, Work work) try {
  return work();
} catch (const InputError& error) {
  throw InputError(file + ": " + error.what());
}

/// What messages call the game.
std::string origin_of(const GameArgument& game);

/// Reads or generates it. The description is a whole sentence.
/// Throws InputError, with a message that leaves the file's name to the caller.
detail::Reading load(const GameArgument& game, const std::function<void()>& poll);
detail::AuctionReading load(const AuctionArgument& auction, const std::function<void()>& poll);

}  // namespace coalix::cli
