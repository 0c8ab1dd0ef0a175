#pragma once

namespace coalix::cli {

/// The whole `coalix` command. Returns the exit code, or after Ctrl-C ends the process.
int run_program(int argc, const char* const* argv);

}  // namespace coalix::cli
