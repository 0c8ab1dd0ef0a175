#pragma once

#include "commands.hpp"

namespace coalix::cli {

/// `solve --batch`. Returns the exit code.
int run_batch(const SolveCommand& command, Notes& notes);

}  // namespace coalix::cli
