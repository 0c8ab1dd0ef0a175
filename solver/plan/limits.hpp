// Reaching a limit is an exception within the library, and a status outside it.
#pragma once

#include <fmt/format.h>

#include <new>
#include <string_view>

#include "cpu/memory.hpp"
#include "cuda/gpu.hpp"
#include "model/text.hpp"
#include "plan/report.hpp"

namespace coalix::detail {

constexpr const char* kOutOfMemory = "memory ran out";

/// Runs `work`, and gives `outcome` the status and message of any limit that ends it. A stop comes
/// "before the `goal`", and `without_gpu` says what to try if there is none.
template <class Outcome, class Work>
void within_limits(Outcome& outcome, std::string_view goal, std::string_view without_gpu,
                   Work work) {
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

/// Throws OutOfMemory unless main memory has room for `purpose`.
inline void require_host_bytes(double needed, std::string_view purpose) {
  if (needed < 0x1p24) return;  // asking would take longer than the work
  if (const double free = free_host_bytes(); needed > free) {
    throw OutOfMemory(fmt::format("{} needs {}, but main memory has {} free", purpose,
                                  format_bytes(needed), format_bytes(free)));
  }
}

}  // namespace coalix::detail
