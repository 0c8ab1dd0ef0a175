// Talking to the person at the terminal.
#pragma once

#include <coalix/solve.hpp>
#include <functional>
#include <string>
#include <string_view>

namespace coalix::cli {

/// Writes to standard output. Throws Error if that fails.
void print(std::string_view text);

/// Writes "label: text" to standard error.
void tell(std::string_view label, std::string_view text);

/// "0.25 s", "3 min 20 s".
std::string format_duration(double seconds);

/// A progress bar on standard error, if that is a terminal and the work takes long enough to see.
class ProgressLine {
 public:
  explicit ProgressLine(bool quiet);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Shows the progress, and cancels once `interrupted`. It must not outlive this line.
  [[nodiscard]] std::function<bool(const Progress&)> callback();

 private:
  void show(const Progress& progress);

  bool enabled_;
  bool shown_ = false;
};

/// From now on Ctrl-C and SIGTERM only make `interrupted` true.
void catch_interrupts();
bool interrupted();

/// Ends the process by that signal, so that a shell's loop or script stops too.
void raise_interrupt();

}  // namespace coalix::cli
