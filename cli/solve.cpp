#include <fmt/format.h>

#include <algorithm>
#include <coalix/coalix.hpp>
#include <new>

#include "commands.hpp"
#include "dp/backend.hpp"
#include "load.hpp"
#include "outcome.hpp"
#include "rules.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

void load_and_solve(const SolveCommand& command, const Stopwatch& watch, Outcome& outcome) {
  const auto poll = [&] {
    if (interrupted()) throw Stopped(Status::interrupted);
    if (watch.seconds() > command.options.time_limit) throw Stopped(Status::time_limit);
  };
  const auto blaming_game = [&](auto work) {
    return command.game.path ? blaming(origin_of(command.game), work) : work();
  };
  const Reading reading = blaming_game([&] { return load(command.game, command.quiet, poll); });
  Options& options = outcome.options;
  options.minimize = options.minimize || reading.minimize;
  add_named_rules(command.rules, reading.game, command.quiet, poll, options);
  outcome.read_seconds = watch.seconds();
  outcome.input = {reading.game.names(), reading.description};

  ProgressLine line(command.quiet);
  Options watched = options;
  watched.time_limit = std::max(0.0, options.time_limit - outcome.read_seconds);
  watched.progress = line.callback();
  outcome.result = blaming_game([&] { return solve(reading.game, watched); });
}

}  // namespace

int run(const SolveCommand& command) {
  const Stopwatch watch;
  Outcome outcome{.options = command.options};
  const auto end_reading = [&](Status status, std::string_view why) {
    outcome.result.status = status;
    outcome.result.message = fmt::format("{}: {}", origin_of(command.game), why);
    outcome.read_seconds = watch.seconds();
  };
  try {
    load_and_solve(command, watch, outcome);
  } catch (const Stopped& stop) {
    end_reading(stop.status, "stopped while reading");
  } catch (const OutOfMemory& shortage) {
    end_reading(Status::memory_limit, shortage.what());
  } catch (const std::bad_alloc&) {
    end_reading(Status::memory_limit, "memory ran out while reading; an .npy file takes none");
  }
  print(command.json ? as_json(outcome) : as_text(outcome));
  const Result& result = outcome.result;
  if (!result.message.empty()) tell(to_string(result.status), result.message);
  return exit_code(result.status);
}

}  // namespace coalix::cli
