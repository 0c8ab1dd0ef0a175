#include <coalix/coalix.hpp>

#include "attempt.hpp"
#include "batch.hpp"
#include "commands.hpp"
#include "load.hpp"
#include "outcome.hpp"
#include "rules.hpp"

namespace coalix::cli {

int run(const SolveCommand& command) {
  if (command.batch) return run_batch(command);
  const std::string origin = origin_of(command.game);
  const auto blaming_game = [&](auto work) {
    return command.game.path ? blaming(origin, work) : work();
  };
  Outcome outcome{.options = command.options};
  Attempt attempt(outcome, command.quiet);
  return attempt.run(origin, command.json, [&] {
    const detail::Reading reading =
        blaming_game([&] { return load(command.game, command.quiet, attempt.poll()); });
    Options& options = outcome.options;
    options.minimize = options.minimize || reading.minimize;
    add_named_rules(command.rules, reading.game, command.quiet, attempt.poll(), options);
    outcome.input = {reading.game.names(), reading.description};
    attempt.solve([&](const Options& watched) {
      return blaming_game([&] { return solve(reading.game, watched); });
    });
  });
}

}  // namespace coalix::cli
