// Reaching a limit is an exception within the library, and a status outside it.
#pragma once

#include <fmt/format.h>

#include <new>
#include <string_view>

#include "base/errors.hpp"

namespace coalix::detail {

constexpr const char* kOutOfMemory = "memory ran out";

/// "the time limit came before the `goal`".
inline std::string describe_stop(Status status, std::string_view goal) {
  std::string_view cause = "interrupted";
  if (status == Status::time_limit) cause = "the time limit came";
  if (status == Status::gap_limit) cause = "the gap was reached";
  return fmt::format("{} before the {}", cause, goal);
}

/// Runs `work`, and gives `outcome` the status and message of any limit that ends it. A stop comes
/// "before the `goal`", and `without_gpu` says what to try if there is none.
template <class Outcome, class Work>
void within_limits(Outcome& outcome, std::string_view goal, std::string_view without_gpu,
                   const Work& work) {
  try {
    work();
  } catch (const Stopped& stop) {
    outcome.status = stop.status;
    outcome.message = describe_stop(stop.status, goal);
  } catch (const NoGpu& reason) {
    outcome.status = Status::no_device;
    outcome.message = fmt::format("cannot use a GPU: {}; {}", reason.what(), without_gpu);
  } catch (const OutOfMemory& shortage) {
    outcome.status = Status::memory_limit;
    outcome.message = shortage.what();
  } catch (const std::bad_alloc&) {
    outcome.status = Status::memory_limit;
    outcome.message = kOutOfMemory;
  }
}

}  // namespace coalix::detail
