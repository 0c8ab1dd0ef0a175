#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <cstdio>
#include <exception>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "outcome.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

/// The file whose values a command goes on reading while it works.
template <class AnyCommand>
std::string main_input(const AnyCommand& command) {
  if constexpr (requires { command.game; }) return command.game.path.value_or("");
  if constexpr (requires { command.auction; }) return command.auction.path;
  if constexpr (std::same_as<AnyCommand, BenchCommand>) return command.path.value_or("");
  return "";
}

/// A command that does not take the job is the leader's alone.
template <class AnyCommand>
int run_in(Job& job, const AnyCommand& command, Notes& notes) {
  if constexpr (requires { run(command, notes, job); }) {
    return run(command, notes, job);
  } else {
    return job.leads() ? run(command, notes) : 0;
  }
}

}  // namespace

int run_program(int argc, const char* const* argv, Job& job) {
  // Looked for by hand, because --json holds even when the arguments cannot be parsed.
  const bool json = std::ranges::count(std::span(argv, argc), std::string_view("--json")) > 0;
  const std::string_view name = argc > 1 ? argv[1] : "";
  Notes notes;
  const auto output_for = [&](std::string_view status, std::string_view message) {
    return json ? failure_as_json(name, status, message, notes.all()) : "";
  };
  const auto fail = [&](std::string_view status, std::string_view message, int code) {
    if (!job.leads()) {
      job.fail(status, message, code);
      return code;
    }
    tell(status, message);
    static_cast<void>(std::fputs(output_for(status, message).c_str(), stdout));
    static_cast<void>(std::fflush(stdout));
    return code;
  };
  const auto start = [&](const auto& command) {
    if constexpr (requires { command.quiet; }) notes.be_quiet(command.quiet || !job.leads());
    const std::string shrank = fmt::format("{}: {}", main_input(command), detail::kFileChanged);
    exit_if_a_file_shrinks(output_for("error", shrank),
                           fmt::format("error: {}\n", detail::printable(shrank)), kExitBadInput);
    return run_in(job, command, notes);
  };
  constexpr Status kNoRoom = Status::memory_limit;
  try {
    return std::visit(start, parse_arguments(argc, argv));
  } catch (const InputError& error) {
    return fail("error", error.what(), kExitBadInput);
  } catch (const detail::OutOfMemory& shortage) {
    return fail(to_string(kNoRoom), shortage.what(), exit_code(kNoRoom));
  } catch (const std::bad_alloc&) {
    return fail(to_string(kNoRoom), detail::kOutOfMemory, exit_code(kNoRoom));
  } catch (const std::exception& error) {
    return fail("error", error.what(), kExitOurFault);
  }
}

int run(const PrintCommand& command, Notes& /*notes*/) {
  print(command.text);
  return 0;
}

}  // namespace coalix::cli
