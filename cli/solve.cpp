#include <coalix/coalix.hpp>

#include "attempt.hpp"
#include "batch.hpp"
#include "commands.hpp"
#include "load.hpp"
#include "outcome.hpp"

namespace coalix::cli {

int run(const SolveCommand& command, Notes& notes) {
  if (command.batch) return run_batch(command, notes);
  const std::string origin = origin_of(command.game);
  const auto blaming_game = [&](auto work) {
    return command.game.path ? detail::blaming(origin, work) : work();
  };
  Outcome outcome{.options = command.options, .is_shared = command.only_shares};
  Attempt attempt(outcome, command, notes);
  if (command.output) {
    attempt.also_write({*command.output,
                        {command.game.path, command.rules.graph_file, command.rules.attributes_file,
                         command.start}});
  }
  return attempt.run(origin, command.json, [&] {
    const detail::Reading reading =
        blaming_game([&] { return load(command.game, attempt.poll()); });
    notes.add(reading.notes);
    Options& options = outcome.options;
    options.minimize =
        blaming_game([&] { return reading.minimizes(options.minimize, options.maximize); });
    notes.add(add_named_rules(command.rules, reading.game, attempt.poll(), options));
    attempt.read_start(reading.game);
    outcome.input = {reading.game.names(), reading.description};
    attempt.solve([&](Options watched) {
      const auto work = [&] {
        if (!command.only_shares) return solve(reading.game, watched);
        const std::vector<Coalition> partition = std::exchange(watched.start, {});
        return share(reading.game, watched, partition);
      };
      return blaming_game([&] { return on_unchanged(reading, work); });
    });
    notes.add(outcome.result.notes);
  });
}

}  // namespace coalix::cli
