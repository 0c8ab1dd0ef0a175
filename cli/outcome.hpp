// The result of `solve` or `share`, as text and as JSON.
#pragma once

#include <coalix/solve.hpp>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coalix::cli {

/// What was solved.
struct Input {
  std::vector<std::string> names;
  /// One line on where the game came from and how it was read.
  std::string description;
};

struct Outcome {
  /// What was asked for.
  Options options;
  Result result = {};
  /// Empty if the run ended while reading.
  std::optional<Input> input = {};
  double read_seconds = 0;
  std::vector<std::string> notes = {};
  bool is_shared = false;
};

/// `poll` is called before each alternative, and may throw.
std::string as_text(const Outcome& outcome, const std::function<void()>& poll);
std::string as_json(const Outcome& outcome, const std::function<void()>& poll);

/// An object with the keys of that command's results, for a run that failed.
std::string failure_as_json(std::string_view command, std::string_view status,
                            std::string_view message, std::span<const std::string> notes);

}  // namespace coalix::cli
