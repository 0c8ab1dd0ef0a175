#include "load.hpp"

#include <fmt/format.h>

#include <coalix/generate.hpp>

#include "model/text.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

Reading read_or_generate(const GameArgument& game, const std::function<void()>& poll) {
  if (const auto& recipe = game.recipe) {
    return {generate(recipe->name, recipe->agents, recipe->seed),
            fmt::format("Generated {} with seed {}", recipe->name, recipe->seed),
            {}};
  }
  ReadOptions options = game.reading;
  options.poll = poll;
  Reading reading = read_game(game.path.value_or(""), options);
  reading.description = fmt::format("Read {} as {}", origin_of(game), reading.description);
  return reading;
}

}  // namespace

std::string origin_of(const GameArgument& game) {
  return game.path ? file_label(*game.path) : "--generate";
}

Reading load(const GameArgument& game, bool quiet, const std::function<void()>& poll) {
  Reading reading = read_or_generate(game, poll);
  reading.description += fmt::format(": {}.", format_count(reading.game.agents(), "agent"));
  if (!quiet) {
    for (const std::string& note : reading.notes) tell("note", note);
  }
  return reading;
}

}  // namespace coalix::cli
