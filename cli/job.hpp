#pragma once

#include <string_view>

#include "base/ranks.hpp"

namespace coalix::cli {

/// The processes that run one command. This class is a single one.
class Job : public detail::Ranks {
 public:
  /// Whether this rank should stop now. A signal to any rank stops the leader, who ends the others.
  virtual bool is_stopped(bool has_signal) { return has_signal; }

  /// The CPU threads of a rank whose user has not said, or 0 for one on each core.
  [[nodiscard]] virtual int threads() const { return 0; }

  /// Whether a launcher relays the output. Then the result comes last, since Open MPI's can send
  /// the start of a long line to standard error if a message follows it.
  [[nodiscard]] virtual bool is_launched() const { return false; }

  /// What has ended a rank other than the leader, who reports it unless the answer is known without
  /// that rank. The status and the exit code are those that a single process would give.
  virtual void fail(std::string_view /*status*/, std::string_view /*message*/, int /*code*/) {}
};

/// Runs the command line, and returns the exit code. Only the leader prints.
int run_program(int argc, const char* const* argv, Job& job);

}  // namespace coalix::cli
