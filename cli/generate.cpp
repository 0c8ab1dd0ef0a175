#include <fmt/format.h>

#include <coalix/coalix.hpp>

#include "commands.hpp"
#include "generators/formula.hpp"
#include "io/write.hpp"
#include "model/text.hpp"
#include "terminal.hpp"

namespace coalix::cli {

int run(const GenerateCommand& command) {
  using namespace detail;
  const Recipe& recipe = command.recipe;
  const Game game = generate(recipe.name, recipe.agents, recipe.seed);
  try {
    ProgressLine line(command.quiet);
    const Options options{.progress = line.callback()};
    Monitor monitor(options);
    write_game(game, command.path, monitor);
  } catch (const Stopped&) {
    tell("interrupted", "nothing was written");
    return kExitInterrupted;
  }
  print(printable(fmt::format("Wrote {}: {} with seed {}, {}.", command.path, recipe.name,
                              recipe.seed, format_count(recipe.agents, "agent"))) +
        '\n');
  const Formula formula = make_formula(recipe.name, recipe.agents, recipe.seed);
  if (formula.family == Family::planted) {
    print(fmt::format("Its optimum is {}.\n", formula.planted_optimum()));
  }
  return 0;
}

}  // namespace coalix::cli
