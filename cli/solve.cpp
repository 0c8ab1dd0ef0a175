#include "api/solve.hpp"

#include <coalix/coalix.hpp>

#include "api/start.hpp"
#include "attempt.hpp"
#include "batch.hpp"
#include "commands.hpp"
#include "load.hpp"
#include "outcome.hpp"

namespace coalix::cli {
namespace {

/// A result also says whether the values are costs, unless the options do.
std::vector<Coalition> partition_to_share(const std::string& path, const Game& game,
                                          const std::function<void()>& poll, Options& options) {
  return detail::blaming(detail::file_label(path), [&] {
    auto [coalitions, minimize] = detail::read_partition(path, game, poll);
    detail::validate_partition(game, coalitions, {}, "the partition");
    if (minimize && !options.minimize && !options.maximize) {
      (*minimize ? options.minimize : options.maximize) = true;
    }
    return coalitions;
  });
}

}  // namespace

int run(const SolveCommand& command, Notes& notes, Job& job) {
  if (!job.leads() && (command.batch || command.only_shares)) return 0;
  if (command.batch) return run_batch(command, notes);
  const std::string origin = origin_of(command.game);
  const auto blaming_game = [&](auto work) {
    return command.game.path ? detail::blaming(origin, work) : work();
  };
  Outcome outcome{.options = command.options, .is_shared = command.only_shares};
  Attempt attempt(outcome, command, notes, job);
  attempt.use_files(command.output,
                    {command.game.path, command.rules.graph_file, command.rules.attributes_file});
  return attempt.run(origin, command.json, [&] {
    const detail::Reading reading =
        blaming_game([&] { return load(command.game, attempt.poll()); });
    notes.add(reading.notes);
    Options& options = outcome.options;
    const std::vector<Coalition> partition =
        command.only_shares && command.start
            ? partition_to_share(*command.start, reading.game, attempt.poll(), options)
            : std::vector<Coalition>();
    options.minimize =
        blaming_game([&] { return reading.minimizes(options.minimize, options.maximize); });
    notes.add(add_named_rules(command.rules, reading.game, attempt.poll(), options));
    if (!command.only_shares) attempt.read_start(reading.game);
    outcome.input = {reading.game.names(), reading.description};
    attempt.solve([&](const Options& watched) {
      const auto work = [&] {
        return command.only_shares ? share(reading.game, watched, partition)
                                   : detail::solve_among(job, reading.game, watched);
      };
      return blaming_game([&] { return on_unchanged(reading, work); });
    });
    notes.add(outcome.result.notes);
  });
}

}  // namespace coalix::cli
