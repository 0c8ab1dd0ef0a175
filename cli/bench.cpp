#include <fmt/format.h>

#include <algorithm>
#include <coalix/bench.hpp>

#include "attempt.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "device/backend.hpp"
#include "io/output_file.hpp"
#include "load.hpp"
#include "race/figures.hpp"
#include "race/report.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

std::vector<Game> generate_games(const BenchCommand& command) {
  std::vector<Game> games;
  games.reserve(command.sizes.size());
  for (const int agents : command.sizes) {
    games.push_back(generate(command.generator, agents, command.seed));
  }
  return games;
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

BenchReport race(const BenchCommand& command, Notes& notes) {
  BenchOptions options = command.options;
  ProgressLine line(command.quiet);
  options.progress = line.callback();
  if (!command.path) {
    require_report_replaceable(command.folder);
    options.games = generate_games(command);
    options.title = fmt::format("{} with seed {}", command.generator, command.seed);
    return benchmark(options);
  }
  options.title = file_label(*command.path);
  ReadOptions how = command.reading;
  how.poll = reading_poll({}, kInfinity);
  const Reading reading = blaming(options.title, [&] { return read_game(*command.path, how); });
  require_report_replaceable(command.folder);
  print(printable(fmt::format("Read {} as {}.", options.title, reading.description)) + '\n');
  notes.add(reading.notes);
  options.games.push_back(reading.game);
  options.minimize = reading.minimizes(options.minimize, command.maximize);
  return on_unchanged(reading, [&] { return benchmark(options); });
}

}  // namespace

int run(const BenchCommand& command, Notes& notes) try {
  require_writable_folder(command.folder);
  BenchReport report = race(command, notes);
  if (report.devices.empty()) {
    tell(to_string(Status::no_device), report.notes.front());
    return exit_code(Status::no_device);
  }
  print(to_text(report));
  report.notes.insert(report.notes.begin(), notes.all().begin(), notes.all().end());
  write_report(report, command.folder);
  print(printable(fmt::format("Wrote bench.html, bench.csv, bench.json and the charts in {}",
                              command.folder)) +
        '\n');
  if (!report.optima_agree) throw Error("the layouts found different optima");
  return exit_code(status_of(report));
} catch (const Stopped&) {
  return kExitInterrupted;
}

}  // namespace coalix::cli
