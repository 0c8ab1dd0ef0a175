// `solve --batch`: a line of JSON for each row of an array.
#include "batch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "api/batch.hpp"
#include "attempt.hpp"
#include "base/text.hpp"
#include "device/batch/end_to_end.hpp"
#include "io/json_writer.hpp"
#include "io/read_tables.hpp"
#include "load.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

/// A chunk of games is solved, and then printed. It has at most so many games and values.
constexpr int kChunkGameBits = 16;
constexpr int kChunkValueBits = 30;

/// The first line also has `notes`, if there is to be such a key.
class Lines {
 public:
  explicit Lines(const Notes* notes) : notes_(notes) {}

  /// Prints the games that were finished, of a chunk that starts with game number `first`.
  void print(const TablesReading& reading, std::size_t first, const BatchResult& result) {
    const std::shared_ptr<const Source> values = end_to_end(TableStack::of(reading.tables));
    const std::size_t agents = reading.names.size();
    for (std::size_t i = 0; i < result.finished; ++i) {
      const bool feasible = !std::isnan(result.values[i]);
      infeasible_ += feasible ? 0 : 1;
      add(first + i, feasible ? Status::optimal : Status::infeasible, [&] {
        json_.field("value", result.values[i]);
        json_.field("coalitions", [&] {
          json_.list(coalitions_of(std::span(result.labels).subspan(i * agents, agents)),
                     [&](Mask coalition) {
                       add_coalition(
                           coalition, reading.names,
                           values->value((first + i) << agents | coalition, Sense::maximize));
                     });
        });
      });
    }
    cli::print(json_.take());
  }

  /// The last line, for the first game that a limit kept from being solved. Returns the exit code.
  int end_at(std::size_t game, Status status, const std::string& message) {
    json_.take();
    add(game, status, [&] {
      json_.field("value", nullptr);
      json_.field("coalitions", nullptr);
      json_.field("message", message);
    });
    cli::print(json_.take());
    tell(to_string(status), message);
    return exit_code(status);
  }

  [[nodiscard]] std::size_t infeasible() const { return infeasible_; }

 private:
  const std::vector<Mask>& coalitions_of(std::span<const std::int8_t> labels) {
    coalitions_.clear();
    for (int agent = 0; const std::int8_t label : labels) {
      if (label == std::ssize(coalitions_)) coalitions_.push_back(0);
      if (label >= 0) coalitions_[label] |= bit(agent++);
    }
    return coalitions_;
  }

  void add_coalition(Mask coalition, std::span<const std::string> names, double value) {
    json_.object([&] {
      json_.field("members", [&] {
        json_.list(members_of(coalition), [&](int agent) { json_.write(names[agent]); });
      });
      json_.field("value", value);
    });
  }

  void add(std::size_t game, Status status, const auto& write_fields) {
    json_.line([&] {
      json_.field("game", static_cast<double>(game));
      json_.field("status", to_string(status));
      write_fields();
      if (const Notes* notes = std::exchange(notes_, nullptr)) json_.field("notes", notes->all());
    });
  }

  const Notes* notes_;
  JsonWriter json_;
  std::vector<Mask> coalitions_;
  std::size_t infeasible_ = 0;
};

int solve_and_print(const SolveCommand& command, const TablesReading& reading,
                    const Stopwatch& watch, Lines& lines) {
  const TableStack& games = TableStack::of(reading.tables);
  const std::size_t chunk =
      bit(std::clamp(kChunkValueBits - games.first.agents, 0, kChunkGameBits));
  std::size_t first = 0;
  BatchResult result;
  {
    ProgressLine bar(command.quiet || isatty(STDOUT_FILENO) != 0);  // lines would break it up
    for (; first < games.count && result.status == Status::optimal; first += result.finished) {
      const TableStack some = games.from(first, std::min(chunk, games.count - first));
      const auto show = [&](const Progress& progress) {
        const double done =
            static_cast<double>(first) + progress.fraction * static_cast<double>(some.count);
        Progress whole{done / static_cast<double>(games.count), watch.seconds()};
        if (done > 0) whole.seconds_left = whole.seconds * (1 / whole.fraction - 1);
        return bar.callback()(whole);
      };
      const Options& options = command.options;
      result = on_unchanged(reading, [&] {
        return solve_stack(some,
                           {options.minimize, options.device, options.threads,
                            std::max(0.0, options.time_limit - watch.seconds()), show},
                           {first, reading.names});
      });
      lines.print(reading, first, result);
    }
  }
  if (result.status != Status::optimal) return lines.end_at(first, result.status, result.message);
  if (lines.infeasible() == 0) return exit_code(Status::optimal);
  tell(to_string(Status::infeasible),
       fmt::format("there is no partition in {} of {}", lines.infeasible(),
                   format_count(games.count, "game")));
  return exit_code(Status::infeasible);
}

}  // namespace

int run_batch(const SolveCommand& command, Notes& notes) {
  const Stopwatch watch;
  const std::string origin = origin_of(command.game);
  ReadOptions options = command.game.reading;
  options.poll = reading_poll(watch, command.options.time_limit);
  Lines lines(command.json ? &notes : nullptr);
  int code = 0;
  const std::optional<Limit> limit = limit_in_reading(origin, [&] {
    code = blaming(origin, [&] {
      const TablesReading reading = read_tables(command.game.path.value_or(""), options);
      notes.add(fmt::format("read {} as {}", origin, reading.description));
      return solve_and_print(command, reading, watch, lines);
    });
  });
  return limit ? lines.end_at(0, limit->status, limit->message) : code;
}

}  // namespace coalix::cli
