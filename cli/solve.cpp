#include <fmt/format.h>

#include <algorithm>
#include <coalix/coalix.hpp>
#include <new>

#include "commands.hpp"
#include "dp/backend.hpp"
#include "load.hpp"
#include "outcome.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

void load_and_solve(const SolveCommand& command, const Stopwatch& watch, Outcome& outcome) {
  const Reading reading = load(command.game, command.quiet, [&] {
    if (interrupted()) throw Stopped(Status::interrupted);
    if (watch.seconds() > command.options.time_limit) throw Stopped(Status::time_limit);
  });
  outcome.read_seconds = watch.seconds();
  outcome.input = {reading.game.names(), reading.description};
  ProgressLine line(command.quiet);
  Options options = command.options;
  options.time_limit = std::max(0.0, options.time_limit - outcome.read_seconds);
  options.progress = line.callback();
  outcome.result = solve(reading.game, options);
}

}  // namespace

int run(const SolveCommand& command) {
  const Stopwatch watch;
  Outcome outcome;
  outcome.minimize = command.options.minimize;
  const auto end_reading = [&](Status status, std::string_view why) {
    outcome.result.status = status;
    outcome.result.message = fmt::format("{}: {}", origin_of(command.game), why);
    outcome.read_seconds = watch.seconds();
  };
  try {
    load_and_solve(command, watch, outcome);
  } catch (const InputError& error) {
    if (command.game.recipe) throw;
    throw InputError(fmt::format("{}: {}", origin_of(command.game), error.what()));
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
