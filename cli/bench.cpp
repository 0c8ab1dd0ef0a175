#include <fmt/format.h>

#include <algorithm>
#include <coalix/bench.hpp>

#include "commands.hpp"
#include "dp/backend.hpp"
#include "io/output_file.hpp"
#include "model/text.hpp"
#include "race/figures.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

void add_games(const BenchCommand& command, BenchOptions& options) {
  if (!command.path) {
    for (const int agents : command.sizes) {
      options.games.push_back(generate(command.generator, agents, command.seed));
    }
    options.title = fmt::format("{} with seed {}", command.generator, command.seed);
    return;
  }
  ReadOptions reading = command.reading;
  reading.poll = [] {
    if (interrupted()) throw Stopped(Status::interrupted);
  };
  options.title = file_label(*command.path);
  try {
    const Reading read = read_game(*command.path, reading);
    options.games.push_back(read.game);
    options.minimize = options.minimize || read.minimize;
    print(printable(fmt::format("Read {} as {}.", options.title, read.description)) + '\n');
    if (command.quiet) return;
    for (const std::string& note : read.notes) tell("note", note);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", options.title, error.what()));
  }
}

/// A race that measured nothing ends as a solve would have.
Status status_of(const BenchReport& report) {
  const auto any = [&](std::string_view skipped) {
    return std::ranges::count(report.measurements, skipped, &Measurement::skipped) > 0;
  };
  if (report.interrupted) return Status::interrupted;
  if (any("")) return Status::optimal;
  return any(kOverBudget) ? Status::time_limit : Status::memory_limit;
}

BenchReport race(const BenchCommand& command) {
  BenchOptions options = command.options;
  add_games(command, options);
  ProgressLine line(command.quiet);
  options.progress = line.callback();
  return benchmark(options);
}

}  // namespace

int run(const BenchCommand& command) try {
  require_writable_folder(command.folder);
  const BenchReport report = race(command);
  if (report.devices.empty()) {
    tell(to_string(Status::no_device), report.notes.front());
    return exit_code(Status::no_device);
  }
  print(to_text(report));
  write_report(report, command.folder);
  print(printable(fmt::format("Wrote bench.html, bench.csv and bench.json in {}", command.folder)) +
        '\n');
  if (!report.optima_agree) throw Error("the layouts found different optima");
  return exit_code(status_of(report));
} catch (const Stopped&) {
  return kExitInterrupted;
} catch (const OutOfMemory& shortage) {
  tell(to_string(Status::memory_limit), shortage.what());
  return exit_code(Status::memory_limit);
}

}  // namespace coalix::cli
