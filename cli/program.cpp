#include "program.hpp"

#include <algorithm>
#include <coalix/error.hpp>
#include <cstdio>
#include <exception>
#include <span>
#include <string_view>

#include "commands.hpp"
#include "outcome.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

int run_or_explain(int argc, const char* const* argv) {
  // Looked for by hand, because --json holds even when the arguments cannot be parsed.
  const bool json = std::ranges::count(std::span(argv, argc), std::string_view("--json")) > 0;
  const std::string_view name = argc > 1 ? argv[1] : "";
  const auto fail = [&](const std::exception& error, int code) {
    if (json) static_cast<void>(std::fputs(error_as_json(name, error.what()).c_str(), stdout));
    tell("error", error.what());
    return code;
  };
  try {
    return std::visit([](const auto& command) { return run(command); },
                      parse_arguments(argc, argv));
  } catch (const InputError& error) {
    return fail(error, kExitBadInput);
  } catch (const std::exception& error) {
    return fail(error, kExitOurFault);
  }
}

}  // namespace

int run(const PrintCommand& command) {
  print(command.text);
  return 0;
}

int run_program(int argc, const char* const* argv) {
  catch_interrupts();
  const int code = run_or_explain(argc, argv);
  if (code == kExitInterrupted) raise_interrupt();
  return code;
}

}  // namespace coalix::cli
