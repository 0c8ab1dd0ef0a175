// Talking to the person at the terminal.
#pragma once

#include <coalix/solve.hpp>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coalix::cli {

/// Writes to standard output. Throws Error if that fails.
void print(std::string_view text);

/// Writes "label: text" to standard error.
void tell(std::string_view label, std::string_view text);

/// What the user may not have meant or expected. The JSON has them even if they are not told.
class Notes {
 public:
  void be_quiet(bool quiet) { quiet_ = quiet; }

  void add(std::string note);
  void add(std::span<const std::string> notes);

  [[nodiscard]] const std::vector<std::string>& all() const { return all_; }

 private:
  bool quiet_ = false;
  std::vector<std::string> all_;
};

/// "0.25 s", "3 min 20 s".
std::string format_duration(double seconds);

/// "1.25%".
std::string format_gap(double gap);

/// Whether a solve has gone on for a while, at work whose end cannot be foreseen.
bool has_no_end_in_sight(const Progress& progress);

std::string describe_long_search(const Progress& progress);

/// A progress bar on standard error, if that is a terminal and the work takes long enough to see.
class ProgressLine {
 public:
  explicit ProgressLine(bool quiet);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// Until the next progress.
  void clear();

  /// Shows the progress, and cancels once `interrupted`. It must not outlive this line.
  [[nodiscard]] std::function<bool(const Progress&)> callback();

 private:
  void show(const Progress& progress);

  bool enabled_;
  bool shown_ = false;
};

/// From now on Ctrl-C, SIGTERM and SIGHUP only make `interrupted` true, and a limit on the size of
/// files only makes a write fail.
void catch_interrupts();
bool interrupted();

/// From now on, a read past the end of a mapped file that has shrunk prints these, to standard
/// output and standard error, and exits with this code.
void exit_if_a_file_shrinks(std::string output, std::string error, int code);

/// Ends the process by that signal, so that a shell's loop or script stops too.
void raise_interrupt();

}  // namespace coalix::cli
