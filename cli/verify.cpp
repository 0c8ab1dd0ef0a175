#include "reference/verify.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <utility>

#include "commands.hpp"
#include "dp/backend.hpp"
#include "io/json.hpp"
#include "io/result_file.hpp"
#include "load.hpp"
#include "model/text.hpp"
#include "plan/choose.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;
using reference::Claim, reference::Conclusion, reference::Verdict;

/// What is known so far. There is no verdict if the check was interrupted.
struct Report {
  std::optional<bool> minimize;
  std::optional<std::string> input;
  std::optional<Verdict> verdict;
};

struct Ending {
  std::string_view status;
  int exit_code;
};

Ending ending_of(const Report& report) {
  if (report.verdict) {
    switch (report.verdict->conclusion) {
      case Conclusion::optimal: return {"optimal", 0};
      case Conclusion::infeasible: return {"infeasible", 0};
      case Conclusion::valid: return {"valid", kExitNotProved};
      case Conclusion::wrong: return {"wrong", kExitWrong};
    }
  }
  return {"interrupted", kExitInterrupted};
}

void poll() {
  if (interrupted()) throw Stopped(Status::interrupted);
}

/// Puts a file's name before what goes wrong with it.
template <class Work>
auto blaming(const std::string& file, Work work) try {
  return work();
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", file, error.what()));
} catch (const OutOfMemory& shortage) {
  throw InputError(fmt::format("{}: {}", file, shortage.what()));
}

Claim load_claim(const VerifyCommand& command) {
  Claim claim = read_result(command.result, poll);
  if (command.options.minimize && !claim.minimize.value_or(true)) {
    throw InputError("its sense is maximize; leave out --minimize, or solve again with it");
  }
  return claim;
}

Verdict check(const Game& game, const Claim& claim, bool minimize, const VerifyCommand& command) {
  ProgressLine line(command.quiet);
  const Options watched{.progress = line.callback()};
  Monitor monitor(watched);
  monitor.plan(1);
  double done = 0;
  return reference::verify(
      game, claim,
      {.minimize = minimize,
       .max_size = command.options.max_size,
       .threads = choose_threads(command.options.threads),
       .progress = [&](double share) { monitor.advance(share - std::exchange(done, share)); }});
}

void load_and_check(const VerifyCommand& command, Report& report) {
  const Claim claim = blaming(file_label(command.result), [&] { return load_claim(command); });
  const bool minimize = claim.minimize.value_or(command.options.minimize);
  report.minimize = minimize;
  blaming(origin_of(command.game), [&] {
    const Reading reading = load(command.game, command.quiet, poll);
    report.input = reading.description;
    report.verdict = check(reading.game, claim, minimize, command);
  });
}

std::string conclusion_of(const Report& report) {
  return report.verdict ? fmt::format("The result is {}.", report.verdict->message)
                        : "The check was interrupted, and proves nothing.";
}

std::string as_text(const Report& report) {
  std::string text = report.input ? printable(*report.input) + '\n' : "";
  text += printable(conclusion_of(report)) + '\n';
  for (const std::string& finding : report.verdict.value_or(Verdict{}).findings) {
    text += fmt::format("  {}\n", printable(finding));
  }
  return text;
}

std::string as_json(const Report& report) {
  const Verdict verdict = report.verdict.value_or(Verdict{});
  const auto number = [](std::optional<double> x) { return x ? json_number(*x) : Json(); };
  Json json{{"status", ending_of(report).status},
            {"sense", nullptr},
            {"value", number(verdict.value)},
            {"bound", number(verdict.bound)},
            {"message", conclusion_of(report)},
            {"findings", verdict.findings},
            {"input", nullptr}};
  if (report.minimize) json["sense"] = *report.minimize ? "minimize" : "maximize";
  if (report.input) json["input"] = *report.input;
  return json_line(json);
}

}  // namespace

int run(const VerifyCommand& command) {
  Report report;
  try {
    load_and_check(command, report);
  } catch (const Stopped&) {
    report.verdict.reset();
  }
  print(command.json ? as_json(report) : as_text(report));
  return ending_of(report).exit_code;
}

}  // namespace coalix::cli
