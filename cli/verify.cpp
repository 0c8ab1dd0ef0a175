#include "verify/verify.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <utility>

#include "attempt.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "commands.hpp"
#include "io/goods.hpp"
#include "io/json_writer.hpp"
#include "io/result_file.hpp"
#include "load.hpp"
#include "terminal.hpp"
#include "verify/verify_auction.hpp"

namespace coalix::cli {
namespace {

using namespace detail;
using reference::Claim, reference::Conclusion, reference::Verdict;

/// What is known so far. There is no verdict if the check was interrupted.
struct CheckOutcome {
  std::optional<bool> minimize;
  std::optional<std::string> input;
  std::optional<Verdict> verdict;
};

struct Ending {
  std::string_view status;
  int exit_code;
};

Ending ending_of(const CheckOutcome& report) {
  if (report.verdict) {
    const Conclusion conclusion = report.verdict->conclusion;
    if (conclusion == Conclusion::wrong) return {to_string(conclusion), kExitWrong};
    return {to_string(conclusion), conclusion == Conclusion::valid ? kExitNotProved : 0};
  }
  return {"interrupted", kExitInterrupted};
}

Claim load_claim(const VerifyCommand& command) {
  const auto poll = reading_poll({}, kInfinity);
  Claim claim = parse_result(open_file(command.result, poll).bytes, poll);
  if (command.options.minimize && !claim.minimize.value_or(true)) {
    throw InputError("its sense is maximize; leave out --minimize, or solve again with it");
  }
  return claim;
}

/// Shows how far a check has come, and stops it after Ctrl-C.
class Watcher {
 public:
  explicit Watcher(bool quiet) : line_(quiet) { context_.plan(1); }

  [[nodiscard]] std::function<void(double)> callback() {
    return [this](double share) { context_.advance(share - std::exchange(done_, share)); };
  }

 private:
  ProgressLine line_;
  Options options_{.progress = line_.callback()};
  Context context_{options_};
  double done_ = 0;
};

void load_and_check(const VerifyCommand& command, Notes& notes, CheckOutcome& report) {
  const auto poll = reading_poll({}, kInfinity);
  const std::string result_file = file_label(command.result);
  const std::string game_file = origin_of(command.game);
  const Claim claim = blaming(result_file, [&] { return load_claim(command); });
  reference::VerifyOptions options = command.options;
  report.minimize = options.minimize = claim.minimize.value_or(options.minimize);

  const Reading reading = blaming(game_file, [&] { return load(command.game, poll); });
  notes.add(reading.notes);
  if (reading.sense == Sense::minimize && !claim.minimize.value_or(true)) {
    throw InputError(fmt::format("{}: its sense is maximize, but {} holds costs; solve it again",
                                 result_file, game_file));
  }
  report.minimize = options.minimize = blaming(game_file, [&] {
    return reading.minimizes(options.minimize, !claim.minimize.value_or(true));
  });
  report.input = reading.description;
  notes.add(add_named_rules(command.rules, reading.game, poll, options));
  Watcher watcher(command.quiet);
  options.threads = choose_threads(options.threads);
  options.progress = watcher.callback();
  report.verdict = blaming(game_file, [&] {
    return on_unchanged(reading, [&] { return reference::verify(reading.game, claim, options); });
  });
}

reference::AuctionClaim load_claim(const VerifyAuctionCommand& command) {
  const auto poll = reading_poll({}, kInfinity);
  reference::AuctionClaim claim = parse_auction_result(open_file(command.result, poll).bytes, poll);
  if (command.reserve && claim.reserve && command.reserve != claim.reserve) {
    throw InputError(fmt::format("its reserve is {}; leave out --reserve, or solve again with it",
                                 *claim.reserve));
  }
  return claim;
}

void load_and_check(const VerifyAuctionCommand& command, Notes& notes, CheckOutcome& report) {
  const auto poll = reading_poll({}, kInfinity);
  const auto claim = blaming(file_label(command.result), [&] { return load_claim(command); });
  const AuctionReading reading = load(command.auction, poll);
  notes.add(reading.notes);
  report.input = reading.description;
  report.minimize = command.options.procure || claim.procures == true;
  Watcher watcher(command.quiet);
  reference::AuctionCheckOptions options = command.options;
  options.reserve = command.reserve.value_or(claim.reserve.value_or(0));
  options.max_units = find_unit_limits(command.auction.max_units, reading.auction);
  options.progress = watcher.callback();
  report.verdict = blaming(file_label(command.auction.path), [&] {
    return on_unchanged(reading,
                        [&] { return reference::verify(reading.auction, claim, options); });
  });
}

std::string conclusion_of(const CheckOutcome& report) {
  return report.verdict ? fmt::format("The result is {}.", report.verdict->message)
                        : "The check was interrupted, and proves nothing.";
}

std::string as_text(const CheckOutcome& report) {
  std::string text = report.input ? printable(*report.input) + '\n' : "";
  text += printable(conclusion_of(report)) + '\n';
  for (const std::string& finding : report.verdict.value_or(Verdict{}).findings) {
    text += fmt::format("  {}\n", printable(finding));
  }
  return text;
}

std::string as_json(const CheckOutcome& report, const Notes& notes) {
  const Verdict verdict = report.verdict.value_or(Verdict{});
  JsonWriter json;
  json.line([&] {
    json.field("status", ending_of(report).status);
    json.field_or_null("sense", report.minimize.has_value(),
                       report.minimize == true ? "minimize" : "maximize");
    json.field("value", verdict.value);
    json.field("bound", verdict.bound);
    json.field("message", conclusion_of(report));
    json.field("findings", verdict.findings);
    json.field("input", report.input);
    json.field("notes", notes.all());
  });
  return json.take();
}

template <class AnyCommand>
int check_and_report(const AnyCommand& command, Notes& notes) {
  CheckOutcome report;
  try {
    load_and_check(command, notes, report);
  } catch (const Stopped&) {
    report.verdict.reset();
  }
  print(command.json ? as_json(report, notes) : as_text(report));
  return ending_of(report).exit_code;
}

}  // namespace

int run(const VerifyCommand& command, Notes& notes) { return check_and_report(command, notes); }

int run(const VerifyAuctionCommand& command, Notes& notes) {
  return check_and_report(command, notes);
}

}  // namespace coalix::cli
