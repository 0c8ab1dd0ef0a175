#pragma once

#include <coalix/solve.hpp>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>

#include "base/context.hpp"
#include "lists/component.hpp"

namespace coalix::detail {

/// The work cannot be done as it was asked for. The message says why, and what can.
struct Refusal : std::runtime_error {
  Refusal(Status why, const std::string& message) : std::runtime_error(message), status(why) {}
  Status status;
};

/// Whether HiGHS should take over if pruning is not soon done, in a list that fits masks.
/// `members` counts those of all rows.
bool may_favour_mip(int agents, std::size_t rows, std::size_t members);

/// Chooses a method for each component, and runs it.
class Dispatch {
 public:
  /// It finds the best `top` partitions of each. `record` is told what is at work.
  Dispatch(const Options& options, std::size_t top, Context& context, Result& record);

  /// Whether the options leave the method open, and allow the CPU.
  static bool is_free(const Options& options);

  /// Throws unless HiGHS may be used for `task`, which nothing else can do.
  void require_mip(const std::string& task) const;

  /// Solves the components, which come smallest first. Returns the first one that has no
  /// partition, and stops there. Throws Stopped and Refusal.
  const Component* run(std::span<const Component> components, std::span<Standing> standings);

 private:
  void solve(const Component& component, Standing& standing);
  bool solve_by_masks(const Component& component, Standing& standing);
  void note(Method method, Device device, const std::string& layout);

  const Options& options_;
  Context& context_;
  Result& record_;
  std::size_t top_;
  /// How much of the component at hand the context has been told is done.
  double reported_ = 0;
};

}  // namespace coalix::detail
