// `solve --batch`: a line of JSON for each row of an array.
#include "batch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>

#include "attempt.hpp"
#include "batch/end_to_end.hpp"
#include "io/json.hpp"
#include "io/read_tables.hpp"
#include "load.hpp"
#include "model/text.hpp"
#include "plan/batch.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

/// A chunk of games is solved, and then printed. It has at most so many games and values.
constexpr int kChunkGameBits = 16;
constexpr int kChunkValueBits = 30;

/// Writes the lines without building a tree for each, which would take far longer than solving.
class Lines {
 public:
  Lines(const TableStack& games, const std::vector<std::string>& names)
      : values_(end_to_end(games)) {
    for (const std::string& name : names) {
      quoted_.push_back(json_line(name));
      quoted_.back().pop_back();
    }
  }

  /// Prints the games that were finished, of a chunk that starts with game number `first`.
  void print(std::size_t first, const BatchResult& result) {
    text_.clear();
    for (std::size_t i = 0; i < result.finished; ++i) {
      add(first + i, result.values[i],
          std::span(result.labels).subspan(i * quoted_.size(), quoted_.size()));
    }
    cli::print(text_);
  }

  [[nodiscard]] std::size_t infeasible() const { return infeasible_; }

 private:
  void add(std::size_t game, double value, std::span<const std::int8_t> labels) {
    const auto out = std::back_inserter(text_);
    if (std::isnan(value)) {
      ++infeasible_;
      fmt::format_to(out, R"({{"game":{},"status":"infeasible","value":null,"coalitions":[)", game);
    } else {
      fmt::format_to(out, R"({{"game":{},"status":"optimal","value":{},"coalitions":[)", game,
                     value);
    }
    for (int label = 0; std::ranges::find(labels, label) != labels.end(); ++label) {
      text_ += label == 0 ? R"({"members":[)" : R"(,{"members":[)";
      Mask coalition = 0;
      for (std::size_t agent = 0; agent < labels.size(); ++agent) {
        if (labels[agent] != label) continue;
        if (coalition != 0) text_ += ',';
        text_ += quoted_[agent];
        coalition |= bit(static_cast<int>(agent));
      }
      fmt::format_to(out, R"(],"value":{}}})",
                     values_->value(game << labels.size() | coalition, Sense::maximize) + 0.0);
    }
    text_ += "]}\n";
  }

  std::shared_ptr<const Source> values_;
  std::vector<std::string> quoted_;
  std::string text_;
  std::size_t infeasible_ = 0;
};

/// The last line, for the first game that a limit kept from being solved.
int end_at(std::size_t game, Status status, const std::string& message) {
  print(json_line({{"game", game},
                   {"status", to_string(status)},
                   {"value", nullptr},
                   {"coalitions", nullptr},
                   {"message", message}}));
  tell(to_string(status), message);
  return exit_code(status);
}

int solve_and_print(const SolveCommand& command, const TablesReading& reading,
                    const Stopwatch& watch) {
  const TableStack& games = TableStack::of(reading.tables);
  const std::size_t chunk =
      bit(std::clamp(kChunkValueBits - games.first.agents, 0, kChunkGameBits));
  Lines lines(games, reading.names);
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
      result = solve_stack(some,
                           {options.minimize, options.device, options.threads,
                            std::max(0.0, options.time_limit - watch.seconds()), show},
                           {first, reading.names});
      lines.print(first, result);
    }
  }
  if (result.status != Status::optimal) return end_at(first, result.status, result.message);
  if (lines.infeasible() == 0) return exit_code(Status::optimal);
  tell(to_string(Status::infeasible),
       fmt::format("there is no partition in {} of {}", lines.infeasible(),
                   format_count(games.count, "game")));
  return exit_code(Status::infeasible);
}

}  // namespace

int run_batch(const SolveCommand& command) {
  const Stopwatch watch;
  const std::string origin = origin_of(command.game);
  ReadOptions options = command.game.reading;
  options.poll = reading_poll(watch, command.options.time_limit);
  int code = 0;
  const std::optional<Limit> limit = limit_in_reading(origin, [&] {
    code = blaming(origin, [&] {
      const TablesReading reading = read_tables(command.game.path.value_or(""), options);
      if (!command.quiet) tell("note", fmt::format("read {} as {}", origin, reading.description));
      return solve_and_print(command, reading, watch);
    });
  });
  return limit ? end_at(0, limit->status, limit->message) : code;
}

}  // namespace coalix::cli
